import { boxInSource } from "../checklist/box.ts";
import type { Checklist } from "../checklist/checklist.ts";
import { MarkdownLimitError } from "../checklist/markdown.ts";
import { type Answer, hasBox } from "../checklist/match-checklist.ts";
import { containsPhrase, phraseKey } from "../checklist/words.ts";
import type { Post } from "../evidence/facts.ts";
import { code } from "../text/phrases.ts";
import { currentEdition, type Form } from "./form.ts";
import { matchPost, parsePost } from "./parse-post.ts";

/** Without an opener to go by, a post must have this share of a template's items. */
const RECOGNIZABLE_SHARE = 0.5;

/** A sign-off; or nothing of the kind; or a near miss, with a clause that says why it is none. */
export type Recognition = "signoff" | "unrelated" | { nearMiss: string };

/** A quick test, with no parsing, that every sign-off and near miss passes. */
export function mayBeSignoff({ body, declaredSignoff }: Post, form: Form): boolean {
  if (declaredSignoff) return true;
  const lines = body.split(/[\r\n]+/);
  const items = currentEdition(form)?.items.length ?? 1;
  if (lines.filter(boxInSource).length >= items * RECOGNIZABLE_SHARE) return true;
  const { opener } = form.checklist;
  return opener !== undefined && lines.length > 1 && containsPhrase(body, opener);
}

export function hasOpener({ notes, items }: Checklist, opener: string): boolean {
  const spoken = notes.filter(({ kind }) => kind === "prose" || kind === "heading");
  return containsPhrase([...spoken, ...items].map(({ text }) => text).join(" "), opener);
}

function shareOf(answers: readonly Answer[], counts: (answer: Answer) => boolean): number {
  return answers.filter(counts).length / answers.length;
}

/** Checklists may share an opener and some items, so a post that holds little of one goes to the one it fits best. */
function fitsAnotherBetter(filled: Checklist, share: number, form: Form, forms: readonly Form[]): boolean {
  const key = phraseKey(form.checklist.opener ?? "");
  return forms.some((other) => {
    const template = phraseKey(other.checklist.opener ?? "") === key && currentEdition(other)?.template;
    return template && shareOf(matchPost(template, filled).answers, hasBox) > share;
  });
}

function isDeclaredFor(filled: Checklist | null, form: Form, forms: readonly Form[]): boolean {
  const share = (each: Form): number => {
    const template = currentEdition(each)?.template;
    return template && filled
      ? shareOf(matchPost(template, filled).answers, ({ state }) => state !== "missing")
      : 0;
  };
  const best = forms.reduce((one, other) => (share(other) > share(one) ? other : one));
  return form === best || share(form) > RECOGNIZABLE_SHARE;
}

/** Whether a post that passed `mayBeSignoff` fills in one of the checklists that the change needs. */
export function recognize(post: Post, form: Form, forms: readonly Form[]): Recognition {
  const filled = parsePost(post.body);
  const isRefused = filled instanceof MarkdownLimitError;
  if (post.declaredSignoff)
    return isDeclaredFor(isRefused ? null : filled, form, forms) ? "signoff" : "unrelated";
  const { opener } = form.checklist;
  const mentionsOpener = opener === undefined || containsPhrase(post.body, opener);
  if (isRefused) return mentionsOpener ? "signoff" : "unrelated";
  const opens = opener !== undefined && hasOpener(filled, opener);
  const template = currentEdition(form)?.template;
  if (!template) return opens && filled.items.length > 0 ? "signoff" : "unrelated";

  const { answers } = matchPost(template, filled);
  const hasTick = [...filled.items, ...filled.ignored].some(({ ticked }) => ticked);
  // A description starts out as the blank template, and people paste that to show what is wanted.
  if (!hasTick && (post.kind === "description" || (!opens && filled.items.length === 0))) return "unrelated";
  const present = shareOf(answers, ({ state }) => state !== "missing" && state !== "quote");
  const isMostlyThere =
    present > RECOGNIZABLE_SHARE ||
    (present === RECOGNIZABLE_SHARE && !fitsAnotherBetter(filled, present, form, forms));
  if (opens && (isMostlyThere || answers.some(hasBox)))
    return isMostlyThere || !fitsAnotherBetter(filled, present, form, forms) ? "signoff" : "unrelated";
  if (!hasTick) return "unrelated";
  if (isMostlyThere) {
    const isHidden = !answers.some(hasBox);
    return opener === undefined || (isHidden && mentionsOpener)
      ? "signoff"
      : { nearMiss: `it lacks the opening phrase ${code(opener)}. Add that as its first line` };
  }
  return shareOf(answers, ({ state }) => state === "quote") >= RECOGNIZABLE_SHARE
    ? { nearMiss: "its boxes are inside a quote. To sign, post them without the `>` marks" }
    : "unrelated";
}
