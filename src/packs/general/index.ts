import starter from "../../../checklists/starter.yaml";
import pullRequestStarter from "../../../checklists/starter-pull-request.yaml";
import { definePack } from "../../engine/pack-api.ts";
import { addedLinesCheck } from "./added-lines.ts";
import { changedTogether } from "./changed-together.ts";
import { ciResult } from "./ci-result.ts";
import { command } from "./command.ts";
import { deprecationTable } from "./deprecation-table/index.ts";
import { fileUpdated } from "./file-updated.ts";
import { issueLink } from "./issue-link.ts";
import { link } from "./link.ts";
import { messageFormat } from "./message-format.ts";
import { pullState } from "./pull-state.ts";
import { sectionFilled } from "./section-filled.ts";
import { waiver } from "./waiver.ts";
import { workflowRun } from "./workflow-run.ts";

export default definePack({
  name: "general",
  checks: [
    addedLinesCheck,
    changedTogether,
    ciResult,
    command,
    deprecationTable,
    fileUpdated,
    issueLink,
    link,
    messageFormat,
    pullState,
    sectionFilled,
    waiver,
    workflowRun,
  ],
  policies: { starter, "starter-pull-request": pullRequestStarter },
});
