import today from "../../../checklists/inferencex.yaml";
import august from "../../../checklists/inferencex-2026-08.yaml";
import { definePack } from "../../engine/pack-api.ts";
import { acceptanceLength } from "./checks/acceptance-length/index.ts";
import { appendOnly } from "./checks/append-only/index.ts";
import { architecture } from "./checks/architecture.ts";
import { changelog } from "./checks/changelog/index.ts";
import { chatTemplate } from "./checks/chat-template.ts";
import { consistency } from "./checks/consistency/index.ts";
import { deprecations } from "./checks/deprecations/index.ts";
import { description } from "./checks/description/index.ts";
import { draftPrecision } from "./checks/draft-precision.ts";
import { engineOrder } from "./checks/engine-order.ts";
import { evals } from "./checks/evals/index.ts";
import { images } from "./checks/images/index.ts";
import { otherSettings } from "./checks/other-settings.ts";
import { overview } from "./checks/overview.ts";
import { pareto } from "./checks/pareto.ts";
import { patches } from "./checks/patches/index.ts";
import { recipes } from "./checks/recipes/index.ts";
import { regressions } from "./checks/regressions.ts";
import { removedPoints } from "./checks/removed-points.ts";
import { reuse } from "./checks/reuse.ts";
import { runs } from "./checks/runs.ts";
import { setting } from "./checks/setting/index.ts";
import { sharedFiles } from "./checks/shared-files.ts";
import { submissionField } from "./submission/layout-schema.ts";

export default definePack({
  name: "inferencex",
  checks: [
    acceptanceLength,
    appendOnly,
    architecture,
    changelog,
    chatTemplate,
    consistency,
    deprecations,
    description,
    draftPrecision,
    engineOrder,
    evals,
    images,
    otherSettings,
    overview,
    pareto,
    patches,
    recipes,
    regressions,
    removedPoints,
    reuse,
    runs,
    setting,
    sharedFiles,
  ],
  policies: { inferencex: today, "inferencex-2026-08": august },
  fields: [submissionField],
});
