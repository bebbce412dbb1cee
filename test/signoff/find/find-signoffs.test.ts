import { describe, expect, test } from "vitest";
import { openContext } from "../../../src/engine/open-context.ts";
import { findSignoffs } from "../../../src/signoff/find/find-signoffs.ts";
import { whoCanSign } from "../../../src/signoff/signers/who-can-sign.ts";
import { loadPolicy } from "../../support/all-packs.ts";
import { type Scenario, scenarioEvidence } from "../../support/scenario.ts";
import {
  checklist,
  evaluateRelease,
  FILLED,
  filled,
  ITEMS,
  OPENER,
  PLACEHOLDER,
  policy,
  REPOSITORY,
  unticked,
  withItem,
} from "../sample-checklist.ts";

const good = { body: FILLED };
const flawed = { body: withItem(2, () => "") };
const review = (reviewState, body = "") => ({ kind: "review" as const, reviewState, body });
const contextOf = (scenario: Scenario) =>
  openContext(scenarioEvidence({ ...REPOSITORY, ...scenario }), loadPolicy(scenario.policy ?? policy()));

describe("what is no sign-off, and gets no hint", () => {
  test.each([
    ["a bot's copy", { ...good, author: "helper[bot]", authorIsBot: true }],
    ["a deleted account's", { ...good, author: null }],
    ["an empty review", review("approved")],
    ["a remark that quotes the opener", { body: `Please start with "${OPENER}"\nand tick the boxes.` }],
    ["the blank template in a fence", { body: `Use this:\n\`\`\`\n${checklist()}\n\`\`\`` }],
    ["another task list", { body: "- [x] Rebase\n- [x] Rename the flag\n- [ ] Ask QA" }],
    ["the description", { ...good, kind: "description" as const }],
  ])("%s", async (_, post) => {
    expect(await evaluateRelease({ posts: [post] })).toMatchObject({
      verdict: "PENDING",
      signoffs: [],
      hints: [],
    });
  });
});

describe("what does not count, and why", () => {
  test.each([
    ["no opener", [{ body: FILLED.replace(OPENER, "") }], "lacks the opening phrase `As the release owner`"],
    ["a quote", [{ body: FILLED.replace(/^/gm, "> ") }], "inside a quote"],
    ["another's edit", [{ ...good, editors: ["eve"] }], "`eve` edited it"],
    ["another's edit, then the signer's", [{ ...good, editors: ["eve", "owner"] }], "`eve` edited it"],
    ["a dismissal", [review("dismissed", FILLED)], "dismissed"],
    ["a later request for changes", [good, review("changes-requested")], "requested changes"],
    ["a checklist in a request for changes", [review("changes-requested", FILLED)], "requested changes"],
  ])("%s", async (_, posts, hint) => {
    expect(await evaluateRelease({ posts })).toMatchObject({
      verdict: "PENDING",
      hints: [expect.stringContaining(hint)],
    });
  });
});

describe("which sign-off counts", () => {
  const STALE = "e".repeat(40);
  const crowd = Array.from({ length: 40 }, (_, index) => ({ ...flawed, author: `visitor${index}` }));

  test.each([
    ["an inline comment", [{ ...good, kind: "inline" as const }], "APPROVED", 0],
    ["one that its signer edited", [{ ...good, editors: ["Owner"] }], "APPROVED", 0],
    ["an approval, then thanks", [review("approved", FILLED), review("commented", "Thanks!")], "APPROVED", 0],
    ["one after a request for changes", [review("changes-requested"), good], "APPROVED", 1],
    [
      "one that someone else objects to",
      [good, { ...review("changes-requested"), author: "eve" }],
      "APPROVED",
      0,
    ],
    ["the owner's, before a stranger's", [good, { ...flawed, author: "eve" }], "APPROVED", 0],
    ["the owner's, amid a crowd", [...crowd, good, ...crowd], "APPROVED", 40],
    [
      "the owner's flawed one, not a stranger's good one",
      [flawed, { ...good, author: "eve" }],
      "REJECTED",
      0,
    ],
    ["the newer of two, even if it is worse", [good, flawed], "REJECTED", 1],
    [
      "the newer, even if it cannot be parsed",
      [good, { body: `${FILLED}\n${"> ".repeat(50)}` }],
      "REJECTED",
      1,
    ],
    ["the newer, even if it is stale", [good, { ...good, commit: STALE }], "REJECTED", 1],
    ["a stranger's alone", [{ ...good, author: "eve" }], "REJECTED", 0],
    ["one in a fence", [{ body: `\`\`\`\n${FILLED}\n\`\`\`` }], "REJECTED", 0],
  ])("%s", async (_, posts, verdict, index) => {
    const commits = { [STALE]: { "src/app.js": "earlier" } };
    expect(await evaluateRelease({ posts, commits })).toMatchObject({
      verdict,
      signoffs: [{ postId: `post-${index}` }],
    });
  });

  test("a second owner's incomplete one counts only where it is needed", async () => {
    const posts = [good, { ...flawed, author: "carol" }];
    const shared = await evaluateRelease({ posts, base: { CODEOWNERS: "* @owner @carol" } });
    const needed = await evaluateRelease({ posts, head: { "src/app.js": "x", "billing/tax.js": "x" } });
    expect(shared.verdict).toBe("APPROVED");
    expect(needed.checks.filter(({ blocks }) => blocks).map(({ summary }) => summary)).toEqual([
      expect.stringMatching(/`carol`.*Item 2/),
    ]);
  });

  test.each([
    ["cannot be parsed", { body: `${FILLED}\n${"> ".repeat(50)}` }, "* @owner @carol", "PENDING"],
    ["declines an item, and their team is hidden", { body: unticked([2]) }, "* @owner @org/core", "REJECTED"],
  ])("a second checklist holds the verdict if it %s", async (_, post, CODEOWNERS, verdict) => {
    const evaluation = await evaluateRelease({
      posts: [good, { ...post, author: "carol" }],
      base: { CODEOWNERS },
    });
    expect(evaluation).toMatchObject({ verdict, summary: expect.stringContaining("Sign-off") });
  });

  test("an owner without access is told why they do not count", async () => {
    const { hints } = await evaluateRelease({
      posts: [{ ...good, author: "dan" }, good],
      base: { CODEOWNERS: "* @dan\n/billing/ @owner" },
      head: { "src/app.js": "x", "billing/tax.js": "x" },
    });
    expect(hints).toEqual([expect.stringContaining("they have no write access")]);
  });

  test("a pull request's own policy has no effect", async () => {
    const lenient = policy({ checks: "{ codeowner: { advisory: true } }" });
    const evaluation = await evaluateRelease({
      policy: undefined,
      base: { ".github/signoff.yaml": policy() },
      head: { ".github/signoff.yaml": lenient },
      posts: [{ ...good, author: "eve" }],
    });
    expect(evaluation.checks.find(({ id }) => id === "codeowner")?.status).toBe("fail");
  });
});

describe("several checklists", () => {
  const SHARED = "- [x] I read the whole diff\n- [x] The changelog is up to date\n";
  const [QA, SECURITY] = [`${SHARED}- [x] Smoke tests are green`, `${SHARED}- [x] No secret is logged`];
  const scenario = {
    policy: `checklists:
      qa: { template: QA.md, signers: { qa: { members: "@ann" } } }
      security: { template: SECURITY.md, paths: "auth/**", signers: { security: { members: "@sam" } } }`,
    base: { "QA.md": QA.replaceAll("[x]", "[ ]"), "SECURITY.md": SECURITY.replaceAll("[x]", "[ ]") },
    head: { "auth/login.js": "changed" },
  };
  const [ann, sam] = [
    { author: "ann", body: QA },
    { author: "sam", body: SECURITY },
  ];

  test("each is known by its items, even where they share most", async () => {
    expect(await evaluateRelease({ ...scenario, posts: [ann] })).toMatchObject({
      verdict: "PENDING",
      signoffs: [{ checklist: "qa" }],
    });
    expect((await evaluateRelease({ ...scenario, posts: [ann, sam] })).verdict).toBe("APPROVED");
  });

  test("an outsider's post only gets a hint", async () => {
    expect(
      await evaluateRelease({ ...scenario, posts: [{ author: "eve", body: QA.replace("[x]", "[ ]") }] }),
    ).toMatchObject({
      verdict: "PENDING",
      hints: [expect.stringContaining("not among those who can sign")],
    });
  });

  test("one whose paths are untouched is not needed", async () => {
    expect((await evaluateRelease({ ...scenario, head: { "ui.js": "x" }, posts: [ann] })).verdict).toBe(
      "APPROVED",
    );
  });

  test("whoCanSign lists each group", async () => {
    expect(await whoCanSign(await contextOf(scenario))).toEqual([
      "`qa`, 1 of the group `qa`: `@ann`",
      "`security`, 1 of the group `security`: `@sam`",
    ]);
  });
});

describe("a checklist in the description", () => {
  const description = { kind: "description" as const, author: "author", body: filled(ITEMS, "author") };
  const comment = { ...description, kind: "comment" as const };

  test.each([
    ["filled in", [description], "APPROVED"],
    ["still blank", [{ ...description, body: checklist() }], "PENDING"],
    ["partly filled in", [{ ...description, ...flawed }], "REJECTED"],
    ["in a comment instead", [comment], "PENDING"],
    ["edited by another", [{ ...description, editors: ["eve"] }], "PENDING"],
    ["edited by another, then posted again", [{ ...description, editors: ["eve"] }, comment], "APPROVED"],
  ])("%s", async (_, posts, verdict) => {
    const inDescription = policy({ settings: "in-description: true", checks: "{}" });
    expect((await evaluateRelease({ policy: inDescription, posts })).verdict).toBe(verdict);
  });
});

test("a sign-off carries its signer's links and words, and none of the template's", async () => {
  const body = withItem(
    1,
    (line) => `${line} Green: [run](https://example.com/1)`,
    unticked([2], `${PLACEHOLDER}: see https://example.com/2.`),
  );
  const [signoff] = (await findSignoffs(await contextOf({ posts: [{ body }] }))).signoffs;
  expect(signoff.links).toEqual([
    { url: "https://example.com/1", item: "unit" },
    { url: "https://example.com/2", item: null },
  ]);
  expect(signoff.words).toBe("Green: run\nsee https://example.com/2.");
  expect(signoff.answers).toMatchObject({
    unit: { ticked: true, words: "Green: run" },
    load: { ticked: false, words: "" },
  });
});

test("items are listed before anyone signs, with the checks that verify them", async () => {
  const { items } = await evaluateRelease({
    policy: policy({ checks: "{ codeowner: { verifies: load } }" }),
  });
  expect(items).toHaveLength(7);
  expect(items.slice(0, 2)).toMatchObject([
    { checklist: "release", text: ITEMS[0], ticked: null, checks: [] },
    { checklist: "release", text: ITEMS[1], ticked: null, checks: ["codeowner"] },
  ]);
});

test("whoCanSign names the owners of each changed path", async () => {
  const context = await contextOf({ head: { "src/app.js": "x", "billing/tax.js": "x" } });
  expect(await whoCanSign(context)).toEqual(["for `src/app.js`: `@owner`", "for `billing/tax.js`: `@carol`"]);
});
