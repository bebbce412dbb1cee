import today from "../../checklists/inferencex.yaml";
import august from "../../checklists/inferencex-2026-08.yaml";
import configs_august from "../../checklists/parts/configs.august.yaml";
import configs_today from "../../checklists/parts/configs.today.yaml";
import general_august from "../../checklists/parts/general.august.yaml";
import general_today from "../../checklists/parts/general.today.yaml";
import patches_august from "../../checklists/parts/patches.august.yaml";
import patches_today from "../../checklists/parts/patches.today.yaml";
import runs_august from "../../checklists/parts/runs.august.yaml";
import runs_today from "../../checklists/parts/runs.today.yaml";
import signoff_august from "../../checklists/parts/signoff.august.yaml";
import signoff_today from "../../checklists/parts/signoff.today.yaml";
import submission_august from "../../checklists/parts/submission.august.yaml";
import submission_today from "../../checklists/parts/submission.today.yaml";
import starter from "../../checklists/starter.yaml";

export const BUILT_IN_POLICIES: ReadonlyMap<string, string> = new Map([
  ["starter", starter],
  ["inferencex", today],
  ["inferencex-2026-08", august],
  ["signoff.august", signoff_august],
  ["signoff.today", signoff_today],
  ["patches.august", patches_august],
  ["patches.today", patches_today],
  ["submission.august", submission_august],
  ["submission.today", submission_today],
  ["configs.august", configs_august],
  ["configs.today", configs_today],
  ["runs.august", runs_august],
  ["runs.today", runs_today],
  ["general.august", general_august],
  ["general.today", general_today],
]);
