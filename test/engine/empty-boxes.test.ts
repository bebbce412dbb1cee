import pc from "picocolors";
import { describe, expect, test } from "vitest";
import { renderCheckRun } from "../../src/engine/render/check-run.ts";
import { renderComment } from "../../src/engine/render/comment.ts";
import { renderText } from "../../src/engine/render/text.ts";
import { EvidenceError } from "../../src/text/evidence-error.ts";
import { evaluateScenario, type Scenario } from "../support/scenario.ts";

const ITEMS = [
  "I tried the build on a clean machine.",
  "The load test has passed.",
  "The manual describes each new setting.",
  "Every schema change is reversible, and was rehearsed on staging.",
];
const form = (lines: string[], notes = "") => `I accept this release:\n\n${lines.join("\n")}\n\n${notes}\n`;

/** `empty` gives the words that follow each empty box, by the item's number. */
const signoff = (empty: Record<number, string> = {}, notes = "") =>
  form(
    ITEMS.map((text, index) => (index + 1 in empty ? `- [ ] ${text}${empty[index + 1]}` : `- [x] ${text}`)),
    notes,
  );

const policy = ({ checklist = "", schema = "", manual = "", checks = "" } = {}) => `
checklists:
  release:
    template: RELEASE.md
    opener: I accept this release
    not-applicable: [entfällt, 対象外]
    ${checklist}
    items:
      load: { match: load test, topics: [load, stress] }
      manual: { match: manual }
      schema: { match: schema change, topics: migration, ${schema} }
checks:
  codeowner: {}
  manual: { uses: changed-together, verifies: manual, with: { when: config/**, also: MANUAL.md }, ${manual} }
  ${checks}
`;

const judge = (body: string, more: Scenario = {}) =>
  evaluateScenario({
    policy: policy(),
    head: { "src/app.js": "new" },
    signoff: body,
    ...more,
    base: {
      "RELEASE.md": form(ITEMS.map((text) => `- [ ] ${text}`)),
      CODEOWNERS: "* @owner @second\n",
      ...more.base,
    },
  });

async function excused(body: string) {
  const { items } = await judge(body);
  return items.filter(({ answers }) => answers[0].state === "excused").map(({ number }) => number);
}

describe("words on an item", () => {
  test.each([
    " N/A",
    " n/a.",
    " (N/A)",
    " — **N/A**, docs only",
    " N/A docs only",
    " NA - nothing is stored",
    " n.a.",
    " N / A",
    " Ｎ／Ａ",
    " ➖ Not applicable here.",
    " not-applicable",
    " Doesn’t apply: no table changes",
    " Does not apply to this change",
    " This does not apply, since nothing is stored.",
    " N/A: no migration. It would matter if a table changed.",
    " N/A, not a schema change",
    " N/A, same as item 2",
    " N/A: no-op",
    " N/A: mostly a rename",
    " N/A because no table is read or written yet",
    " N/A. Should the template drop this item?",
    " N/A, see https://example.com/why?id=1",
    " N/A: it's the reader's `cache` that changes",
    " 不适用：没有改表",
    "（不適用）",
    " Entfällt, kein Schema",
    " 対象外です",
    "\n  - N/A\n  - nothing is stored",
    " https://example.com/1\n  - N/A",
    "\nItem 4 is N/A.",
    " -> N/A",
    "\n  1. N/A",
    " Does not apply this time",
    " N/A: yet another rename",
    " N/A - TODO comments only",
    " N/A: it adds the `maybe` helper and the `?` operator",
    " N/A. It applies only to stored data.",
    " N/A by design",
    " N/A for this change, but please add a test next time",
    " 不适用，因为没有可能影响数据库的改动",
  ])("excuse it: %j", async (words) => {
    expect(await excused(signoff({ 4: words }))).toEqual([4]);
  });

  test.each([
    "",
    " https://example.com/n/a",
    " nothing is stored",
    " Broken on MySQL, N/A elsewhere",
    " Broken\n  - N/A on Windows",
    " N/A?",
    " N/A (or is it?)",
    " N/A. Right?",
    " Not applicable？",
    " Is this N/A",
    " 不适用吗",
    " not N/A",
    " This is not N/A",
    " N/A is wrong here",
    " N/A isn't true, a column goes",
    " N/A does not fit",
    " N/A would be a lie",
    " N/A - no, it drops a column",
    " N/A. That is wrong.",
    " N/A my foot",
    " 并非不适用",
    " 不适用是错的",
    " Probably N/A",
    " N/A, I think",
    " N/A (maybe)",
    " N/A for now",
    " N/A, mostly",
    " N/A or later",
    " Not applicable yet",
    " N/A as far as I know",
    " N/A if nothing is stored",
    " N/A, unless the cache counts",
    " N/A according to the author",
    ' "N/A"',
    " “N/A”, says the author",
    " 'not applicable'",
    " `N/A`",
    " <q>N/A</q>",
    " ~~N/A~~",
    " <!-- N/A -->",
    "\n  > N/A",
    "\n  ```\n  N/A\n  ```",
    " Does not apply cleanly",
    " Do not apply, it loses rows",
    " NA region is down",
    " Na, this is broken",
    " Native tables are broken",
    " sans objet",
    "\nN/A for item 2",
    " N/A on Postgres, but broken on MySQL",
    " N/A only for small tables",
    " N/A. Actually no, it drops a column.",
    " N/A - scratch that",
    " N/A\n  - Edit: this does apply after all",
    " N/A not accepted",
    " N/A must not be used here",
    " N/A has been claimed by the author",
    " N/A ❓",
    " ≠ N/A",
    " 不适用么",
    " 不适用这个说法不对",
    " 『不适用』",
    "\n  - signoff-bot found: not applicable.",
  ])("decline it: %j", async (words) => {
    const { verdict, items } = await judge(signoff({ 4: words }));
    expect([verdict, items[3].answers[0].state]).toEqual(["REJECTED", "declined"]);
  });

  test.each(["[N/A]", "[n.a.]", "[not applicable]", "[不适用]"])("%s in the box excuses it", async (box) => {
    expect(await excused(signoff().replace("[x] Every", `${box} Every`))).toEqual([4]);
  });

  test("a struck item is an empty box", async () => {
    const struck = (words: string) => signoff().replace(ITEMS[3], `~~${ITEMS[3]}~~${words}`);
    expect([await excused(struck(" N/A")), await excused(struck(" later"))]).toEqual([[4], []]);
  });
});

test.each<[string, number[]]>([
  ["Items 2 and 4 are N/A.", [2, 4]],
  ["Items 2, 4: not applicable", [2, 4]],
  ["Item 2 and item 4 do not apply here.", [2, 4]],
  ["2-4: N/A", [2, 4]],
  ["N/A for items 2 and 4, as it is a rename.", [2, 4]],
  ["Not applicable:\n- item 2\n- item 4", [2, 4]],
  ["Item 2 is N/A and item 4 is N/A", [2, 4]],
  ["The second and fourth boxes are both N/A", [2, 4]],
  ["第2、4项不适用。", [2, 4]],
  ["The load and migration items are N/A.", [2, 4]],
  ["The unticked items are N/A. Can you squash?", [2, 4]],
  ["Notes: all unchecked boxes do not apply (a rename).", [2, 4]],
  ["未勾选的项目均不适用", [2, 4]],
  ["Nothing is stored, so item 4 does not apply.", [4]],
  ["I left item 4 empty because it is not applicable.", [4]],
  ["Item 4 (the rehearsal) is N/A: no stress on the tables.", [4]],
  ["The schema migration item is N/A.", [4]],
  ["**Migration**\n- N/A", [4]],
  ["Item 4: entfällt", [4]],
  ["Item 4 isn't applicable.", [4]],
  ["说明：第四项不适用", [4]],
  ["There is no migration, so that item is N/A.", [4]],
  ["The two unticked items are N/A.", [2, 4]],
  ["Item 2 fails and there is no migration, so it is N/A.", []],
  ["Two of the unticked items are N/A.", []],
  ["Item 2 fails, item 4 is N/A.", [4]],
  ["Item 4 is N/A but item 2 fails.", [4]],
  ["Item 2 is broken and item 4 is N/A.", [4]],
  ["Unlike item 2, item 4 is N/A.", [4]],
  ["Failing: item 2, N/A: item 4", [4]],
  ["The load test fails; the migration is N/A.", [4]],
  ["The unticked items are N/A. Item 2 fails.", [4]],
  ["N/A", []],
  ["Item 1 is N/A.", []],
  ["Item 40 is N/A.", []],
  ["1. Fine\n2. N/A", []],
  ["The schema item is N/A.", []],
  ["The unticked item is N/A.", []],
  ["The remaining items are N/A.", []],
  ["The unticked items fail.", []],
  ["The unticked items are not N/A.", []],
  ["The unticked items are N/A, except for one.", []],
  ["None of the unticked items are N/A.", []],
  ["Not all unticked items are N/A.", []],
  ["Some of the unticked items are N/A.", []],
  ["Are the unticked items N/A", []],
  ["Neither item 2 nor item 4 is N/A.", []],
  ["Item 2 or item 4 is N/A.", []],
  ["Do not mark item 2 and item 4 N/A.", []],
  ["Item 4 is N/A?", []],
  ["Item 4 may be N/A.", []],
  ["Item 4 is N/A.\n\nEdit: item 4 does apply.", []],
  ["If nothing is stored, item 4 is N/A.", []],
  ["I don't think\nitem 4 is N/A.", []],
  ["The author says item 4 is N/A.", []],
  ["The author wrote:\n\nItem 4 is N/A.", []],
  ['"Looks fine. Item 4 is N/A."', []],
  ["`Item 4 is N/A`", []],
  ["> Item 4 is N/A.", []],
  ["<blockquote>Item 4 is N/A.</blockquote>", []],
  ["The migration does not apply cleanly.", []],
  ["第4项并非不适用", []],
  ["Item 2 is blank, item 4 is N/A.", [4]],
  ["Check item 2, item 4 is N/A.", [4]],
  ["Once again, item 4 is N/A.", [4]],
  ["Item 2 is unchecked and item 4 is N/A.", [4]],
  ["I left item 2 unticked because item 4 is N/A.", [4]],
  ["Checklist item four is clearly N/A here.", [4]],
  ["I did not tick item 4 because it does not apply.", [4]],
  ["Item 4: nothing is stored, N/A.", [4]],
  ["Item 4: nothing is stored. N/A.", [4]],
  ["4. N/A", [4]],
  ["最后一项不适用", [4]],
  ["第2和第4点不适用", [2, 4]],
  ["所有没有勾选的项目不适用", [2, 4]],
  ["The items I did not tick are N/A.", [2, 4]],
  ["Nice work, but the unticked items are N/A.", [2, 4]],
  ["2. N/A\n4. N/A", []],
  ["Item 2 depends on item 4, N/A.", []],
  ["Item 4: fails on MySQL, N/A elsewhere.", []],
  ["Item 4 is N/A on Windows only.", []],
  ["Item 4 is marked N/A in the description.", []],
  ["Item 4 is N/A. No it isn't.", []],
  ["Once the table is dropped, item 4 is N/A.", []],
  ["I cannot confirm: item 4 is N/A.", []],
  ["The unticked items are N/A / not checked.", []],
  ["The unticked items are N/A (not the rehearsal).", []],
  ["The unticked items are N/A.\nExcept the rehearsal, which fails.", []],
  ["未勾选的项目有的不适用", []],
])("with items 2 and 4 empty, the note %j excuses %j", async (note, numbers) => {
  expect(await excused(signoff({ 2: "", 4: "" }, note))).toEqual(numbers);
});

test.each([" (not really)", " - I have not checked this"])("%j takes a tick back", async (words) => {
  const { items } = await judge(signoff().replace(ITEMS[1], ITEMS[1] + words));
  expect(items[1].answers[0].state).toBe("declined");
});

test("words on an item outweigh a note", async () => {
  expect(await excused(signoff({ 2: " It fails.", 4: "" }, "The unticked items are N/A."))).toEqual([4]);
});

describe("other words", () => {
  const WORDS = { 3: " No setting is new." };
  const SETTING = { "config/app.ini": "new", "MANUAL.md": "new" };
  const RUN = "ran: { uses: workflow-run, verifies: manual, with: { workflow: a.yml } }";
  const down = { runsOn: () => Promise.reject(new EvidenceError("awaited", "GitHub is down.")) };

  test.each<[string, string, string, Scenario?]>([
    ["its check does not apply", "APPROVED", signoff(WORDS)],
    ["they stand in a note", "APPROVED", signoff({ 3: "" }, "Item 3: no setting is new.")],
    [
      "its check's paths are untouched",
      "APPROVED",
      signoff(WORDS),
      { policy: policy({ manual: "paths: a/**" }), head: SETTING },
    ],
    ["they only label a link", "REJECTED", signoff({ 3: "" }, "Item 3: https://example.com/1\nLooks good.")],
    ["there are none", "REJECTED", signoff({ 3: "" })],
    ["its check passes", "REJECTED", signoff(WORDS), { head: SETTING }],
    [
      "its check is not yet in effect",
      "REJECTED",
      signoff(WORDS),
      { policy: policy({ manual: "since: 2099-01-01" }) },
    ],
    [
      "a second check applies",
      "REJECTED",
      signoff(WORDS),
      { policy: policy({ checks: "go: { uses: command, verifies: manual, with: { command: /go } }" }) },
    ],
    [
      "a second check cannot look",
      "PENDING",
      signoff(WORDS),
      { policy: policy({ checks: RUN }), evidence: down },
    ],
    [
      "the policy takes no excuse",
      "REJECTED",
      signoff({ 3: " N/A" }),
      { policy: policy({ checklist: "unticked: fail" }) },
    ],
    [
      "the item is optional",
      "APPROVED",
      signoff({ 4: " later" }),
      { policy: policy({ schema: "optional: true" }) },
    ],
    [
      "the policy takes any reason, and there is none",
      "REJECTED",
      signoff({ 4: "" }),
      { policy: policy({ schema: "unticked: warn" }) },
    ],
    [
      "N/A stands against a failing check",
      "REJECTED",
      signoff({ 3: " N/A" }),
      { head: { "config/app.ini": "new" } },
    ],
  ])("where %s: %s", async (_, verdict, body, more) => {
    expect((await judge(body, more)).verdict).toBe(verdict);
  });

  test("are quoted when they decline, with the way out", async () => {
    const comment = renderComment(await judge(signoff({ 2: " Too slow, @all please look" })));
    expect(comment).toMatch(
      /Item 2 .* is not ticked, and so declined: `Too slow, @all please look`.* tick the box.* write `N\/A`/,
    );
  });

  test("only warn where the policy takes any reason, and the headline counts that", async () => {
    const evaluation = await judge(signoff({ 4: "" }, "The migration could not be rehearsed."), {
      policy: policy({ schema: "unticked: warn" }),
    });
    expect(evaluation).toMatchObject({ verdict: "APPROVED", summary: "The sign-off holds, with 1 warning." });
    expect(renderComment(evaluation)).toContain("## ⚠️ **APPROVED** with 1 warning\n");
    expect(renderCheckRun(evaluation)).toMatchObject({ conclusion: "success" });
  });
});

describe("a sign-off with no tick", () => {
  const BLANK = signoff({ 1: "", 2: "", 3: "", 4: "" }, "The unticked items are N/A.");

  test("is rejected, and does not approve when that is overridden", async () => {
    const override = {
      posts: [{ author: "boss", body: "/signoff override template Fine." }],
      roles: { boss: "admin" as const },
    };
    expect([(await judge(BLANK)).verdict, (await judge(BLANK, override)).verdict]).toEqual([
      "REJECTED",
      "PENDING",
    ]);
  });

  test("gains nothing from a tick on an optional item", async () => {
    const body = BLANK.replace("[ ] Every", "[x] Every");
    expect((await judge(body, { policy: policy({ schema: "optional: true" }) })).verdict).toBe("REJECTED");
  });
});

describe("what a check leaves to a person", () => {
  const unsearchable = (schema = ""): Scenario => ({
    policy: policy({
      schema,
      checks:
        "old: { uses: deprecation-table, verifies: schema, with: { file: OLD.md, columns: { name: Name } } }",
    }),
    base: { "OLD.md": "| Name |\n|-|\n| `legacy` |\n" },
    head: { "dump.bin": "x" },
    evidence: {},
  });
  const withBinary = async (body: string, schema?: string) => {
    const scenario = unsearchable(schema);
    const texts = {
      "RELEASE.md": form(ITEMS.map((text) => `- [ ] ${text}`)),
      CODEOWNERS: "* @owner\n",
      ...scenario.base,
    };
    const file = async (_: string, path: string) =>
      path === "dump.bin"
        ? { id: path, text: null }
        : path in texts
          ? { id: texts[path], text: texts[path] }
          : null;
    return judge(body, { ...scenario, evidence: { file } });
  };

  test("stands behind a tick, and the headline counts it", async () => {
    expect(renderComment(await withBinary(signoff()))).toContain(
      "**APPROVED** with 1 point left to a person",
    );
  });

  test("blocks behind N/A", async () => {
    const evaluation = await withBinary(signoff({ 4: " N/A" }));
    expect(evaluation.verdict).toBe("REJECTED");
    expect(renderComment(evaluation)).toMatch(/Item 4 .* is not ticked, so nobody vouches/);
  });

  test("stands where the policy takes any reason", async () => {
    expect((await withBinary(signoff({ 4: " no rig" }), "unticked: warn")).summary).toBe(
      "The sign-off holds, with 1 warning and 1 point left to a person.",
    );
  });
});

test("every excused item is shown with its words, as text", async () => {
  const evaluation = await judge(signoff({ 3: " No setting is new.", 4: " N/A: ask @all about 1 < 2" }));
  expect(evaluation.items.slice(2)).toMatchObject([
    {
      number: 3,
      ticked: false,
      answers: [{ signer: "owner", state: "excused", excuse: "checks-not-applicable" }],
    },
    { number: 4, answers: [{ excuse: "marked-not-applicable", words: "N/A: ask @all about 1 < 2" }] },
  ]);
  const [shown] = renderComment(evaluation).split("<details>");
  expect(shown).toContain("✅✅✅ **APPROVED**");
  expect(shown).toContain("“No setting is new.”");
  expect(shown).toContain("“N/A: ask @\u200ball about 1 \\< 2”");
  expect(renderText(evaluation, pc.createColors(false))).toContain("“N/A: ask @all about 1 < 2”");
});

test("a ticked item that drops a part of its claim warns, and shows the part", async () => {
  const { verdict, checks } = await judge(signoff().replace(", and was rehearsed on staging", ""));
  expect(verdict).toBe("APPROVED");
  expect(checks.find(({ id }) => id === "template")).toMatchObject({
    status: "warn",
    summary: expect.stringContaining("without a part of its claim: `and was rehearsed on staging`"),
  });
});
