import type { Post } from "../../core/evidence/facts.ts";
import { code } from "../../text/phrases.ts";
import { boxInSource } from "../checklist/box.ts";
import type { Checklist } from "../checklist/checklist.ts";
import { MarkdownLimitError } from "../checklist/markdown.ts";
import type { Answer } from "../checklist/match-checklist.ts";
import { hasOpener, mentions, startsALine } from "../checklist/opener.ts";
import { matchPost, parsePost } from "../reading/parse-post.ts";
import { currentVersion, type RequiredChecklist } from "../required-checklists.ts";

/**
 * A sign-off; or nothing of the kind; or a copy with no tick; or a near miss, with a clause that says why it is
 * none. `isCopy` says that its boxes are the person's own, and not quoted.
 */
export type Recognition = "signoff" | "unrelated" | "blank" | { nearMiss: string; isCopy: boolean };

/** How many of a template's items mark a post as a copy of it. */
function itemsToRecognize(required: RequiredChecklist): number {
  return Math.min(2, Math.ceil((currentVersion(required)?.items.length ?? 1) / 2));
}

/** A quick test, with no parsing, that every sign-off and near miss passes. */
export function mayBeSignoff({ body, declaredSignoff }: Post, required: RequiredChecklist): boolean {
  const { opener } = required.checklist;
  if (declaredSignoff || (opener !== undefined && mentions(body, opener))) return true;
  return body.split(/[\r\n]+/).filter(boxInSource).length >= itemsToRecognize(required);
}

/** The items of a checklist that a post has in any shape. */
function found(filled: Checklist, required: RequiredChecklist): Answer[] {
  const template = currentVersion(required)?.template;
  return template ? matchPost(template, filled).answers.filter(({ state }) => state !== "missing") : [];
}

/** Checklists may share items. A post is not for this one if another that it fills better has all that it shares. */
function belongsToAnother(
  filled: Checklist,
  required: RequiredChecklist,
  all: readonly RequiredChecklist[],
): boolean {
  const share = (each: RequiredChecklist): number =>
    found(filled, each).length / (currentVersion(each)?.items.length ?? 1);
  return all.some((other) => {
    const lines = new Set(found(filled, other).map(({ line }) => line));
    return share(other) > share(required) && found(filled, required).every(({ line }) => lines.has(line));
  });
}

function recognizeParsed(post: Post, filled: Checklist, required: RequiredChecklist): Recognition {
  const { opener } = required.checklist;
  const answers = found(filled, required);
  const unquoted = answers.filter(({ state }) => state !== "quote");
  const isCopy = unquoted.length >= itemsToRecognize(required);
  const hasTick = [...filled.items, ...filled.ignored].some(({ ticked }) => ticked);
  // A description starts out as the blank template, and people paste that to show what is wanted.
  if (!hasTick && post.kind === "description") return "unrelated";
  if (opener !== undefined && hasOpener(filled, opener)) {
    // A remark may name the phrase beside a list of its own, as our verdicts do.
    if (isCopy || (filled.items.length > 0 && startsALine(post.body, opener))) return "signoff";
  }
  if (!hasTick) return isCopy && filled.items.length > 0 ? "blank" : "unrelated";
  if (answers.length < itemsToRecognize(required)) return "unrelated";
  if (!isCopy)
    return { nearMiss: "its boxes are inside a quote. To sign, post them without the `>` marks", isCopy };
  // One that is wholly in a fence is judged, so that its signer learns why it counts for nothing.
  if (opener === undefined || (filled.items.length === 0 && mentions(post.body, opener))) return "signoff";
  return { nearMiss: `it lacks the opening phrase ${code(opener)}. Add that as its first line`, isCopy };
}

/** Whether a post that passed `mayBeSignoff` fills in `required`, one of `all` the checklists that the change needs. */
export function recognize(
  post: Post,
  required: RequiredChecklist,
  all: readonly RequiredChecklist[],
): Recognition {
  const filled = parsePost(post.body);
  if (filled instanceof MarkdownLimitError) {
    const { opener = "" } = required.checklist;
    return post.declaredSignoff || mentions(post.body, opener) ? "signoff" : "unrelated";
  }
  if (belongsToAnother(filled, required, all)) return "unrelated";
  return post.declaredSignoff ? "signoff" : recognizeParsed(post, filled, required);
}
