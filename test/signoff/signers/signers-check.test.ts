import { EvidenceError } from "../../../src/text/evidence-error.ts";
import { checkTable } from "../../support/check-table.ts";
import { FILLED, filled, ITEMS, policy, REPOSITORY } from "../sample-checklist.ts";

const by = (...authors: string[]) => authors.map((author) => ({ author, body: filled(ITEMS, author) }));
const GROUPS = 'signers: { qa: { members: "@org/qa", count: 2 }, security: { members: ["@sam"] } }';
const noRole = (offline: boolean) => ({
  role: () => Promise.reject(new EvidenceError("awaited", "No answer.", { offline })),
});

checkTable(
  "signers",
  { ...REPOSITORY, policy: policy({ settings: GROUPS, checks: "{}" }), teams: { "org/qa": ["ann", "bob"] } },
  [
    { name: "every group", posts: by("ann", "bob", "sam"), status: "pass" },
    {
      name: "one group",
      posts: by("ann", "bob"),
      status: "unverified",
      cause: "awaited",
      says: "Ask `@sam`",
    },
    {
      name: "one person twice",
      posts: by("ann", "ann", "sam"),
      status: "unverified",
      says: "`qa` has given 1 of 2",
    },
    {
      name: "a stranger to fill the count",
      posts: by("ann", "eve", "sam"),
      status: "unverified",
      cause: "awaited",
    },
    {
      name: "the author to fill it",
      pull: { author: "bob" },
      posts: by("ann", "bob", "sam"),
      status: "unverified",
      says: "1 of 2",
    },
    { name: "the author alone", pull: { author: "sam" }, posts: by("sam"), status: "fail", says: "author" },
    { name: "a hidden team", teams: {}, posts: by("ann", "bob", "sam"), status: "unverified", blocks: true },
  ],
  "signers: groups",
);

checkTable(
  "signers",
  { ...REPOSITORY, policy: policy({ checks: "{}" }) },
  [
    { name: "a writer", posts: by("owner"), status: "pass" },
    { name: "a reader", posts: by("eve"), status: "fail", says: "`eve` has no write access" },
    {
      name: "an unknown role",
      posts: by("owner"),
      evidence: noRole(false),
      status: "unverified",
      cause: "awaited",
    },
    {
      name: "a local run",
      signoff: FILLED,
      evidence: noRole(true),
      status: "unverified",
      cause: "judgement",
      blocks: false,
    },
    {
      name: "a reader, where code owners are only advised",
      policy: policy({ checks: "{ codeowner: { advisory: true }, signers: {} }" }),
      posts: by("eve"),
      status: "fail",
    },
    ...(["approved", "commented"] as const).map((reviewState) => ({
      name: `a review that is ${reviewState}, where an approval is asked`,
      policy: policy({ settings: "approving-review: true", checks: "{}" }),
      posts: [{ body: FILLED, kind: "review" as const, reviewState }],
      status: reviewState === "approved" ? ("pass" as const) : ("fail" as const),
    })),
  ],
  "signers: no groups",
);
