import type { PullContext } from "../../core/check.ts";
import type { SignoffSearch } from "../../core/signoff.ts";
import { dayOf, templateHistory } from "../read-template.ts";
import { neededChecklists, requiredChecklists } from "../required-checklists.ts";
import { searchForm } from "./search-form.ts";

/** The posts that count as sign-offs, for each checklist that the change needs. */
export async function findSignoffs(context: PullContext): Promise<SignoffSearch> {
  const [first] = neededChecklists(context);
  const [posts, forms, history] = await Promise.all([
    context.evidence.posts(),
    requiredChecklists(context),
    // Here it only dates the template, so a failure to read it holds nothing up.
    first ? templateHistory(context, first[1]).catch(() => []) : [],
  ]);
  const found = await Promise.all(forms.map((form) => searchForm({ context, form, forms, posts })));
  const signoffs = found.flatMap((each) => each.signoffs);
  const signedAt = Date.parse(signoffs[0]?.post.createdAt ?? context.now);
  const inForce = history.find(({ committedAt }) => Date.parse(committedAt) <= signedAt) ?? history.at(-1);
  return {
    signoffs,
    hints: [...new Set(found.flatMap(({ hints }) => hints))],
    objections: [],
    templateDate: inForce ? dayOf(inForce) : null,
  };
}
