import { describe, expect, test } from "vitest";
import { MarkdownLimitError, parseMarkdown } from "../../../src/signoff/checklist/markdown.ts";
import { parseChecklist } from "../../../src/signoff/checklist/parse-checklist.ts";
import { extractTemplate } from "../../../src/signoff/checklist/template.ts";

test("reads the opener, items, notes and signature", () => {
  const text = [
    "Hello.",
    "I confirm:",
    "- [x] Tests **pass**, see [the run][run]",
    "  on two lines",
    "  - [] Docs ~~exist~~",
    "  - a remark https://example.com/b.",
    "- a plain bullet",
    "",
    "**Signed:** @ann",
    "",
    "[run]: https://example.com/a",
  ].join("\r\n");
  expect(parseChecklist(text)).toMatchObject({
    opener: { text: "I confirm:", line: 2 },
    items: [
      {
        ticked: true,
        text: "Tests pass, see the run\non two lines",
        links: ["https://example.com/a"],
        line: 3,
        endLine: 4,
        parent: null,
        notes: [{ links: ["https://example.com/b"], line: 6 }],
      },
      { ticked: false, parent: 0, spans: [{ struck: false }, { text: "exist", struck: true }] },
    ],
    notes: [{ text: "Hello." }, { text: "I confirm:" }, { text: "a plain bullet", line: 7 }],
    signature: { name: "@ann", line: 9 },
  });
});

test.each([
  ["quote", "a\n> - [x] Tests pass"],
  ["code", "```\n- [x] Tests pass\n```"],
  ["code", "\n    - [x] Tests pass"],
  ["comment", "a\n<!-- - [x] Tests pass -->"],
  ["html", "<pre>\n- [x] Tests pass\n</pre>"],
])("ignores a box within %s", (within, text) => {
  expect(parseChecklist(text)).toMatchObject({
    items: [],
    ignored: [{ within, text: "Tests pass", line: 2 }],
  });
});

test.each(["[x](https://example.com) marks the spot", "`- [x] Tests pass`", "[WIP] Tests pass"])(
  "sees no box in %s",
  (text) => {
    expect(parseChecklist(text).items).toEqual([]);
  },
);

describe("extractTemplate", () => {
  test.each([
    ["fenced", "# A\n## Form\nCopy:\n```md\n- [ ] One\n```\n## B\n- [ ] Other", "Form", 4],
    ["unfenced", "# A\n## FORM:\n\n- [ ] One\n## B\n- [ ] Other", "Form", 3],
    ["the whole file", "\n- [ ] One\n", undefined, 1],
  ])("%s", (_, text, heading, lineOffset) => {
    expect(extractTemplate(text, heading)).toMatchObject({
      source: "- [ ] One",
      lineOffset,
      items: [{ text: "One" }],
    });
  });

  test("keeps lower headings, and takes a fence among boxes for an example", () => {
    const text = "## Form\n- [ ] One\n### More\n- [ ] Two\n\n```\n- [x] Like this\n```";
    expect(extractTemplate(text, "Form")?.items.map((item) => item.text)).toEqual(["One", "Two"]);
  });
});

describe("parseMarkdown", () => {
  test.each(["- ", ">", "[", "*a ", "~a ", "[a](", "\\`` ", "<!-- a", "a\n=\n", "- a\n"])(
    "refuses a comment full of %j",
    (unit) => {
      const text = unit.repeat(65_536 / unit.length);
      expect(() => parseMarkdown(text)).toThrow(MarkdownLimitError);
    },
  );
});
