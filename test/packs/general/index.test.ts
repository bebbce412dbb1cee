import { expect, test } from "vitest";
import { loadPolicy } from "../../support/all-packs.ts";
import { policyOf } from "./fixtures.ts";

test.each([
  ["file-updated", { files: "news/{pr}.md" }, "no other placeholder than {number}"],
  ["file-updated", { files: "!docs/**" }, "at least one path"],
  ["added-lines", {}, "`must-match` or `must-not-match`"],
  ["message-format", { in: "title", format: "dco" }, "`in: commits`"],
  ["ci-result", { name: [] }, "at least one name"],
  ["pull-state", {}, "`label`, `title`, `draft` or `author`"],
])("%s refuses options that could check nothing", (id, options, message) => {
  expect(() => loadPolicy(policyOf(id, options))).toThrow(message);
});
