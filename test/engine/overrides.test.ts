import { expect, test } from "vitest";
import { EvidenceError } from "../../src/text/evidence-error.ts";
import { BASE, evaluateScenario, type Files, HEAD, type Scenario } from "../support/scenario.ts";
import { policyWith, SMALL_SIGNOFF, smallGate } from "../support/small-gate.ts";

const RULE = "  manual:\n    uses: changed-together\n    with: { when: src/**, also: MANUAL.md }\n";
const EARLIER = "e".repeat(40);
const roles = { boss: "maintain", vendor: "write", author: "admin" } as const;

function overridden(command: object, more: Scenario = {}) {
  const posts = [
    { body: SMALL_SIGNOFF },
    { author: "boss", body: "/signoff override manual only a rename", ...command },
  ];
  return evaluateScenario(smallGate({ base: policyWith(RULE), roles, posts, ...more }));
}

test("a maintainer accepts one check, with a reason", async () => {
  const { verdict, checks } = await overridden({});
  expect(verdict).toBe("APPROVED");
  expect(checks.find(({ id }) => id === "manual")).toMatchObject({
    status: "overridden",
    blocks: false,
    override: { by: "boss", reason: "only a rename" },
  });
});

test.each([
  ["write access is not enough", { author: "vendor" }, "admin or maintain role"],
  ["nor is it allowed on one's own pull request", { author: "author" }, "their own pull request"],
  ["a reason is needed", { body: "/signoff override manual" }, "no reason"],
  ["the check must exist", { body: "/signoff override manuel fine" }, "Did you mean `manual`?"],
  ["another writer's edit voids it", { editors: ["vendor"] }, "someone else edited"],
  ["it is void once the change differs", { commit: EARLIER }, "`src/app.js` is edited differently"],
])("%s", async (_name, command, hint) => {
  const { verdict, hints } = await overridden(command, {
    commits: { [EARLIER]: { "src/app.js": "other\n" } },
  });
  expect(verdict).toBe("REJECTED");
  expect(hints.join()).toContain(hint);
});

test.each([
  "> /signoff override all no",
  "```\n/signoff override all no\n```",
  "<!--\n/signoff override all no\n-->",
  "Try /signoff override all no",
])("%j is no command", async (body) => {
  expect(await overridden({ body })).toMatchObject({ verdict: "REJECTED", hints: [] });
});

test("the policy may allow other roles, and one's own pull request", async () => {
  const base = policyWith(`${RULE}overrides:\n  roles: admin\n  own-pull-request: true\n`);
  expect((await overridden({ author: "author" }, { base })).verdict).toBe("APPROVED");
  expect((await overridden({}, { base })).verdict).toBe("REJECTED");
});

test.each([
  ["a visitor's earlier sign-off", ["eve", "boss"], "APPROVED"],
  ["a writer's later one", ["boss", "vendor"], "APPROVED"],
  ["no visitor's later one", ["boss", "eve"], "PENDING"],
])("an override of `codeowner` accepts %s", async (_, authors, verdict) => {
  const posts = authors.map((author) => ({
    author,
    body: author === "boss" ? "/signoff override codeowner The owner is away" : SMALL_SIGNOFF,
  }));
  expect((await overridden({}, { base: {}, posts })).verdict).toBe(verdict);
});

test("`all` needs no sign-off, and one check's override does", async () => {
  const alone = (body: string) => overridden({}, { posts: [{ author: "boss", body }] });
  expect(await alone("/signoff override all urgent revert")).toMatchObject({
    verdict: "APPROVED",
    summary: expect.stringContaining("urgent revert"),
  });
  expect((await alone("/signoff override manual fine")).verdict).toBe("PENDING");
});

const failsAtHead = (kind: "awaited" | "unreadable") => ({
  change: async (commit: string) => {
    if (commit === HEAD) throw new EvidenceError(kind, "The list of files did not come.");
    return { mergeBase: BASE, files: [{ path: "src/app.js", status: "modified" as const }] };
  },
});
const brokenPolicy = { base: { ".github/signoff.yaml": "[" } };

function overriddenBeforePush(pushed: Files, more: Scenario) {
  const earlier = { "src/app.js": "two\n" };
  const posts = [{ author: "boss", body: "/signoff override all urgent", commit: EARLIER }];
  return evaluateScenario(
    smallGate({ roles, posts, commits: { [EARLIER]: earlier }, head: { ...earlier, ...pushed }, ...more }),
  );
}

test.each([
  ["the policy is broken", brokenPolicy, "REJECTED", "`src/new.js` is now added too"],
  ["the files cannot be listed", { evidence: failsAtHead("unreadable") }, "PENDING", "did not come"],
  ["the list of files is late", { evidence: failsAtHead("awaited") }, "PENDING", "did not come"],
])(
  "an override does not cover a file that is pushed later, where %s",
  async (_name, more, expected, hint) => {
    const { verdict, hints } = await overriddenBeforePush({ "src/new.js": "new\n" }, more);
    expect(verdict).toBe(expected);
    expect(hints.join()).toContain(hint);
  },
);

test("under a broken policy, an override outlasts a push that leaves the change as it was", async () => {
  expect((await overriddenBeforePush({}, brokenPolicy)).verdict).toBe("APPROVED");
});
