import { checkTable } from "../../support/check-table.ts";
import { smallGate } from "../../support/small-gate.ts";
import { refused, TEMPLATE, template, using } from "./fixtures.ts";

const body = (text: string) => ({ name: text, pull: { body: `${TEMPLATE}\n${text}` } });
const KINDS = { 41: "issue", 500: "issue", 7: "pull-request", 8: "pull-request" };

checkTable(
  "issue-link",
  smallGate({
    base: using("issue-link", {}, template),
    evidence: { issueKind: async (_, number) => KINDS[number] ?? "nothing" },
  }),
  [
    ...[
      "Fixes #41.",
      "(GH-41)",
      "_#41_",
      "Example/bench#41",
      "[it](https://github.com/example/bench/issues/41#top)",
      "#9 or #41",
    ].map((text) => ({ ...body(text), status: "pass" as const })),
    ...[
      "",
      "#xxx",
      "`#41`",
      "<!-- #41 -->",
      "```\n#41\n```",
      "&#41;",
      "https://a.example/example/bench/issues/41",
      "https://a.example/a/b#41",
    ].map((text) => ({ ...body(text), status: "fail" as const, says: "links no issue" })),
    { ...body("Fixes #9"), status: "fail", says: "no issue `#9`" },
    { ...body("This is #7"), status: "fail" },
    { ...body("Replaces #8"), status: "unverified", cause: "judgement" },
    { ...body("other/project#41"), status: "unverified", cause: "judgement", says: "`lookups`" },
    {
      ...body("In a clone, #41"),
      evidence: { issueKind: async () => "unknown" },
      status: "unverified",
      blocks: false,
    },
    { ...body("Refused: #41"), evidence: { issueKind: refused }, status: "unverified", blocks: true },
    { ...body("**Closes:** #41"), base: using("issue-link", { closing: true }), status: "pass" },
    { ...body("See #41"), base: using("issue-link", { closing: true }), status: "fail" },
  ],
);
