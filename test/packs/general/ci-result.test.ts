import { checkTable } from "../../support/check-table.ts";
import { smallGate } from "../../support/small-gate.ts";
import { refused, using } from "./fixtures.ts";

const results = (list: [name: string, conclusion: string | null, source?: string][]) => async () =>
  list.map(([name, conclusion, source = "builder"]) => ({ name, conclusion, source, url: null }));
const runs = (...list: Parameters<typeof results>[0]) => ({ checkRuns: results(list) });

checkTable(
  "ci-result",
  smallGate({
    base: using("ci-result", { name: ["unit", "lint*"], source: "builder" }),
    evidence: { checkRuns: results([]), commitStatuses: results([["lint/js", "success", "builder[bot]"]]) },
  }),
  [
    {
      name: "a check run and a status",
      evidence: runs(["Unit (22)", "success"], ["other", "failure"]),
      status: "pass",
    },
    {
      name: "one leg fails",
      evidence: runs(["unit (20)", "failure"], ["unit (22)", "success"]),
      status: "fail",
    },
    { name: "a namesake fails", evidence: runs(["unit", "failure"], ["unit", "success"]), status: "fail" },
    {
      name: "a cancelled run was replaced",
      evidence: runs(["unit", "cancelled"], ["unit", "success"]),
      status: "pass",
    },
    { name: "skipped", evidence: runs(["unit", "skipped"]), status: "fail" },
    { name: "neutral", evidence: runs(["unit", "neutral"]), status: "fail" },
    {
      name: "running again",
      evidence: runs(["unit", "success"], ["unit", null]),
      status: "unverified",
      cause: "awaited",
    },
    { name: "not reported", status: "unverified", cause: "awaited", says: "`unit` from `builder` has not" },
    { name: "from someone else", evidence: runs(["unit", "success", "author"]), status: "unverified" },
    {
      name: "our own check does not count",
      base: using("ci-result", { name: "*" }),
      evidence: { ...runs(["signoff", "success"]), commitStatuses: results([]) },
      status: "unverified",
    },
    {
      name: "no permission for statuses, and none needed",
      evidence: { ...runs(["unit", "success"], ["lint", "success"]), commitStatuses: refused },
      status: "warn",
      says: "statuses: read",
    },
    {
      name: "no permission for statuses, and one needed",
      evidence: { ...runs(["unit", "success"]), commitStatuses: refused },
      status: "unverified",
      blocks: true,
    },
  ],
);
