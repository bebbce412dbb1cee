import { MAX_COMMAND_AUTHORS } from "../../../src/core/posted-command.ts";
import { checkTable } from "../../support/check-table.ts";
import { BASE } from "../../support/scenario.ts";

const policy = (options: string) => `
checklists: { release: { template: CHECKLIST.md } }
checks: { qa: { uses: command, with: { ${options} } } }`;
const says = (body: string, author = "owner") => ({ posts: [{ body, author }] });

checkTable("qa", { policy: policy("command: /qa-ok"), head: { "app.js": "1" }, roles: { boss: "admin" } }, [
  { name: "alone in a comment", ...says("/qa-ok"), status: "pass", says: "`owner` posted `/qa-ok`" },
  { name: "on its own line among others", ...says("Tried it.\r\n /qa-ok \r\nThanks"), status: "pass" },
  { name: "from a higher role", ...says("/qa-ok", "boss"), status: "pass" },
  { name: "not posted yet", status: "unverified", cause: "awaited", says: "Nobody with `write` access" },
  { name: "inside a sentence", ...says("Please post /qa-ok soon"), status: "unverified" },
  { name: "with more after it", ...says("/qa-ok later"), status: "unverified" },
  { name: "a longer command", ...says("/qa-okay"), status: "unverified" },
  { name: "quoted", ...says("> /qa-ok"), status: "unverified" },
  { name: "fenced", ...says("```\n/qa-ok\n```"), status: "unverified" },
  { name: "from a reader", ...says("/qa-ok", "visitor"), status: "unverified", says: "their role is `read`" },
  { name: "from a deleted account", posts: [{ body: "/qa-ok", author: null }], status: "unverified" },
  { name: "in the description", posts: [{ body: "/qa-ok", kind: "description" }], status: "unverified" },
  {
    name: "in a dismissed review",
    posts: [{ body: "/qa-ok", kind: "review", reviewState: "dismissed" }],
    status: "unverified",
  },
  { name: "edited by its author", posts: [{ body: "/qa-ok", editors: ["Owner"] }], status: "pass" },
  {
    name: "edited by someone else",
    posts: [{ body: "/qa-ok", editors: ["other"] }],
    status: "unverified",
    says: "`other` edited that post",
  },
  {
    name: "repeated by a reader afterwards",
    posts: [{ body: "/qa-ok" }, { body: "/qa-ok", author: "visitor" }],
    status: "pass",
  },
  {
    name: "below the role asked for",
    policy: policy("command: /qa-ok, role: maintain"),
    ...says("/qa-ok"),
    status: "unverified",
  },
  {
    name: "from the author, where that is barred",
    policy: policy("command: /qa-ok, author-may-post: false"),
    pull: { author: "Owner" },
    ...says("/qa-ok"),
    status: "unverified",
    says: "they opened",
  },
  {
    name: "before a push, where the head is asked for",
    policy: policy("command: /qa-ok, commit: head"),
    posts: [{ body: "/qa-ok", commit: BASE }],
    status: "unverified",
    says: "not posted on the head",
  },
  {
    name: "with its argument",
    policy: policy("command: /deploy <target>"),
    ...says("/deploy staging"),
    status: "pass",
  },
  {
    name: "without its argument",
    policy: policy("command: /deploy <target>"),
    ...says("/deploy"),
    status: "unverified",
  },
  { name: "absent, where that fails", policy: policy("command: /qa-ok, missing: fail"), status: "fail" },
  {
    name: "from a crowd of readers",
    posts: Array.from({ length: MAX_COMMAND_AUTHORS + 1 }, (_, index) => ({
      body: "/qa-ok",
      author: `reader${index}`,
    })),
    status: "unverified",
    cause: "unreadable",
  },
]);
