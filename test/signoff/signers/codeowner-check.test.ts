import { EvidenceError } from "../../../src/text/evidence-error.ts";
import { checkTable } from "../../support/check-table.ts";
import { FILLED, filled, ITEMS, policy, REPOSITORY } from "../sample-checklist.ts";

const by = (...authors: string[]) => authors.map((author) => ({ author, body: filled(ITEMS, author) }));
const owners = (CODEOWNERS: string | null) => ({ CODEOWNERS });
const withOption = (option: string) => policy({ checks: `{ codeowner: { with: { ${option} } } }` });
const BOTH = { "src/app.js": "changed", "billing/tax.js": "changed" };
const MOVED = {
  base: { "billing/tax.js": "same" },
  head: { "billing/tax.js": null, "src/tax.js": "same" },
  renames: { "src/tax.js": "billing/tax.js" },
};

checkTable("codeowner", { ...REPOSITORY, posts: by("owner") }, [
  { name: "the owner", status: "pass", says: "`owner`" },
  { name: "another letter case", base: owners("* @OWNER"), status: "pass" },
  { name: "a stranger", posts: by("eve"), status: "fail", says: "Ask `@owner` to sign", at: "CODEOWNERS:1" },
  {
    name: "one of two owners needed",
    head: BOTH,
    status: "fail",
    says: "`billing/tax.js`",
    at: "CODEOWNERS:2",
  },
  { name: "two sign-offs together", head: BOTH, posts: by("owner", "carol"), status: "pass" },
  { name: "a file renamed out of an owned folder", ...MOVED, status: "fail", says: "`billing/tax.js`" },
  { name: "the same, signed by both owners", ...MOVED, posts: by("owner", "carol"), status: "pass" },
  { name: "a team member", base: owners("* @org/core"), teams: { "org/core": ["owner"] }, status: "pass" },
  { name: "not a member", base: owners("* @org/core"), teams: { "org/core": [] }, status: "fail" },
  {
    name: "a hidden team",
    base: owners("* @org/core"),
    status: "unverified",
    blocks: true,
    says: "`@org/core` does not exist",
  },
  { name: "named beside a hidden team", base: owners("* @org/core @owner"), status: "pass" },
  {
    name: "teams cannot be fetched",
    base: owners("* @org/core"),
    evidence: { membership: () => Promise.reject(new EvidenceError("awaited", "GitHub is down.")) },
    status: "unverified",
    cause: "awaited",
  },
  { name: "an e-mail address", base: owners("* owner@example.com"), status: "unverified", blocks: true },
  { name: "a writer, where nobody owns the path", base: owners("* @carol\n/src/"), status: "pass" },
  {
    name: "a reader, where nobody owns the path",
    base: owners("/docs/ @carol"),
    posts: by("eve"),
    status: "fail",
  },
  { name: "fixed at the branch tip", base: owners("* nobody"), rules: owners("* @owner"), status: "pass" },
  {
    name: "a pull request that names its own owner",
    head: owners("* @eve"),
    posts: by("eve"),
    status: "fail",
  },
  {
    name: "no CODEOWNERS",
    base: owners(null),
    status: "unverified",
    blocks: true,
    says: "`.github/CODEOWNERS`",
  },
  { name: "another path's owner, for the catch-all", posts: by("carol"), status: "fail" },
  {
    name: "the same with any-owner",
    policy: withOption("catch-all: any-owner"),
    posts: by("carol"),
    status: "pass",
  },
  {
    name: "any-owner, for a path with its own rule",
    policy: withOption("catch-all: any-owner"),
    head: BOTH,
    status: "fail",
  },
  {
    name: "an owner who lost write access",
    policy: withOption("write-access: true"),
    roles: { owner: "read" },
    status: "fail",
  },
  { name: "the author", pull: { author: "Owner" }, status: "fail", says: "author of a pull request may not" },
  {
    name: "the author, where allowed",
    policy: policy({ settings: "author-may-sign: true" }),
    pull: { author: "owner" },
    status: "pass",
  },
  {
    name: "a comment, where an approval is asked",
    policy: policy({ settings: "approving-review: true" }),
    status: "fail",
    says: "Approve",
  },
  {
    name: "signed as someone else",
    posts: [{ body: filled(ITEMS, "carol") }],
    status: "warn",
    says: "signed `carol`",
  },
  { name: "signed with an at sign", posts: [{ body: FILLED.replace("`owner`", "@Owner") }], status: "pass" },
  { name: "the placeholder for a name", posts: [{ body: filled(ITEMS, "YOUR_LOGIN") }], status: "pass" },
]);
