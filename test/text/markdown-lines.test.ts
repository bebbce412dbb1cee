import { expect, test } from "vitest";
import { proseLines, spokenLines, withoutComments } from "../../src/text/markdown-lines.ts";

test.each([
  ["CRLF and a byte-order mark", "\uFEFFone \r\n\r\n two\r\n", ["one", "two"]],
  ["a quote", "> one\n>> two\nthree", ["three"]],
  ["a fence", "```sh\none\n```\ntwo", ["two"]],
  ["a shorter fence inside a longer one", "````\n```\none\n```\n````\ntwo", ["two"]],
  ["the other kind of fence inside one", "~~~\n```\none\n~~~\ntwo", ["two"]],
  ["a fence in a list", "- ```\n  one\n  ```\ntwo", ["two"]],
  ["a fence that never closes", "one\n```\ntwo", ["one"]],
  ["indented code", "    one\n\ttwo\n   three", ["three"]],
  ["an HTML comment", "<!--\none\n-->\ntwo", ["two"]],
  ["a comment that closes on its line", "<!-- one -->\ntwo", ["<!-- one -->", "two"]],
  ["a comment's mark in a code span", "`<!--`\none", ["`<!--`", "one"]],
  ["a pre block", "<PRE>\none\n</pre>\ntwo", ["two"]],
])("%s", (_name, body, lines) => {
  expect(spokenLines(body)).toEqual(lines);
});

test("a fence with a language does not close another, and line numbers hold", () => {
  expect(proseLines("a\n```\n```sh\nb\n```\nc <!-- d\ne --> f")).toEqual(["a", "", "", "", "", "c ", " f"]);
});

test.each([
  ["in a code span", "a `<!--` b\n\nc `-->`"],
  ["in a code span of two backticks", "a `` ` <!-- `` b\nc -->"],
  ["in a fence", "```html\n<!--\n```\na -->"],
  ["after a backslash", "a \\<!-- b -->"],
  ["that never closes, within a paragraph", "a <!-- b\nc"],
  ["that closes only in a later paragraph", "a <!-- b\n\nc -->"],
])("`<!--` %s hides nothing", (_name, text) => {
  expect(withoutComments(text)).toBe(text);
});

test.each([
  ["a block with blank lines", "<!-- a\n\nb -->c", "\n\nc"],
  ["a block in a list", "- <!-- a\n\n  b -->\nc", "- \n\n\nc"],
  ["a block that never closes", "a\n<!-- b\n\nc", "a\n\n\n"],
  ["one after a tag", "<p><!-- a\n\nb --></p>", "<p>\n\n</p>"],
  ["one that holds a fence", "<!--\n```\n-->\na <!-- b -->", "\n\n\na "],
  ["one after a lone backtick", "a ` b <!-- c --> d <!-- e -->", "a ` b  d "],
  ["one after a fence", "```\r\n```\r\n<!-- a -->", "```\r\n```\r\n"],
])("a comment is removed: %s", (_name, text, rest) => {
  expect(withoutComments(text)).toBe(rest);
});
