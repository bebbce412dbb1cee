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

const OLD = "- First.\n- Second.\n";
const rule = (options: object) => ({
  ...policyWith(`  changed-together:\n    with: ${JSON.stringify({ when: "**/src/**", ...options })}\n`),
  "CHANGELOG.md": OLD,
  "deps.lock": OLD,
});
const perFolder = rule({ also: "packages/*/CHANGELOG.md", "per-folder": "packages/*" });

checkTable(
  "changed-together",
  smallGate(),
  [
    {
      name: "a changelog only loses an entry",
      base: rule({ also: "CHANGELOG.md" }),
      head: { "src/app.js": "", "CHANGELOG.md": "- First.\n" },
      status: "fail",
      says: "gains no text",
    },
    {
      name: "a lock file only loses an entry",
      base: rule({ also: "deps.lock" }),
      head: { "src/app.js": "", "deps.lock": "- First.\n" },
      status: "pass",
    },
    {
      name: "the same, where the policy asks for new text",
      base: rule({ also: "deps.lock", counts: "new-text" }),
      head: { "src/app.js": "", "deps.lock": "- First.\n" },
      status: "fail",
    },
    {
      name: "a fragment with the pull request's number",
      base: rule({ also: "changelog.d/{number}.*" }),
      head: { "src/app.js": "", "changelog.d/7.fix": "Fixed." },
      status: "pass",
    },
    {
      name: "a fragment with another number",
      base: rule({ also: "changelog.d/{number}.*" }),
      head: { "src/app.js": "", "changelog.d/8.fix": "Fixed." },
      status: "fail",
    },
    {
      name: "the same package's changelog",
      base: perFolder,
      head: { "packages/a/src/x": "1", "packages/a/CHANGELOG.md": "New." },
      status: "pass",
    },
    {
      name: "another package's changelog",
      base: perFolder,
      head: { "packages/a/src/x": "1", "packages/b/CHANGELOG.md": "New." },
      status: "fail",
      says: "in `packages/a` does not",
    },
  ],
  "what counts as a change",
);

checkTable("changed-together", smallGate({ base: rule({ also: "!docs/**" }) }), [
  {
    name: "a rule that asks for no file",
    head: { "src/app.js": "" },
    status: "unverified",
    says: "only exclusions",
  },
]);
