import type { PullContext } from "../../core/check.ts";
import type { ItemReport, Signoff, SignoffSearch } from "../../core/signoff.ts";
import { MarkdownLimitError } from "../checklist/markdown.ts";
import { hasBox } from "../checklist/match-checklist.ts";
import { dayOf, templateHistory } from "../read-template.ts";
import { matchPost, parsePost } from "../reading/parse-post.ts";
import {
  currentVersion,
  neededChecklists,
  type RequiredChecklist,
  requiredChecklists,
} from "../required-checklists.ts";
import { searchForm } from "./search-form.ts";

function reportItems(form: RequiredChecklist, signoffs: readonly Signoff[]): ItemReport[] {
  const edition = currentVersion(form);
  if (!edition) return [];
  const matches = signoffs
    .filter(({ checklist }) => checklist === form.id)
    .map(({ post }) => parsePost(post.body))
    .flatMap((filled) => (filled instanceof MarkdownLimitError ? [] : [matchPost(edition.template, filled)]));
  return edition.items.map(({ text, checks }, index) => {
    const answers = matches.flatMap((match) => match.answers[index] ?? []).filter(hasBox);
    const ticked = answers.length > 0 ? answers.some(({ state }) => state === "ticked") : null;
    return { checklist: form.id, text, ticked, checks: checks.map(({ id }) => id) };
  });
}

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
    items: forms.flatMap((form) => reportItems(form, signoffs)),
    templateDate: inForce ? dayOf(inForce) : null,
  };
}
