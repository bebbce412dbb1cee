import type { PullContext } from "../../core/check.ts";
import type { Post } from "../../core/evidence/facts.ts";
import type { Finding } from "../../core/outcome.ts";
import type { FilledBox, Signoff } from "../../core/signoff.ts";
import { code } from "../../text/phrases.ts";
import { type Checklist, isSpoken } from "../checklist/checklist.ts";
import { MarkdownLimitError } from "../checklist/markdown.ts";
import { type ChecklistMatch, hasBox } from "../checklist/match-checklist.ts";
import { hasOpener, reversesOpener } from "../checklist/opener.ts";
import { containsPhrase } from "../checklist/words.ts";
import { currentVersion, type RequiredChecklist, type TemplateVersion } from "../required-checklists.ts";
import { readDescription } from "./description.ts";
import { parsePost } from "./parse-post.ts";
import { compareWithTemplate } from "./template-findings.ts";

/** A longer box that the template lacks is taken for an item of another version, not for the signer's words. */
const MAX_OWN_BOX_LENGTH = 200;

type Contents = Pick<Signoff, "links" | "words" | "answers">;

function contentsOf({ items }: TemplateVersion, { answers, notes, extra }: ChecklistMatch): Contents {
  const ids = (index: number): string[] => [...(items[index]?.entries.keys() ?? [])];
  const ownBoxes = extra.filter(({ text }) => text.length <= MAX_OWN_BOX_LENGTH);
  const allNotes = [...extra.flatMap((item) => item.notes), ...notes];
  const loose = [...ownBoxes, ...allNotes];
  const said = [...ownBoxes, ...allNotes.filter(isSpoken)].map(({ text }) => text);
  return {
    links: [
      ...answers.flatMap(({ links }, index) => links.map((url) => ({ url, item: ids(index)[0] ?? null }))),
      ...loose.flatMap(({ links }) => links.map((url) => ({ url, item: null }))),
    ],
    words: [...answers.map(({ words }) => words), ...said].filter(Boolean).join("\n"),
    answers: Object.fromEntries(
      answers.flatMap((answer, index) =>
        hasBox(answer)
          ? ids(index).map((id) => [id, { ticked: answer.state === "ticked", words: answer.words }])
          : [],
      ),
    ),
  };
}

/** With no template to tell its words from the signer's, all count, so that the other checks can still report. */
function rawContents({ checklist }: RequiredChecklist, { items, notes }: Checklist): Contents {
  const idOf = (text: string): string | null =>
    Object.entries(checklist.items).find(([, { match }]) =>
      match.some((each) => containsPhrase(text, each)),
    )?.[0] ?? null;
  const boxes = items.map((item) => ({ ...item, id: idOf(item.text) }));
  const loose = [...items.flatMap((item) => item.notes), ...notes].map((note) => ({ ...note, id: null }));
  return {
    links: [...boxes, ...loose].flatMap(({ links, id }) => links.map((url) => ({ url, item: id }))),
    words: [...boxes, ...loose].map(({ text }) => text).join("\n"),
    answers: Object.fromEntries(
      boxes.flatMap(({ id, ticked, text }) => (id ? [[id, { ticked, words: text }]] : [])),
    ),
  };
}

function refusal({ message, line }: MarkdownLimitError): Finding {
  return {
    level: "unreadable",
    message: `The sign-off cannot be read: by its line ${line}, ${message}.`,
    fix: "Shorten the notes, or move them to another comment.",
  };
}

function openerFindings(
  { checklist: { opener } }: RequiredChecklist,
  { template }: TemplateVersion,
  filled: Checklist,
): Finding[] {
  if (reversesOpener(template, filled)) {
    const message = "The line that leads into the items is reworded to say something else.";
    return [{ level: "fail", message, fix: "Restore this wording.", paste: template.opener?.text }];
  }
  // Only a sign-off that was handed in can lack its opener.
  if (opener === undefined || filled.items.length === 0 || hasOpener(filled, opener)) return [];
  const message = `The sign-off lacks the opening phrase ${code(opener)}, without which it is not recognized on GitHub.`;
  return [{ level: "warn", message }];
}

/** A tick on an optional item, such as "I have explained why below", attests nothing by itself. */
function hasTick({ items }: TemplateVersion, boxes: readonly FilledBox[]): boolean {
  const claims = boxes.filter(
    (_, index) => ![...(items[index]?.entries.values() ?? [])].some(({ optional }) => optional),
  );
  return (claims.length > 0 ? claims : boxes).some(({ state }) => state === "ticked");
}

const NO_TICK: Finding = {
  level: "fail",
  message: "The sign-off ticks no item, so it attests nothing.",
  fix: "Tick what you have verified.",
};

/** Whether it is a whole copy of its template, with a tick. Its empty boxes are judged later, whoever else signs. */
export function isComplete({ templateFindings }: Signoff): boolean {
  return templateFindings.every(({ level }) => level === "warn");
}

/** Whether it has an item that the engine may find declined. */
export function mayDecline({ boxes }: Signoff): boolean {
  return boxes.some(
    ({ required, state, saysNotApplicable, unticked }) =>
      required && state !== "ticked" && state !== "missing" && (!saysNotApplicable || unticked === "fail"),
  );
}

function blankSignoff({ id }: RequiredChecklist, post: Post, signer: string): Signoff {
  const contents = { links: [], words: "", answers: {}, boxes: [] };
  return {
    post,
    signer,
    checklist: id,
    ...contents,
    signedAs: null,
    templateFindings: [],
    ticksNothing: false,
  };
}

/** An approval of an author's checklist. It stands behind the description, so that is where checks find links. */
export async function readApproval(
  context: PullContext,
  required: RequiredChecklist,
  review: Post,
  signer: string,
): Promise<Signoff> {
  // The `template` check reports a description that cannot be read.
  const description = (await readDescription(context).catch(() => [])).find(({ id }) => id === required.id);
  return {
    ...blankSignoff(required, review, signer),
    ...(description && contentsOf(description.version, description.match)),
  };
}

/** Reads a post that is known to be a sign-off, and compares it with its template. */
export async function readSignoff(
  context: PullContext,
  required: RequiredChecklist,
  post: Post,
  signer: string,
): Promise<Signoff> {
  const blank = blankSignoff(required, post, signer);
  const filled = parsePost(post.body);
  if (filled instanceof MarkdownLimitError) return { ...blank, templateFindings: [refusal(filled)] };
  const name = filled.signature?.name || null;
  const current = currentVersion(required);
  if (!current) return { ...blank, ...rawContents(required, filled), signedAs: name };

  const comparison = { context, checklist: required.checklist, filled };
  const { findings, version, match, boxes } = await compareWithTemplate(comparison, current, post.createdAt);
  const ticksNothing = !hasTick(version, boxes);
  // Where every box is missing, that says it all.
  const noTick = ticksNothing && match.answers.some(hasBox) ? [NO_TICK] : [];
  return {
    ...blank,
    ...contentsOf(version, match),
    signedAs: name === version.template.signature?.name ? null : name,
    templateFindings: [...findings, ...noTick, ...openerFindings(required, version, filled)],
    boxes,
    ticksNothing,
  };
}
