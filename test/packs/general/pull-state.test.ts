import { checkTable } from "../../support/check-table.ts";
import { smallGate } from "../../support/small-gate.ts";
import { using } from "./fixtures.ts";

checkTable("pull-state", smallGate({ base: using("pull-state", { label: "kind/*", draft: false }) }), [
  { name: "labelled and ready", pull: { labels: ["Kind/Bug"] }, status: "pass" },
  { name: "a draft", pull: { labels: ["kind/bug"], draft: true }, status: "fail", says: "is a draft" },
  { name: "another label", pull: { labels: ["bug"] }, status: "fail", says: "no label `kind/*`" },
]);
