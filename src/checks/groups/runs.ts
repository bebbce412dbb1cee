import type { Check } from "../check.ts";
import { command } from "../command.ts";
import { workflowRun } from "../workflow-run.ts";

export const checks: Check[] = [workflowRun, command];
