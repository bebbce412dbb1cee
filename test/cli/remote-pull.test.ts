import { expect, onTestFinished, test } from "vitest";
import { StandIn } from "../stand-in/stand-in.ts";
import { callSignoff, startSignoff } from "../support/run-cli.ts";
import { APPROVED, REJECTED, shown } from "../worker/published.ts";
import {
  addServiceRepository,
  CODEOWNERS_PATH,
  config,
  HALF_TICKED,
  openTested,
  POLICY,
  POLICY_PATH,
  SIGNOFF,
} from "../worker/service-repository.ts";

async function givenPull(signed = SIGNOFF) {
  // Well in the past, since the command reads the real clock.
  const github = new StandIn({ now: () => Date.parse("2024-03-01T12:00:00Z") });
  await github.listen();
  onTestFinished(async () => {
    await github.close();
    expect(github.unknownRoutes).toEqual([]);
  });
  const pull = await openTested(await addServiceRepository(github));
  const review = pull.review("owner", signed);
  const usual = { GITHUB_TOKEN: github.actionsToken(), GITHUB_API_URL: github.apiUrl };
  const check = (args: string[], env = {}) =>
    callSignoff(["check", pull.url, ...args], { env: { ...usual, ...env } });
  const checkInAProcess = (args: string[], env = {}) =>
    startSignoff(["check", pull.url, ...args], { env: { ...usual, ...env } }).finished;
  const writes = () => github.calls.filter((call) => call.writes);
  return { github, pull, review, check, checkInAProcess, writes };
}

test("--api-url comes before GITHUB_API_URL, and without --publish nothing is written", async () => {
  const { github, check, writes } = await givenPull();
  const args = ["--api-url", github.apiUrl, "--format", "json"];
  const { status, stdout } = await check(args, { GITHUB_API_URL: "http://127.0.0.1:9" });
  expect([status, JSON.parse(stdout).verdict, writes()]).toEqual([0, "APPROVED", []]);
});

test("--publish posts the verdict, does not post it again, and follows it when it flips", async () => {
  const { pull, review, check, checkInAProcess, writes } = await givenPull(HALF_TICKED);
  expect((await checkInAProcess(["--publish"])).status).toBe(1);
  expect(shown(pull)).toEqual(REJECTED);

  const before = writes();
  expect((await check(["--publish"])).status).toBe(1);
  expect(writes()).toEqual(before);

  review.edit("owner", SIGNOFF);
  expect((await check(["--publish"])).status).toBe(0);
  expect(shown(pull)).toEqual(APPROVED);
  expect(pull.repository.statuses).toMatchObject(
    ["failure", "success"].map((state) => ({
      state,
      commit: pull.head,
      context: pull.repository.checkRuns[0].name,
    })),
  );

  await pull.repository.commit("main", { [POLICY_PATH]: `mode: shadow\n${POLICY}` });
  await check(["--publish"]);
  expect(pull.repository.statuses.at(-1).state).toBe("error");
});

test("--publish with an App's token reads teams, knows its own writes, and does without `statuses`", async () => {
  const { github, pull, check, writes } = await givenPull();
  await pull.repository.commit("main", { [CODEOWNERS_PATH]: "/config/ @example/release\n" });
  github.teams.set("example/release", ["owner"]);
  github.botsAreViewers = false;
  github.permissions.statuses = "read";
  const env = { GITHUB_TOKEN: github.issueToken("ghs", { kind: "installation", login: github.botLogin }) };
  const publish = () => check(["--publish", "--app-id", String(github.app.id)], env);
  expect(await publish()).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("lacks `statuses: write`"),
  });
  await publish();
  expect([shown(pull), writes().filter(({ status }) => status < 300).length]).toEqual([APPROVED, 2]);
});

test("--publish counts a confirmation and an override, with nothing kept between runs", async () => {
  const { pull, check } = await givenPull(HALF_TICKED);
  await pull.push(config("api:3"));
  pull.comment("owner", "/signoff confirm");
  pull.comment("maintainer", "/signoff override template The rollback was tried by hand.");
  const { checks } = JSON.parse((await check(["--publish", "--format", "json"])).stdout);
  const statuses = Object.fromEntries(checks.map(({ id, status }) => [id, status]));
  expect(statuses).toMatchObject({ freshness: "pass", template: "overridden" });
});

test("--publish with a token that cannot write checks says so", async () => {
  const { github, pull, check } = await givenPull();
  const { stderr } = await check(["--publish"], { GITHUB_TOKEN: github.userToken("maintainer") });
  expect(stderr).toContain("the token lacks `checks: write`");
  expect([pull.repository.checkRuns, pull.repository.statuses]).toEqual([[], []]);
});

test.each([
  ["no token", [], { GITHUB_TOKEN: "" }, "Set GITHUB_TOKEN"],
  ["a host that was not named as the API", [], { GITHUB_API_URL: "" }, "add --api-url"],
  ["--only with --publish", ["--publish", "--only", "template"], {}, "never published"],
  ["a flag for clones", ["--base", "main"], {}, "--base is for a local clone"],
])("%s is refused before any call", async (_, args, env, why) => {
  const { github, check } = await givenPull();
  expect(await check(args, env)).toMatchObject({ status: 2, stderr: expect.stringContaining(why) });
  expect(github.calls).toEqual([]);
});

test("a token that GitHub refuses exits 2, and is not printed", async () => {
  const { checkInAProcess, writes } = await givenPull();
  const { status, stderr } = await checkInAProcess(["--publish"], { GITHUB_TOKEN: "ghs_revoked" });
  expect([status, writes()]).toEqual([2, []]);
  expect(stderr).toContain("401");
  expect(stderr).not.toContain("ghs_revoked");
});
