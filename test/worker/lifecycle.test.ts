import { describe, expect, test } from "vitest";
import { givenApproved, givenPull, givenRepository, MINUTE } from "./given.ts";
import { APPROVED, checkOn, REJECTED, shown, UNSIGNED } from "./published.ts";
import { config, HALF_TICKED, POLICY, POLICY_PATH, runTests, SIGNOFF } from "./service-repository.ts";

const GUIDED = `${POLICY}guide:
  welcome: Thanks for the change.
  label: run-tests
  workflow: test.yml
  links: { results: "https://results.example/{run}" }
`;

describe("before a sign-off", () => {
  test("the check run shows what would block, and there is no comment", async () => {
    const { worker, repository } = await givenRepository();
    const pull = await repository.open({ author: "author", files: config("api:2") });
    runTests(pull, "failure");
    await worker.settle();
    expect(shown(pull)).toEqual(UNSIGNED);
    expect(repository.checkRun(pull.head).output.title).toContain("would block");
  });

  test("an exempt change passes with no comment", async () => {
    const { pull } = await givenPull({ [POLICY_PATH]: GUIDED }, { files: { "README.md": "Words." } });
    expect(checkOn(pull)).toBe("success");
    expect(pull.botComments()).toEqual([]);
  });

  test("a broken policy fails the check, naming the line", async () => {
    const { repository, pull } = await givenPull({ [POLICY_PATH]: `${POLICY}mode: enforced\n` });
    expect(checkOn(pull)).toBe("failure");
    expect(repository.checkRun(pull.head).output.title).toContain(`${POLICY_PATH}:18`);
  });

  test("one guide comment is kept, with the latest run's links", async () => {
    const { worker, pull } = await givenPull({ [POLICY_PATH]: GUIDED });
    const run = runTests(pull);
    await worker.settle();
    expect(pull.botComments()).toHaveLength(1);
    expect(pull.botComments()[0].body).toContain("Thanks for the change.");
    expect(pull.botComments()[0].body).toContain(`https://results.example/${run.id}`);
  });
});

describe("a draft", () => {
  test("gets the check run and no comments until it is ready", async () => {
    const { worker, pull } = await givenPull({ [POLICY_PATH]: GUIDED }, { draft: true });
    pull.review("owner", SIGNOFF);
    await worker.settle();
    expect(checkOn(pull)).toBe("success");
    expect(pull.botComments()).toEqual([]);
    pull.setDraft(false);
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
  });
});

describe("closing", () => {
  test("leaves nothing spinning, on any head, and no alarm", async () => {
    const { worker, repository, pull } = await givenPull();
    await pull.push(config("api:3"));
    await worker.settle();
    pull.close();
    await worker.settle();
    const commits = new Set(repository.checkRuns.map(({ commit }) => commit));
    expect([...commits].map((commit) => checkOn(pull, commit))).toEqual(["cancelled", "cancelled"]);
    expect([...worker.objects.values()].map(({ alarmAt }) => alarmAt)).toEqual([null, null]);
  });

  test("ends all work until it is reopened", async () => {
    const { worker, github, pull } = await givenPull();
    pull.close();
    await worker.settle();
    pull.review("owner", SIGNOFF);
    pull.comment("writer", "/signoff help");
    expect(await github.deliverAll()).toEqual([204, 204]);
    pull.reopen();
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("a merge after REJECTED is recorded with who merged, and reaches the audit", async () => {
    const { worker, pull } = await givenPull();
    pull.review("owner", HALF_TICKED);
    await worker.settle();
    await pull.merge("maintainer");
    await worker.settle();
    expect(shown(pull)).toEqual(REJECTED);
    const merge = { kind: "merge", by: "maintainer", verdict: "REJECTED", blocking: ["template"] };
    expect([...worker.archive.records.values()].at(-1).entry).toMatchObject(merge);
  });

  test("a merge that outran the first evaluation is recorded without a verdict", async () => {
    const { worker, repository } = await givenRepository();
    const pull = await repository.open({ author: "author", files: config("api:2") });
    await pull.merge("maintainer");
    await worker.settle();
    expect([...worker.archive.records.values()]).toMatchObject([{ entry: { kind: "merge", verdict: null } }]);
  });
});

describe("modes", () => {
  test.each([
    ["enforce", "success", 2],
    ["advise", undefined, 2],
    ["shadow", undefined, 0],
  ])("%s records, and shows check %s and %i comments", async (mode, check, comments) => {
    const { worker, pull } = await givenPull({ [POLICY_PATH]: `${POLICY}mode: ${mode}\n` });
    pull.review("owner", SIGNOFF);
    pull.comment("owner", "/signoff help");
    await worker.settle();
    expect(worker.ledgerOf(pull).latestVerdict().entry.verdict).toBe("APPROVED");
    expect(checkOn(pull)).toBe(check);
    expect(pull.botComments()).toHaveLength(comments);
  });

  test("going from shadow to enforce gives checks, and no wave of comments", async () => {
    const { worker, repository, pull } = await givenPull({ [POLICY_PATH]: `${POLICY}mode: shadow\n` });
    pull.review("owner", SIGNOFF);
    await worker.settle();
    await repository.commit("main", { [POLICY_PATH]: POLICY });
    await worker.settle();
    expect(shown(pull)).toEqual({ check: "success", comments: [] });
  });

  test("without a policy nothing is written or recorded", async () => {
    const { worker, github, pull } = await givenPull({ [POLICY_PATH]: null });
    pull.review("owner", SIGNOFF);
    await pull.merge();
    await worker.settle();
    expect(github.calls.filter(({ writes }) => writes)).toEqual([]);
    expect(worker.archive.records.size).toBe(0);
  });

  test("removing the policy stops a check that was spinning", async () => {
    const { worker, repository, pull } = await givenPull();
    await repository.commit("main", { [POLICY_PATH]: null });
    await worker.settle();
    expect(checkOn(pull)).toBe("cancelled");
  });
});

describe("with no event on the pull request", () => {
  test("a check binds when its day arrives", async () => {
    const later =
      "  deploy:\n    uses: command\n    since: 2026-08-11\n    with: { command: /deploy, missing: fail }\n";
    const { worker, pull } = await givenApproved({ [POLICY_PATH]: POLICY + later });
    await worker.pass(Date.parse("2026-08-10T23:59:00Z") - worker.now());
    expect(shown(pull)).toEqual(APPROVED);
    await worker.pass(2 * MINUTE);
    expect(shown(pull)).toEqual(REJECTED);
  });

  test("a linked upstream pull request is seen to merge", async () => {
    const link = "  docs:\n    uses: link\n    with: { url: example/docs/pull, merged: true }\n";
    const policy = `lookups: { repositories: example/docs }\n${POLICY}${link}`;
    const { worker, github, pull } = await givenPull({ [POLICY_PATH]: policy });
    const docs = await github.addRepository("example/docs", { files: { "a.md": "" }, installed: false });
    const upstream = await docs.open({ author: "author", files: { "a.md": "New." } });
    pull.review("owner", `${SIGNOFF}\n${upstream.url}`);
    await worker.settle();
    expect(checkOn(pull)).not.toBe("success");
    await upstream.merge();
    await worker.pass(61 * MINUTE);
    expect(shown(pull)).toEqual(APPROVED);
  });

  test("a signer who left the team is noticed within hours", async () => {
    const { worker, github, repository } = await givenRepository({
      ".github/CODEOWNERS": "/config/ @example/api\n",
    });
    github.teams.set("example/api", ["owner"]);
    const pull = await repository.open({ author: "author", files: config("api:2") });
    runTests(pull);
    pull.review("owner", SIGNOFF);
    await worker.cron();
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
    github.teams.set("example/api", []);
    await worker.pass(361 * MINUTE);
    await worker.cron();
    await worker.settle();
    expect(checkOn(pull)).not.toBe("success");
  });
});
