import { type PullContext, touches } from "../checks/context.ts";
import { EvidenceError } from "../evidence/evidence-error.ts";
import type { ChecklistPolicy } from "../policy/checklist-schema.ts";
import { readTemplate, type TemplateFile } from "./read-template.ts";
import { type OutlinedItem, outlineTemplate } from "./template-outline.ts";

/** One version of a template, as the policy sees it. */
export interface Edition extends TemplateFile {
  items: OutlinedItem[];
}

/** One of the policy's checklists, which this change needs. */
export interface Form {
  id: string;
  checklist: ChecklistPolicy;
  /** The error where the template is missing or unusable, which the `template` check reports. */
  current: Edition | EvidenceError;
}

export function neededChecklists(context: PullContext): [string, ChecklistPolicy][] {
  return Object.entries(context.policy.checklists).filter(([, { paths }]) => touches(context, paths));
}

export function editionOf({ policy }: PullContext, checklist: ChecklistPolicy, file: TemplateFile): Edition {
  return { ...file, items: outlineTemplate(file.template, checklist, policy.checks).items };
}

export function openForms(context: PullContext): Promise<Form[]> {
  return Promise.all(
    neededChecklists(context).map(async ([id, checklist]) => {
      try {
        return {
          id,
          checklist,
          current: editionOf(context, checklist, await readTemplate(context, checklist)),
        };
      } catch (error) {
        if (error instanceof EvidenceError && error.kind === "unreadable")
          return { id, checklist, current: error };
        throw error;
      }
    }),
  );
}

export function currentEdition({ current }: Form): Edition | null {
  return current instanceof EvidenceError ? null : current;
}
