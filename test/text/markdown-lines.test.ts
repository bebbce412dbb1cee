import { expect, test } from "vitest";
import { proseLines, spokenLines } from "../../src/text/markdown-lines.ts";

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
