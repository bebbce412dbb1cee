import { describe, expect, test } from "vitest";
import { EvidenceError } from "../../src/text/evidence-error.ts";
import { evaluateScenario } from "../support/scenario.ts";
import { policyWith, SMALL_POLICY, SMALL_SIGNOFF, smallGate } from "../support/small-gate.ts";

const rule = (settings = "") =>
  policyWith(
    `  manual:\n    uses: changed-together\n    with: { when: src/**, also: MANUAL.md }\n${settings}`,
  );
const verdictOf = async (changes = {}) => (await evaluateScenario(smallGate(changes))).verdict;
const overrideAll = {
  posts: [{ author: "boss", body: "/signoff override all fixes the gate" }],
  roles: { boss: "admin" },
} as const;

describe("the verdict", () => {
  test.each([
    ["a good sign-off", {}, "APPROVED"],
    ["no sign-off", { posts: [] }, "PENDING"],
    ["a failing check", { base: rule() }, "REJECTED"],
    ["a failing check before the sign-off", { base: rule(), posts: [] }, "PENDING"],
    ["a failing check that is advisory", { base: rule("    advisory: true\n") }, "APPROVED"],
    ["a failing check that does not bind yet", { base: rule("    since: 2026-12-02\n") }, "APPROVED"],
    ["a failing check on its first day", { base: rule("    since: 2026-12-01\n") }, "REJECTED"],
    ["a failing check for other paths", { base: rule("    paths: lib/**\n") }, "APPROVED"],
    [
      "something awaited",
      { base: policyWith("  ok:\n    uses: command\n    with: { command: /ok }\n") },
      "PENDING",
    ],
    ["paths that need no sign-off", { base: policyWith("required:\n  paths: lib/**\n") }, "NOT REQUIRED"],
    [
      "a file renamed out of the guarded paths",
      {
        base: policyWith("required:\n  paths: src/**\n"),
        head: { "src/app.js": null, "app.js": "one\n" },
        renames: { "app.js": "src/app.js" },
        posts: [],
      },
      "PENDING",
    ],
    [
      "a path with owners beyond the core",
      { base: policyWith("required:\n  paths: []\n  owners-beyond: '@example/core'\n"), posts: [] },
      "PENDING",
    ],
    [
      "a path of the core alone",
      { base: policyWith("required:\n  paths: []\n  owners-beyond: '@Owner'\n") },
      "NOT REQUIRED",
    ],
    ["an unguarded branch", { base: policyWith("required:\n  branches: release/*\n") }, "NOT REQUIRED"],
    [
      "an exempt author",
      { base: policyWith("required:\n  exempt-authors: ['deps[bot]']\n"), pull: { author: "deps[bot]" } },
      "NOT REQUIRED",
    ],
    [
      "a change that exempts itself",
      { head: { ...policyWith("required:\n  paths: []\n"), "src/app.js": "two\n" }, posts: [] },
      "PENDING",
    ],
  ])("%s", async (_name, changes, verdict) => {
    expect(await verdictOf(changes)).toBe(verdict);
  });

  test("it asks to be evaluated again on the day that a check begins to bind", async () => {
    expect((await evaluateScenario(smallGate({ base: rule("    since: 2026-12-02\n") }))).recheckAt).toBe(
      "2026-12-02T00:00:00.000Z",
    );
  });

  test("a repository with no policy is not configured", async () => {
    expect(await evaluateScenario(smallGate({ base: { ".github/signoff.yaml": null } }))).toMatchObject({
      configured: false,
      checks: [],
    });
  });
});

describe("with only some checks", () => {
  test("it is never APPROVED", async () => {
    expect(await evaluateScenario(smallGate(), ["template"])).toMatchObject({
      verdict: "PENDING",
      partial: true,
    });
    expect((await evaluateScenario(smallGate(overrideAll), ["template"])).verdict).toBe("PENDING");
  });

  test("they run where no sign-off is required and before they bind", async () => {
    const base = rule("    since: 2030-01-01\nrequired:\n  paths: []\n");
    expect((await evaluateScenario(smallGate({ base }), ["manual"])).checks).toMatchObject([
      { id: "manual", status: "fail" },
    ]);
  });

  test("an unknown id is refused", async () => {
    await expect(evaluateScenario(smallGate(), ["templte"])).rejects.toThrow("Did you mean `template`?");
  });
});

describe("a broken policy", () => {
  const broken = (text: string) => ({ base: { ".github/signoff.yaml": text } });

  test("fails, and names the line", async () => {
    const { verdict, checks } = await evaluateScenario(smallGate(broken(`${SMALL_POLICY}modus: shadow\n`)));
    expect(verdict).toBe("REJECTED");
    expect(checks[0].findings).toMatchObject([
      { path: ".github/signoff.yaml", line: 7, message: expect.stringContaining("`mode`") },
    ]);
  });

  test("keeps the check's name and the mode", async () => {
    const evaluation = await evaluateScenario(
      smallGate(broken("extends: inferencex\nmode: shadow\nchecks: [\n")),
    );
    expect(evaluation).toMatchObject({
      verdict: "REJECTED",
      checkName: "codeowner-signoff-verify",
      mode: "shadow",
    });
  });

  test("lets a maintainer merge the fix", async () => {
    expect(await verdictOf({ ...broken("["), ...overrideAll })).toBe("APPROVED");
  });
});

describe("evidence that cannot be had", () => {
  const failing = (error: Error) => () => Promise.reject(error);

  test.each([
    ["change", new EvidenceError("unreadable", "Too many files."), "REJECTED"],
    ["change", new EvidenceError("awaited", "GitHub is down."), "PENDING"],
    ["posts", new EvidenceError("awaited", "GitHub is down."), "PENDING"],
    ["posts", new TypeError("a bug"), "PENDING"],
  ])("%s: %s", async (question, error, verdict) => {
    const evaluation = await evaluateScenario(smallGate({ evidence: { [question]: failing(error) } }));
    expect(evaluation.verdict).toBe(verdict);
    expect(evaluation.checks[0].summary).toContain(error.message);
  });

  test("a check that throws blocks, and the others still run", async () => {
    const base = policyWith("  tests:\n    uses: workflow-run\n    with: { workflow: test.yml }\n");
    const { verdict, checks } = await evaluateScenario(
      smallGate({ base, evidence: { runsOn: failing(new TypeError("a bug")) } }),
    );
    expect(verdict).toBe("REJECTED");
    expect(checks.find(({ id }) => id === "tests")).toMatchObject({
      status: "unverified",
      cause: "unreadable",
    });
    expect(checks.find(({ id }) => id === "template")?.status).toBe("pass");
  });

  test("overriding the unread list of files approves nothing", async () => {
    const posts = [{ body: SMALL_SIGNOFF }, { author: "boss", body: "/signoff override change too big" }];
    const evidence = { change: failing(new EvidenceError("unreadable", "Too many files.")) };
    expect(await verdictOf({ posts, roles: overrideAll.roles, evidence })).toBe("REJECTED");
    expect(await verdictOf({ ...overrideAll, evidence })).toBe("APPROVED");
  });
});

test.each([
  ["src/", "PENDING"],
  ["/src/**", "PENDING"],
  ["/src/app.js", "PENDING"],
  ["/", "PENDING"],
  ["**/src/", "PENDING"],
  ["/app.js", "NOT REQUIRED"],
  ["!/src/", "NOT REQUIRED"],
])("the path %s, written as in CODEOWNERS, gives %s", async (path, verdict) => {
  expect(await verdictOf({ base: policyWith(`required:\n  paths: "${path}"\n`), posts: [] })).toBe(verdict);
});

test.each(["template", "freshness"])(
  "a policy that gives the id %s to another check gets both checks",
  async (id) => {
    const base = policyWith(
      `  ${id}:\n    uses: changed-together\n    with: { when: "**", also: NEWS.md }\n`,
    );
    const { checks } = await evaluateScenario(smallGate({ base }));
    const statuses = Object.fromEntries(checks.map((check) => [check.id, check.status]));
    expect(statuses).toMatchObject({ [id]: "fail", [`built-in-${id}`]: "pass" });
  },
);
