import { oncePerEvaluation, type PullContext, touches } from "../core/check.ts";
import type { ChecklistPolicy } from "../core/checklist-schema.ts";
import { EvidenceError, isUnreadable } from "../text/evidence-error.ts";
import { readTemplate, type TemplateFile } from "./read-template.ts";
import { type Outline, outlineTemplate } from "./template-outline.ts";

/** One version of a template, as the policy sees it. */
export interface TemplateVersion extends TemplateFile, Outline {}

/** One of the policy's checklists, which this change needs. */
export interface RequiredChecklist {
  id: string;
  checklist: ChecklistPolicy;
  /** The error where the template is missing or unusable, which the `template` check reports. */
  current: TemplateVersion | EvidenceError;
}

export function neededChecklists(context: PullContext): [string, ChecklistPolicy][] {
  return Object.entries(context.policy.checklists).filter(([, { paths }]) => touches(context, paths));
}

export function templateVersionOf(
  { policy }: PullContext,
  checklist: ChecklistPolicy,
  file: TemplateFile,
): TemplateVersion {
  return { ...file, ...outlineTemplate(file.template, checklist, policy.checks) };
}

async function withTemplate(
  context: PullContext,
  id: string,
  checklist: ChecklistPolicy,
): Promise<RequiredChecklist> {
  try {
    return {
      id,
      checklist,
      current: templateVersionOf(context, checklist, await readTemplate(context, checklist)),
    };
  } catch (error) {
    if (isUnreadable(error)) return { id, checklist, current: error };
    throw error;
  }
}

/** The checklists that the change needs, each with its template at the target branch's tip. */
export const requiredChecklists = oncePerEvaluation(
  (context: PullContext): Promise<readonly RequiredChecklist[]> =>
    Promise.all(neededChecklists(context).map(([id, checklist]) => withTemplate(context, id, checklist))),
);

export function currentVersion({ current }: RequiredChecklist): TemplateVersion | null {
  return current instanceof EvidenceError ? null : current;
}
