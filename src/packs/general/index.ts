import starter from "../../../checklists/starter.yaml";
import { definePack } from "../../engine/pack-api.ts";
import { changedTogether } from "./changed-together.ts";
import { command } from "./command.ts";
import { deprecationTable } from "./deprecation-table/index.ts";
import { link } from "./link.ts";
import { waiver } from "./waiver.ts";
import { workflowRun } from "./workflow-run.ts";

export default definePack({
  name: "general",
  checks: [changedTogether, command, deprecationTable, link, waiver, workflowRun],
  policies: { starter },
});
