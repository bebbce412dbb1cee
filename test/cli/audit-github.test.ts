import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { StandIn } from "../stand-in/stand-in.ts";
import { callSignoff, startSignoff } from "../support/run-cli.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";
import {
  addServiceRepository,
  CODEOWNERS_PATH,
  config,
  HALF_TICKED,
  POLICY,
  POLICY_PATH,
  runTests,
  SIGNOFF,
} from "../worker/service-repository.ts";

async function givenRepository() {
  // Well in the past, since the command reads the real clock.
  const github = new StandIn({ now: () => Date.parse("2024-03-01T12:00:00Z") });
  await github.listen();
  onTestFinished(async () => {
    await github.close();
    expect(github.unknownRoutes).toEqual([]);
  });
  const repository = await addServiceRepository(github);
  const cache = temporaryRepository().directory;
  const env = {
    GITHUB_TOKEN: github.userToken("maintainer"),
    GITHUB_API_URL: github.apiUrl,
    XDG_CACHE_HOME: cache,
  };
  const audit = (...args: string[]) => callSignoff(["audit", repository.url, ...args], { env });
  const auditInAProcess = (...args: string[]) =>
    startSignoff(["audit", repository.url, ...args], { env }).finished;
  const json = async (...args: string[]) => JSON.parse((await audit("--format", "json", ...args)).stdout);
  const results = async (...args: string[]) =>
    Object.fromEntries(
      (await json("--since", "2024-03-01", ...args)).pulls.map(({ title, result }) => [title, result]),
    );

  /** A pull request with green tests and the owner's sign-off, unless `act` does otherwise. It is then merged. */
  async function land(
    title: string,
    act = (pull) => [runTests(pull), pull.review("owner", SIGNOFF)],
    options = {},
  ) {
    const pull = await repository.open({ author: "author", title, files: config(title), ...options });
    const done = await act(pull);
    await pull.merge("maintainer", options.method);
    return { pull, done };
  }
  return { github, repository, audit, auditInAProcess, json, results, land, cache };
}

async function givenRelease() {
  const given = await givenRepository();
  const { repository, land } = given;
  const expired = await land("expired run");
  repository.runs.splice(repository.runs.indexOf(expired.done[0]), 1);
  repository.tags.set("v1", repository.tip());
  await land("merge");
  await land("squash", undefined, { method: "squash" });
  const rebase = async (pull) => [
    await pull.push({ "config/more.yaml": "a: 1\n" }),
    runTests(pull),
    pull.comment("owner", SIGNOFF),
  ];
  await land("rebase", rebase, { method: "rebase" });
  const pushed = await repository.commit("main", config("by hand"));
  repository.git.messages.set(pushed, { message: "Looks like a merge (#2)", by: "<b>someone</b>" });
  await land("override", (pull) => pull.comment("maintainer", "/signoff override all The site is down."));
  await land("exempt", () => {}, { files: { "notes.txt": "Hello.\n" } });
  repository.tags.set("v2", repository.tip());
  await land("false tick", (pull) => [runTests(pull, "failure"), pull.review("owner", SIGNOFF)]);
  await land("no run", (pull) => pull.review("owner", SIGNOFF));
  await land("unsigned", runTests);
  return { ...given, pushed };
}

test("each kind of merge gets its result, in at most five calls besides runs", async () => {
  const { github, json, pushed } = await givenRelease();
  const { pulls, directPushes } = await json("--since", "2024-03-01");
  expect(pulls.map(({ title, result, commits }) => `${title}: ${result}, ${commits.length}`)).toEqual([
    "expired run: cannot be known, 1",
    "merge: approved, 1",
    "squash: approved, 1",
    "rebase: approved, 2",
    "override: overridden, 1",
    "exempt: not required, 1",
    "false tick: flagged, 1",
    "no run: flagged, 1",
    "unsigned: flagged, 1",
  ]);
  expect(directPushes).toMatchObject([{ commit: pushed }]);
  const calls = github.calls.filter(({ path }) => !path.includes("/actions/"));
  expect(calls.length / pulls.length).toBeLessThanOrEqual(5);
  expect(calls.filter(({ writes }) => writes)).toEqual([]);
});

test("a release gate accounts for every commit between two tags", async () => {
  const { audit, auditInAProcess, json, repository } = await givenRelease();
  const between = ["--from", "v1", "--to", "v2"];
  const text = await audit(...between, "--fail-on", "flagged");
  const html = await audit(...between, "--format", "html");
  const csv = await audit(...between, "--format", "csv");
  const parsed = await json(...between);
  const toTip = await auditInAProcess("--from", "v2", "--fail-on", "flagged");
  const direct = await audit(...between, "--fail-on", "flagged,direct");
  const empty = await audit("--from", "v2", "--to", "v2", "--fail-on", "flagged");
  const commits = [];
  for (let id = repository.tags.get("v2"); id !== repository.tags.get("v1"); id = repository.git.parentOf(id))
    commits.push(id);
  const listed = [
    ...parsed.pulls.flatMap((pull) => pull.commits),
    ...parsed.directPushes.map(({ commit }) => commit),
  ];
  expect(listed.sort()).toEqual(commits.sort());
  for (const { stdout } of [text, html, csv])
    for (const id of commits) expect(stdout).toContain(id.slice(0, 7));
  expect(text.status).toBe(0);
  expect(text.stdout).toContain("`maintainer` overrode `all`: The site is down.");
  expect(text.stdout).toContain("Overridden: 1. Approved: 3. Exempt: 1. Pushed directly: 1.");
  expect(html.stdout).toMatch(/under \.github\/signoff\.yaml, version [0-9a-f]{12} \(5 merges\)/);
  expect(html.stdout).not.toContain("<b>someone");
  expect([toTip, direct, empty].map(({ status, stderr }) => `${status} ${stderr.trim()}`)).toEqual([
    "1 signoff: The audit does not pass: 3 flagged.",
    "1 signoff: The audit does not pass: 1 direct.",
    "1 signoff: The audit does not pass: nothing could be judged.",
  ]);
});

test("a tag is refused as --branch", async () => {
  const { repository, audit } = await givenRepository();
  repository.tags.set("v1", repository.tip());
  expect(await audit("--since", "2024-03-01", "--branch", "v1")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("refs/heads/v1"),
  });
});

test("what happened after a merge neither excuses nor accuses it", async () => {
  const { repository, results, land } = await givenRepository();
  const signed = (pull) => pull.review("owner", SIGNOFF);
  (await land("spoilt later")).done[1].edit("owner", HALF_TICKED);
  (await land("failed later")).done[0].rerun([{ name: "unit", conclusion: "failure" }]);
  signed((await land("signed later", runTests)).pull);
  (await land("ticked later", (pull) => [runTests(pull), pull.review("owner", HALF_TICKED)])).done[1].edit(
    "owner",
    SIGNOFF,
  );
  (await land("overridden later", runTests)).pull.comment("maintainer", "/signoff override all Sorry.");
  (await land("passed later", (pull) => [runTests(pull, "failure"), signed(pull)])).done[0].rerun([
    { name: "unit" },
  ]);
  const going = await land("ended later", (pull) => [runTests(pull, "success", false), signed(pull)]);
  going.done[0].complete();
  runTests((await land("ran later", signed)).pull);
  const erased = (await land("erased later")).done[1];
  erased.edit("owner", HALF_TICKED);
  erased.revisions[0].body = null;
  await repository.commit("main", {
    [CODEOWNERS_PATH]: "* @writer\n",
    [POLICY_PATH]: POLICY.replace("config/**", "none/**"),
  });
  expect(await results()).toEqual({
    "spoilt later": "approved",
    "failed later": "approved",
    "signed later": "flagged",
    "ticked later": "flagged",
    "overridden later": "flagged",
    "passed later": "flagged",
    "ended later": "flagged",
    "ran later": "flagged",
    "erased later": "cannot be known",
  });
});

test("the jobs of a run that ended before the merge are read only if a check needs them", async () => {
  const { github, results, land } = await givenRepository();
  await land("fixed", async (pull) => {
    const failing = runTests(pull, "failure", false);
    await pull.push(config("fixed again"));
    failing.complete([{ name: "unit", conclusion: "failure" }]);
    runTests(pull);
    pull.review("owner", SIGNOFF);
  });
  expect(await results()).toEqual({ fixed: "approved" });
  expect(github.calls.filter(({ path }) => path.endsWith("/jobs"))).toHaveLength(1);
});

test("a bot's description counts as it was at the merge, and a branch under its full name", async () => {
  const { repository, results, land } = await givenRepository();
  await repository.commit("main", { [POLICY_PATH]: `${POLICY}  why: { uses: section-filled }\n` });
  await land("explained", undefined, { author: "helper[bot]", body: "A higher limit." });
  const { pull } = await land("explained later", undefined, { author: "helper[bot]" });
  pull.editBody("writer", "The old limit was too low.");
  expect(await results("--branch", "refs/heads/main")).toEqual({
    explained: "approved",
    "explained later": "flagged",
  });
});

test("a label and a title count as they were at the merge", async () => {
  const { repository, results, land } = await givenRepository();
  const rule = (condition: string) =>
    `  notes:\n    uses: changed-together\n    if: { ${condition} }\n    with: { when: "config/**", also: NOTES.md }\n`;
  await repository.commit("main", { [POLICY_PATH]: POLICY + rule("title: ^feat") });
  (await land("feat: a")).pull.editTitle("author", "renamed");
  await repository.commit("main", { [POLICY_PATH]: POLICY + rule("label: feature") });
  (await land("unlabelled", undefined, { labels: ["feature"] })).pull.unlabel("feature");
  (await land("labelled")).pull.label("feature");
  expect(await results()).toEqual({ renamed: "flagged", unlabelled: "flagged", labelled: "approved" });
});

test("past teams and lost access cannot be known, unless the result is the same either way", async () => {
  const { github, repository, results, land, audit } = await givenRepository();
  await land("owner has left");
  repository.roles.delete("owner");
  expect(await audit("--since", "2024-03-01", "--fail-on", "flagged")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Nothing could be judged"),
  });
  github.teams.set("example/leads", ["writer"]);
  await repository.commit("main", { [CODEOWNERS_PATH]: "/config/ @example/leads\n" });
  await land("team", (pull) => [runTests(pull), pull.review("writer", SIGNOFF)]);
  await land("team, red", (pull) => [runTests(pull, "failure"), pull.review("writer", SIGNOFF)]);
  const either = { "owner has left": "cannot be known", "team, red": "flagged" };
  expect(await results()).toEqual({ ...either, team: "cannot be known" });
  expect(await results("--present-teams")).toEqual({ ...either, team: "approved" });
});

test("it waits out a rate limit, and after a failure goes on where it stopped", async () => {
  const { github, audit, auditInAProcess, land, cache } = await givenRepository();
  const { pull: first } = await land("first");
  const { pull: second } = await land("second");
  const compares = (pull) => github.calls.filter(({ path }) => path.endsWith(`...${pull.head}`));
  github.fault = ({ path }) => (path.endsWith(`...${second.head}`) ? "server-error" : undefined);
  expect(await audit("--since", "2024-03-01")).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("1 of 2 merges are judged. Run the same command to go on."),
  });

  github.calls.length = 0;
  github.fault = ({ path }) =>
    path.includes("/compare/") && compares(second).length === 1 ? "brief-limit" : undefined;
  const { status, stdout, stderr } = await auditInAProcess("--since", "2024-03-01");
  expect([status, compares(first), compares(second).map((call) => call.status)]).toEqual([0, [], [429, 200]]);
  expect(stderr).toMatch(/Going on after 1 merge.*\n.*rate limit is used up. Waiting until/);
  expect(stdout).toContain("Approved: 2.");
  expect(readdirSync(join(cache, "signoff-bot"))).toEqual([]);
});
