import type { PullContext } from "../../core/check.ts";
import { isAuthorsChecklist } from "../../core/checklist-schema.ts";
import type { SignoffSearch } from "../../core/signoff.ts";
import { dayOf, templateHistory } from "../read-template.ts";
import { neededChecklists, requiredChecklists } from "../required-checklists.ts";
import { searchChecklist } from "./search-checklist.ts";

/** The posts that count as sign-offs, for each checklist that the change needs. */
export async function findSignoffs(context: PullContext): Promise<SignoffSearch> {
  const [first] = neededChecklists(context);
  const [posts, forms, history] = await Promise.all([
    context.evidence.posts(),
    requiredChecklists(context),
    // Here it only dates the template, so a failure to read it holds nothing up.
    first ? templateHistory(context, first[1]).catch(() => []) : [],
  ]);
  const all = forms.filter(({ checklist }) => !isAuthorsChecklist(checklist));
  const found = await Promise.all(
    forms.map((required) => searchChecklist({ context, required, all, posts })),
  );
  const signoffs = found.flatMap((each) => each.signoffs);
  const signedAt = Date.parse(signoffs[0]?.post.createdAt ?? context.now);
  const inForce = history.find(({ committedAt }) => Date.parse(committedAt) <= signedAt) ?? history.at(-1);
  return {
    signoffs,
    objections: found.flatMap(({ objections }) => objections),
    unknowns: found.flatMap(({ unknowns }) => unknowns),
    hints: found.flatMap(({ hints }) => hints),
    templateDate: inForce ? dayOf(inForce) : null,
  };
}
