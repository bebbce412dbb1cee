import { expect, test } from "vitest";
import { checkTable } from "../../support/check-table.ts";
import { evaluateScenario } from "../../support/scenario.ts";

const policy = (options: string) => `
checklists: { review: { template: CHECKLIST.md } }
checks:
  ended: { uses: deprecation-table, with: { file: ENDED.md, ${options} } }
`;
const TABLE = `# What has ended

| Last day | Name | Use instead |
|---|---|---|
| 2026-11-30 | \`fetchAll\`, \`/api/v1\` | \`fetchPage\` |
| December 1, 2026 | \`oldQueue\` | |
| | \`legacy/\`, \`**/*.coffee\` | |
| TBD | \`slowSort\` | |
`;
const base = { "ENDED.md": TABLE, "app.js": "fetchAll();\n", "legacy/a.js": "" };
const shared = {
  policy: policy("columns: { name: name, last-day: last day, replacement: Use instead }"),
  base,
};

checkTable(
  "ended",
  shared,
  [
    {
      name: "a use after the last day",
      head: { "app.js": "fetchAll();\nx = fetchAll(2);\n" },
      status: "fail",
      at: "app.js:2",
      says: /since 2026-12-01.*\nUse `fetchPage` instead/,
    },
    {
      name: "a replacement in bold",
      base: { "ENDED.md": TABLE.replace("`fetchPage`", "**`fetchPage`**") },
      head: { "b.js": "fetchAll();" },
      status: "fail",
      says: "Use `fetchPage` instead",
    },
    {
      name: "a use on the last day",
      head: { "b.js": "oldQueue.push(1)" },
      status: "warn",
      says: "only until 2026-12-01",
    },
    {
      name: "a use that was there, moved and indented",
      head: { "app.js": "start();\n  fetchAll();\n" },
      status: "pass",
    },
    {
      name: "a use in a renamed file",
      head: { "main.js": "fetchAll();\n", "app.js": null },
      renames: { "main.js": "app.js" },
      status: "not-applicable",
    },
    {
      name: "a use in a file that moves in from outside",
      policy: policy("in: src/**, columns: { name: name, last-day: last day }"),
      head: { "src/app.js": "fetchAll();\n", "app.js": null },
      renames: { "src/app.js": "app.js" },
      status: "fail",
      at: "src/app.js:1",
    },
    {
      name: "a second table that names no replacement",
      rules: {
        "ENDED.md": `${TABLE}\n## Gone\n\n| Name | Last day |\n|---|---|\n| \`md5\` | 2026-01-01 |\n`,
      },
      head: { "b.js": "md5()" },
      status: "fail",
    },
    {
      name: "a second table whose dates have another title",
      rules: {
        "ENDED.md": `${TABLE}\n## Gone\n\n| Name | Until | Use instead |\n|---|---|---|\n| \`md5\` | 2026-01-01 | |\n`,
      },
      head: { "b.js": "md5()" },
      status: "unverified",
      blocks: true,
      at: "ENDED.md:12",
    },
    {
      name: "a second table about something else",
      rules: { "ENDED.md": `${TABLE}\n## In use\n\n| Name | Meaning |\n|---|---|\n| \`md5\` | A hash |\n` },
      head: { "b.js": "md5()" },
      status: "pass",
    },
    {
      name: "a row below one that names the start of an HTML comment",
      rules: { "ENDED.md": `${TABLE}| | \`<!--#include\` | |\n| | \`md5\` | |\n` },
      head: { "b.js": "md5()" },
      status: "fail",
    },
    { name: "a line removed", head: { "app.js": "" }, status: "not-applicable" },
    { name: "longer names", head: { "b.js": 'fetchAllowed("/api/v1.2", "/api/v12")' }, status: "pass" },
    { name: "a row whose date is undecided", head: { "b.js": "slowSort()" }, status: "pass" },
    {
      name: "a row deleted by the same pull request",
      head: { "b.js": "fetchAll()", "ENDED.md": "" },
      status: "fail",
    },
    {
      name: "only the table changes",
      head: { "ENDED.md": `${TABLE}| | \`fetchAll\` | |\n` },
      status: "not-applicable",
    },
    {
      name: "CRLF, a byte-order mark and a blank row",
      rules: { "ENDED.md": `\uFEFF${TABLE.replace("---|\n", "---|\n\n").replaceAll("\n", " \r\n")}` },
      head: { "b.js": "fetchAll()" },
      status: "fail",
    },
    {
      name: "no file",
      rules: { "ENDED.md": null },
      head: { "b.js": "" },
      status: "unverified",
      blocks: true,
      says: "no deprecation table at `ENDED.md`",
    },
    {
      name: "a renamed column",
      rules: { "ENDED.md": TABLE.replace("Last day", "End") },
      head: { "b.js": "" },
      status: "unverified",
      blocks: true,
      says: "line 3 has `End`",
    },
    {
      name: "a date that is none",
      rules: { "ENDED.md": TABLE.replace("2026-11-30", "spring") },
      head: { "b.js": "" },
      status: "unverified",
      at: "ENDED.md:5",
    },
    {
      name: "a file that is not text",
      head: { "b.bin": "" },
      evidence: { file: async (_commit, path) => ({ id: path, text: path === "ENDED.md" ? TABLE : null }) },
      status: "unverified",
      cause: "judgement",
      says: "`b.bin` could not be searched",
    },
    {
      name: "a first day",
      policy: policy("columns: { name: Name, since: Last day }"),
      head: { "b.js": "oldQueue" },
      status: "fail",
    },
    {
      name: "a file out of scope",
      policy: policy("columns: { name: Name }, in: src/**"),
      head: { "b.js": "oldQueue" },
      status: "not-applicable",
    },
  ],
  "against added lines",
);

checkTable(
  "ended",
  { policy: policy("match: paths, columns: { name: Name, last-day: Last day }"), base },
  [
    {
      name: "a change in a folder",
      head: { "legacy/a.js": "x", "legacy/b.js": "" },
      status: "fail",
      says: "here and in 1 other place",
    },
    { name: "a glob", head: { "src/a.coffee": "" }, status: "fail", says: "`**/*.coffee` is deprecated" },
    { name: "a deletion", head: { "legacy/a.js": null, "legacy-notes.md": "" }, status: "pass" },
  ],
  "against paths",
);

test("asks to be run again when a date arrives", async () => {
  const { recheckAt } = await evaluateScenario({ ...shared, head: { "b.js": "oldQueue" } }, ["ended"]);
  expect(recheckAt).toBe("2026-12-02T00:00:00.000Z");
});
