import { evals } from "../../inferencex/evals.ts";
import { pareto } from "../../inferencex/pareto.ts";
import { recipes } from "../../inferencex/recipes.ts";
import { reuse } from "../../inferencex/reuse.ts";
import { runs } from "../../inferencex/runs.ts";
import type { Check } from "../check.ts";
import { command } from "../command.ts";
import { workflowRun } from "../workflow-run.ts";

export const checks: Check[] = [workflowRun, command, runs, evals, recipes, reuse, pareto];
