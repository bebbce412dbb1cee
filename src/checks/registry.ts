import { acceptanceLength } from "../inferencex/acceptance-length.ts";
import { appendOnly } from "../inferencex/append-only.ts";
import { architecture } from "../inferencex/architecture.ts";
import { changelog } from "../inferencex/changelog.ts";
import { chatTemplate } from "../inferencex/chat-template.ts";
import { consistency } from "../inferencex/consistency.ts";
import { deprecations } from "../inferencex/deprecations.ts";
import { description } from "../inferencex/description.ts";
import { engineOrder } from "../inferencex/engine-order.ts";
import { evals } from "../inferencex/evals.ts";
import { images } from "../inferencex/images.ts";
import { pareto } from "../inferencex/pareto.ts";
import { patches } from "../inferencex/patches.ts";
import { recipes } from "../inferencex/recipes.ts";
import { reuse } from "../inferencex/reuse.ts";
import { runs } from "../inferencex/runs.ts";
import { setting } from "../inferencex/setting.ts";
import { changedTogether } from "./changed-together.ts";
import type { Check } from "./check.ts";
import { codeowner } from "./codeowner.ts";
import { command } from "./command.ts";
import { deprecationTable } from "./deprecation-table.ts";
import { freshness } from "./freshness.ts";
import { link } from "./link.ts";
import { signers } from "./signers.ts";
import { template } from "./template.ts";
import { waiver } from "./waiver.ts";
import { workflowRun } from "./workflow-run.ts";

const general: Check[] = [
  changedTogether,
  codeowner,
  command,
  deprecationTable,
  freshness,
  link,
  signers,
  template,
  waiver,
  workflowRun,
];

const overTheSubmission: Check[] = [
  acceptanceLength,
  appendOnly,
  architecture,
  changelog,
  chatTemplate,
  consistency,
  deprecations,
  description,
  engineOrder,
  evals,
  images,
  pareto,
  patches,
  recipes,
  reuse,
  runs,
  setting,
];

export const CHECKS: ReadonlyMap<string, Check> = new Map(
  [...general, ...overTheSubmission].map((check) => [check.meta.id, check]),
);
