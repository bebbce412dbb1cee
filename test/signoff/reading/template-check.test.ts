import { describe, expect, test } from "vitest";
import { EvidenceError } from "../../../src/text/evidence-error.ts";
import { checkTable, type Row } from "../../support/check-table.ts";
import { RULES } from "../../support/scenario.ts";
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
  templateFile,
  unticked,
  withItem,
} from "../sample-checklist.ts";

const RUN = "https://github.com/example/bench/actions/runs/12";
const replaced = (from: string, to: string) => FILLED.replace(from, to);
const eachLine = (prefix: string) => FILLED.replace(/^/gm, prefix);
const rows = (status: Row["status"], signoffs: Record<string, string>, says?: string) =>
  Object.entries(signoffs).map(([name, signoff]) => ({ name, signoff, status, says }));

checkTable(
  "template",
  REPOSITORY,
  rows("pass", {
    "a plain copy": FILLED,
    "mixed line ends and a byte-order mark": `\uFEFF${FILLED.replace(/\.\n/g, ".\r\n")}`,
    "no-break spaces": FILLED.replaceAll(" ", "\u00A0"),
    capitals: FILLED.toUpperCase(),
    "spaces in the box": replaced("[x]", "[ x]").replace("[x]", "[X ]"),
    "emoji for boxes": FILLED.replaceAll("[x]", "✅"),
    "no bullets": FILLED.replaceAll("- [x]", "[x]"),
    "no space after the bullet": FILLED.replaceAll("- [x] ", "-[x]"),
    "numbers for bullets": FILLED.replace(/^- \[/gm, "1. ["),
    "an indent of two": eachLine("  "),
    "wrapped lines": FILLED.replace(/(.{40,}?) /g, "$1\n"),
    "details with no blank line": replaced(`${OPENER}\n`, `${OPENER}\n<details>\n<summary>Items</summary>\n`),
    "another order": filled([ITEMS[1], ITEMS[0], ...ITEMS.slice(2)]),
    "a link in place of the request for one": withItem(1, `Verified that the unit suite has passed: ${RUN}`),
    "the request struck out": replaced(
      "Please link the run that shows it.",
      "~~Please link the run that shows it.~~",
    ),
    "slips of the finger": withItem(1, "Verifed that the unit siute has pased."),
    "a synonym and a contraction": replaced("Verified against", "Checked against").replace(
      "does not",
      "doesn’t",
    ),
    "a commit's trailer": `${FILLED}\n\nSigned-off-by: Dev <dev@example.com>`,
    "a remark before an item": withItem(2, `Doesn't apply (${ITEMS[1]})`),
    "a remark inside an item": replaced("load test has passed.", "load test has passed (no errors)."),
    "a ticked item with a remark that doubts it": withItem(2, `${ITEMS[1]} The load test has not run yet.`),
    "a plain bullet and a box of the reviewer's own": withItem(
      2,
      (line) => `${line}\n- slow today\n- [ ] Tell support`,
    ),
    "a box of the reviewer's own that resembles an item": withItem(
      2,
      (line) => `${line}\n- [ ] Load test passed`,
    ),
    "an answer in the words of the request": withItem(
      1,
      "Verified that the unit suite has passed. No failures in the run that shows it.",
    ),
    "a forecast in a remark": replaced("load test has passed.", "load test has passed, and should stay so."),
    "a remark on the opener": replaced("I confirm:", "I confirm (no concerns):"),
    "items after a closed HTML quote": `<blockquote>\n\nEarlier\n\n</blockquote>\n\n${FILLED}`,
    "items after a struck block": `<del>\n\nEarlier\n</del>\n\n${FILLED}`,
    "the optional box left empty": unticked([7]),
    "long notes": `${FILLED}\n\n${"The `p99` of **checkout** held, as [the chart](https://example.com/c) shows.\n\n".repeat(300)}`,
    "a long log in a fence": `${FILLED}\n\n\`\`\`\n${"[INFO] [worker_1] *tick* step_time=[0.2]\n".repeat(1200)}\`\`\``,
  }),
  "template: how people type",
);

checkTable(
  "template",
  REPOSITORY,
  rows(
    "fail",
    {
      "not put in": replaced("suite has passed", "suite has not passed"),
      "not taken out": replaced("does not revive", "revives"),
      "not in brackets": replaced("suite has passed", "suite has (not) passed"),
      "a denial before it": withItem(1, ITEMS[0].replace("Verified", "Could not verify")),
      "a promise": withItem(1, ITEMS[0].replace("Verified", "Will verify")),
      "a task": withItem(1, ITEMS[0].replace("Verified", "Need to verify")),
      "a label that takes it back": withItem(1, `(NOT DONE) ${ITEMS[0]}`),
      "a denial after it": withItem(2, (line) => `${line} NOT`),
      "a postponement after it": withItem(2, (line) => `${line} (not verified yet)`),
      "a doubt": withItem(1, ITEMS[0].replace("Verified", "I doubt")),
      "a forecast": replaced("is reversible", "should be reversible"),
      "a part for the whole": replaced("that the unit suite", "that most of the unit suite"),
      "another subject": replaced("this change", "another change"),
      "a soft hyphen in the negation": replaced("suite has passed", "suite has n\u00ADot passed"),
      "the opener turned round": replaced("I confirm", "I cannot confirm"),
      "a negative prefix": replaced("is reversible", "is irreversible"),
      "a contrary verb": replaced("suite has passed", "suite has failed"),
      "an opposite": replaced("before the deploy", "after the deploy"),
      "another figure": replaced("5 seconds", "50 seconds"),
      "a later sentence reversed": replaced("No table", "A table"),
    },
    "reworded to say something else",
  ),
  "template: reversed claims",
);

checkTable(
  "template",
  REPOSITORY,
  [
    ...rows("pass", {
      "on its parent": withItem(5, (line) => `${line} N/A: nothing to set`, unticked([5, 6])),
      "under the optional box": withItem(7, (line) => `${line}\n  - Item 4 is N/A`, unticked([4])),
      "after the template's own words": unticked([4], `${PLACEHOLDER}: item 4 is N/A`),
    }),
    ...rows(
      "fail",
      {
        "the placeholder": unticked([2]),
        "empty brackets": withItem(2, (line) => line.replace("[x]", "[]")),
        "a struck tick": withItem(2, (line) => line.replace("[x]", "~~[x]~~")),
        "a link alone": withItem(2, (line) => `${line} ${RUN}`, unticked([2])),
        "a quoted reason": unticked([2], "x\n\n> The load test was not run."),
        "a hidden reason": unticked([2], "<!-- The load test was not run. -->"),
        "one of two copies": withItem(2, (line) => `${line}\n${line.replace("[x]", "[ ]")}`),
      },
      "Item 2 (`Verified that the load test has passed. Please link the run that shows it.`) is not ticked",
    ),
    {
      name: "an empty parent with a ticked child",
      signoff: unticked([5]),
      status: "fail",
      says: /^Item 5 \(.*\) is not ticked/,
      at: "RELEASE.md:13",
    },
  ],
  "template: reasons for an empty box",
);

const ONLY_FOR_SQL = policy().replace("schema migration }", "schema migration, paths: '**/*.sql' }");

checkTable(
  "template",
  REPOSITORY,
  [
    {
      name: "one item twice in place of another",
      signoff: withItem(2, ITEMS[0]),
      status: "fail",
      says: /Item 2 .* is missing/,
    },
    {
      name: "another claim in its place",
      signoff: replaced("load test", "linter"),
      status: "fail",
      says: /Item 2 .* is missing/,
    },
    {
      name: "one telling word replaced",
      signoff: replaced("retired", "popular"),
      status: "fail",
      says: /Item 3 .* is missing/,
    },
    {
      name: "words that fit two items",
      signoff: withItem(2, "Verified that it has passed. Please link the run that shows it."),
      status: "fail",
    },
    {
      name: "an item cut off before its claim",
      signoff: withItem(3, "Verified against FLAGS.md that this change"),
      status: "fail",
    },
    {
      name: "a struck item",
      signoff: withItem(2, `~~${ITEMS[1]}~~`),
      status: "fail",
      says: "struck through",
    },
    {
      name: "a struck negation",
      signoff: replaced("does not", "does <s>not</s>"),
      status: "fail",
      says: "struck through",
    },
    {
      name: "an item in a comment",
      signoff: withItem(2, (line) => `<!--\n${line}\n-->`),
      status: "fail",
      says: "HTML comment",
    },
    ...[
      ["<!-- a --> <!--", "<!-- b -->", "HTML comment"],
      ["<blockquote>", "</blockquote>", "inside a quote"],
      ["<del>", "</del>", "struck through"],
    ].map(([open, close, says]) => ({
      name: `an item after a block that opens ${open}`,
      signoff: withItem(2, (line) => `\n${open}\n\n${line}\n\n${close}\n`),
      status: "fail" as const,
      says: new RegExp(`^Item 2 .*${says}`),
    })),
    {
      name: "all in a fence",
      signoff: `\`\`\`\n${FILLED}\n\`\`\``,
      status: "fail",
      says: "All 7 items are inside a code block",
    },
    { name: "all in a quote", signoff: eachLine("> "), status: "fail", says: "inside a quote" },
    { name: "no boxes", signoff: FILLED.replaceAll("[x] ", ""), status: "fail", says: "without a box" },
    { name: "no items in the sign-off", signoff: OPENER, status: "fail", says: "All 7 items are missing" },
    {
      name: "a later sentence cut",
      signoff: replaced(" No table is locked for more than 5 seconds.", ""),
      status: "warn",
      says: "`No table is locked for more than 5 seconds`",
    },
    { name: "no opener", signoff: replaced(OPENER, ""), status: "warn", says: "`As the release owner`" },
    {
      name: "an item whose paths are untouched",
      policy: ONLY_FOR_SQL,
      signoff: unticked([4]),
      status: "pass",
    },
    {
      name: "an item whose paths are touched",
      policy: ONLY_FOR_SQL,
      head: { "db/1.sql": "x" },
      signoff: unticked([4]),
      status: "fail",
    },
    { name: "no sign-off yet", status: "unverified", cause: "awaited" },
    ...[
      { name: "no items in the template", base: { "RELEASE.md": "## Form\n\nSoon." }, says: "has no items" },
      { name: "no such heading", base: { "RELEASE.md": checklist() }, says: "has no heading `Form`" },
      { name: "no template", base: { "RELEASE.md": null }, says: "no template at `RELEASE.md`" },
      {
        name: "too deep to parse",
        signoff: `${FILLED}\n\n${">".repeat(8000)}`,
        says: "by its line 15, its quotes and lists nest",
      },
      { name: "too long", signoff: FILLED + "a".repeat(65_536), says: "longer than 65536" },
    ].map((row) => ({ signoff: FILLED, status: "unverified" as const, blocks: true, ...row })),
    {
      name: "a template that the pull request shortens",
      head: { "RELEASE.md": templateFile(ITEMS.slice(1)) },
      signoff: filled(ITEMS.slice(1)),
      status: "fail",
    },
  ],
  "template: what counts for nothing",
);

const SHORT = ["The tests pass on the latest commit.", "Each migration can be rolled back."];
checkTable(
  "template",
  { ...REPOSITORY, base: { ...REPOSITORY.base, "RELEASE.md": templateFile(SHORT) } },
  [
    ...rows("pass", { "one modal for another": filled(SHORT).replace("can be", "could be") }),
    ...rows("fail", { "a part for the whole": filled(SHORT).replace("The tests", "Most tests") }, "reworded"),
  ],
  "template: short items",
);

describe("a template that gains an item", () => {
  const OLD = "d".repeat(40);
  const EARLIER = ITEMS.toSpliced(3, 1);
  const history = async () => [
    { commit: RULES, committedAt: "2026-11-20T10:00:00.000Z" },
    { commit: OLD, committedAt: "2026-10-02T09:00:00.000Z" },
  ];
  const signedAt = async (createdAt: string, body: string, evidence = { history }) => {
    const commits = { [OLD]: { "RELEASE.md": templateFile(EARLIER) } };
    const evaluation = await evaluateRelease({ commits, evidence, posts: [{ body, createdAt }] });
    return { ...evaluation, findings: evaluation.checks.find(({ id }) => id === "template")?.findings };
  };

  test("fails a copy made minutes later, names its version and gives the item", async () => {
    const { verdict, findings } = await signedAt("2026-11-20T10:13:00.000Z", filled(EARLIER));
    expect(verdict).toBe("REJECTED");
    expect(findings).toMatchObject([{ paste: `- [ ] ${ITEMS[3]}`, path: "RELEASE.md", line: 12 }]);
    expect(findings[0].message).toContain("copies the template of 2026-10-02 (ddddddd); that of 2026-11-20");
  });

  test("only warns of a sign-off written before", async () => {
    expect(await signedAt("2026-11-20T09:59:00.000Z", filled(EARLIER))).toMatchObject({
      verdict: "APPROVED",
      templateDate: "2026-10-02",
      findings: [{ level: "warn", message: expect.stringMatching(/^Item 4 .* newer than the sign-off/) }],
    });
  });

  test("still holds an earlier sign-off to its own version", async () => {
    expect((await signedAt("2026-11-20T09:59:00.000Z", filled(EARLIER.slice(1)))).verdict).toBe("REJECTED");
  });

  test("needs the history only for a sign-off that departs from the current version", async () => {
    const down = { history: () => Promise.reject(new EvidenceError("awaited", "GitHub is down.")) };
    expect((await signedAt("2026-11-21T00:00:00.000Z", FILLED, down)).verdict).toBe("APPROVED");
    expect((await signedAt("2026-11-21T00:00:00.000Z", filled(EARLIER), down)).verdict).toBe("PENDING");
  });
});
