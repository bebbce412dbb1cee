import { type PullContext, touches } from "../../core/check.ts";
import type { ChecklistPolicy } from "../../core/checklist-schema.ts";
import type { Checklist } from "../checklist/checklist.ts";
import type { AnswerState } from "../checklist/match-checklist.ts";
import { explainedItems } from "../checklist/reasons.ts";
import type { TemplateVersion } from "../required-checklists.ts";
import type { OutlinedItem } from "../template-outline.ts";
import { matchPost } from "./parse-post.ts";

/** An item that a sign-off does not attest as it must. */
export interface Shortfall {
  index: number;
  state: Exclude<AnswerState, "ticked">;
}

function isOptional({ entries }: OutlinedItem): boolean {
  return [...entries.values()].some(({ optional }) => optional);
}

function applies(context: PullContext, edition: TemplateVersion, index: number | null | undefined): boolean {
  const item = edition.items[index ?? -1];
  return (
    item === undefined ||
    ([...item.entries.values()].every(({ paths }) => touches(context, paths)) &&
      applies(context, edition, edition.template.items[index ?? -1]?.parent))
  );
}

export function shortfalls(
  context: PullContext,
  checklist: ChecklistPolicy,
  edition: TemplateVersion,
  filled: Checklist,
): Shortfall[] {
  const match = matchPost(edition.template, filled);
  const open = edition.items.flatMap((item, index): Shortfall[] => {
    const state = match.answers[index]?.state ?? "missing";
    const mayStayEmpty = isOptional(item) && (state === "unticked" || state === "struck");
    return state === "ticked" || mayStayEmpty || !applies(context, edition, index) ? [] : [{ index, state }];
  });
  const isExcusable = ({ state }: Shortfall): boolean => state === "unticked" || state === "struck";
  if (checklist.unticked === "fail" || !open.some(isExcusable)) return open;

  const names = edition.items.map((item) => ({
    topics: [...item.entries.values()].flatMap(({ topics }) => topics),
    checkNumbers: item.checks.flatMap(({ number }) => number ?? []),
    optional: isOptional(item),
  }));
  const explained = explainedItems(edition.template, match, names);
  return open.filter((shortfall) => !isExcusable(shortfall) || !explained.has(shortfall.index));
}
