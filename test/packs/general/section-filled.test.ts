import { checkTable } from "../../support/check-table.ts";
import { smallGate } from "../../support/small-gate.ts";
import { TEMPLATE, template, using } from "./fixtures.ts";

const edited = (name: string, from: string | RegExp, to: string) => ({
  name,
  pull: { body: TEMPLATE.replace(from, to) },
});
const risks = using("section-filled", { heading: "Risks" }, template);
const whole = using("section-filled", { words: 3 }, template);

checkTable("section-filled", smallGate({ base: using("section-filled", { heading: "Summary" }, template) }), [
  { ...edited("its own words", "<!-- Say what changes. -->", "Lists parse."), status: "pass" },
  { ...edited("a log under its own heading", "<!--", "### Before\n```\ncrash\n```\n<!--"), status: "pass" },
  { ...edited("untouched", "", ""), status: "fail", says: "nothing besides the template's" },
  { ...edited("wrapped anew", "reason\nfor", "reason for"), status: "fail" },
  { ...edited("written inside the comment", "Say what changes.", "Lists parse."), status: "fail" },
  { ...edited("a stub", "<!-- Say what changes. -->", "TODO ..."), status: "fail" },
  { ...edited("words in the next section", "- [ ]", "Lists parse.\n- [ ]"), status: "fail" },
  { ...edited("the heading is gone", "## 📝 Summary", "Lists parse."), status: "fail", says: "is missing" },
  {
    ...edited("the rest of a label is no answer", "", ""),
    base: using("section-filled", { heading: "Please replace" }, template),
    status: "fail",
  },
  { ...edited("after a label", "**Risks**:", "**Risks**: none"), base: risks, status: "pass" },
  { ...edited("after the next label", "**Rollout**:", "**Rollout**: at once"), base: risks, status: "fail" },
  { ...edited("anywhere", /$/, "\nEmpty lists parse."), base: whole, status: "pass" },
  {
    ...edited("only a tick and a link", "[ ] It is small.", "[x] It is very small.\n\nFixes #4"),
    base: whole,
    status: "fail",
  },
  {
    name: "a clone with no description",
    pull: { notGiven: ["body"] },
    status: "unverified",
    cause: "awaited",
  },
]);
