import { LRUCache } from "lru-cache";
import type { PullContext } from "../core/check.ts";
import { type ChecklistPolicy, isAuthorsChecklist } from "../core/checklist-schema.ts";
import type { Revision } from "../core/evidence/facts.ts";
import { snapshotAt } from "../core/evidence/snapshot.ts";
import { readRulesFile } from "../core/rules-file.ts";
import { EvidenceError, isUnreadable } from "../text/evidence-error.ts";
import { code } from "../text/phrases.ts";
import type { SourceFile } from "../text/source-file.ts";
import { MarkdownLimitError } from "./checklist/markdown.ts";
import { extractTemplate, type Template } from "./checklist/template.ts";

const MAX_TEMPLATE_ITEMS = 200;

export interface TemplateFile {
  path: string;
  commit: string;
  template: Template;
}

const extracted = new LRUCache<string, Template>({
  maxSize: 2 ** 19,
  sizeCalculation: ({ source }) => source.length + 1,
});

/** The template in a file, or an `unreadable` error that says why there is none. */
export function templateIn(file: Omit<SourceFile, "blob">, checklist: ChecklistPolicy): Template {
  const { heading, placeholders } = checklist;
  const { path, commit } = file;
  const refusal = (reason: string, line?: number): EvidenceError =>
    new EvidenceError("unreadable", `The template ${code(path)} ${reason}.`, { path, commit, line });
  let template: Template | null;
  try {
    template = extractTemplate(file.text, heading);
  } catch (error) {
    throw error instanceof MarkdownLimitError
      ? refusal(`cannot be read: ${error.message}`, error.line)
      : error;
  }
  if (!template) throw refusal(`has no heading ${code(heading ?? "")}`);
  const line = template.lineOffset + 1;
  if (template.items.length === 0 && !isAuthorsChecklist(checklist))
    throw refusal("has no items; each is a line that starts with `- [ ]`", line);
  if (template.items.length > MAX_TEMPLATE_ITEMS)
    throw refusal(`has more than ${MAX_TEMPLATE_ITEMS} items`, line);
  return { ...template, placeholders };
}

function templateFile(file: SourceFile, checklist: ChecklistPolicy): TemplateFile {
  const key = JSON.stringify([file.blob, checklist.heading, checklist["filled-by"], checklist.placeholders]);
  const template = extracted.get(key) ?? templateIn(file, checklist);
  extracted.set(key, template);
  return { path: file.path, commit: file.commit, template };
}

/** The template at the target branch's tip. */
export async function readTemplate(context: PullContext, checklist: ChecklistPolicy): Promise<TemplateFile> {
  return templateFile(await readRulesFile(context, checklist.template, "template"), checklist);
}

/** Its revisions in every place where it has been, newest first. */
export async function templateHistory(context: PullContext, checklist: ChecklistPolicy): Promise<Revision[]> {
  const histories = await Promise.all(
    checklist.template.map((path) => context.evidence.history(context.rules.commit, path)),
  );
  const all = histories.flat();
  const isInOnePlace = histories.filter(({ length }) => length > 0).length < 2;
  return isInOnePlace
    ? all
    : all.sort((one, other) => Date.parse(other.committedAt) - Date.parse(one.committedAt));
}

/** An earlier template; null if that revision removed it or left it unusable. */
export async function readRevision(
  context: PullContext,
  checklist: ChecklistPolicy,
  { commit }: Revision,
): Promise<TemplateFile | null> {
  try {
    const file = await snapshotAt(context.evidence, commit).readFirst(checklist.template);
    return file && templateFile(file, checklist);
  } catch (error) {
    if (isUnreadable(error)) return null;
    throw error;
  }
}

export function dayOf({ committedAt }: Revision): string {
  return new Date(committedAt).toISOString().slice(0, 10);
}
