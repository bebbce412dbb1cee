import { checkTable } from "../../support/check-table.ts";
import { policyWith, smallGate } from "../../support/small-gate.ts";

const policy = policyWith(
  "  changed-together:\n    with:\n      when: [src/**, '!src/**/*.test.js']\n      also: [MANUAL.md, news/*.md]\n",
);

checkTable("changed-together", smallGate({ base: { ...policy, "MANUAL.md": "old" } }), [
  {
    name: "every companion changes",
    head: { "src/app.js": "", "MANUAL.md": "new", "news/1.md": "x" },
    status: "pass",
  },
  { name: "only an excluded path changes", head: { "src/app.test.js": "" }, status: "not-applicable" },
  {
    name: "one companion is missing",
    head: { "src/app.js": "", "MANUAL.md": "new" },
    status: "fail",
    says: "`news/*.md` does not",
  },
  {
    name: "a companion is deleted",
    head: { "src/app.js": "", "MANUAL.md": null, "news/1.md": "x" },
    status: "fail",
    says: "`MANUAL.md`",
  },
]);
