import { checkTable } from "../../support/check-table.ts";
import { smallGate } from "../../support/small-gate.ts";
import { binary, policyOf, using } from "./fixtures.ts";

const noTodo = { in: "src/**", "must-not-match": "\\bTODO\\b" };
checkTable(
  "added-lines",
  smallGate({ base: using("added-lines", noTodo, { "src/old.js": "// TODO old\n", "a.js": "// TODO\n" }) }),
  [
    { name: "an old line stays", head: { "src/old.js": "new\n  // TODO old\n" }, status: "pass" },
    { name: "a new one", head: { "src/app.js": "one\n// TODO later\n" }, status: "fail", at: "src/app.js:2" },
    { name: "outside the paths", head: { "notes.md": "TODO" }, status: "not-applicable" },
    {
      name: "a file moves in",
      head: { "a.js": null, "src/a.js": "// TODO\n" },
      renames: { "src/a.js": "a.js" },
      status: "fail",
    },
    {
      name: "a file that is not text",
      policy: policyOf("added-lines", noTodo),
      evidence: binary("src/app.js"),
      status: "unverified",
    },
    { name: "a required line", base: using("added-lines", { "must-match": "^two" }), status: "pass" },
    { name: "a missing line", base: using("added-lines", { "must-match": "^one" }), status: "fail" },
  ],
);
