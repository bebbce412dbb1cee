import { oncePerEvaluation, type PullContext } from "../../core/check.ts";
import { isAuthorsChecklist } from "../../core/checklist-schema.ts";
import type { Finding } from "../../core/outcome.ts";
import type { FilledBox } from "../../core/signoff.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code, listed } from "../../text/phrases.ts";
import type { Checklist } from "../checklist/checklist.ts";
import { MarkdownLimitError } from "../checklist/markdown.ts";
import { hasBox } from "../checklist/match-checklist.ts";
import { hasPlaceholder } from "../checklist/placeholders.ts";
import { phraseKey } from "../checklist/words.ts";
import { currentVersion, requiredChecklists } from "../required-checklists.ts";
import { absenceFindings, nameItems, tickFindings } from "./box-findings.ts";
import { matchPost, parsePost } from "./parse-post.ts";
import { readBoxes, type TemplateCopy, tickerOf } from "./read-boxes.ts";
import { type Tick, ticksIn } from "./who-ticked.ts";

/** The description, read as one of the author's checklists. */
export interface FilledDescription extends TemplateCopy {
  /** The policy's id of the checklist. */
  id: string;
  /** Every ticked box, whether or not the tick is from the right person. */
  ticks: Tick[];
  boxes: FilledBox[];
  findings: Finding[];
}

type Candidate = TemplateCopy & { id: string };

function tickedLines({ match }: Candidate): (number | null)[] {
  return match.answers.filter(({ state }) => state === "ticked").map(({ line }) => line);
}

/** How much of a template the description has, less a little for what it lacks. */
function likeness({ version: { template }, match }: Candidate, filled: Checklist): number {
  const typed = new Set(filled.notes.map(({ text }) => phraseKey(text)));
  const parts = [
    ...match.answers.map(hasBox),
    ...template.notes.map(({ text }) => typed.has(phraseKey(text))),
  ];
  const found = parts.filter(Boolean).length;
  return found === 0 ? 0 : found + found / parts.length;
}

/** The templates of a folder are alternatives. Checklists that are parts of one file all apply. */
function thoseThatApply(candidates: readonly Candidate[], filled: Checklist): Candidate[] {
  const [best] = candidates.toSorted((one, other) => likeness(other, filled) - likeness(one, filled));
  const chosen = candidates.filter(({ version }) => version.path === best?.version.path);
  for (const candidate of candidates) {
    const known = chosen.flatMap(tickedLines);
    if (tickedLines(candidate).some((line) => !known.includes(line))) chosen.push(candidate);
  }
  return chosen;
}

function wrongTickFinding(
  { number, text, by, doubt }: Tick,
  { version }: TemplateCopy,
  box: FilledBox,
): Finding {
  const whose = tickerOf(version, number - 1) === "author" ? "the author" : "a reviewer who may sign";
  const found = by === null ? "it is not known who ticked it" : `${code(by)} ticked it`;
  return {
    level: doubt?.kind === "awaited" && box.required ? "awaited" : "warn",
    message:
      `${nameItems([{ number, text }])} for ${whose} to tick, but ${found}. ${doubt?.message ?? ""}`.trim(),
    fix: `Ask ${whose} to untick the box, and to tick it again.`,
    ...box.place,
  };
}

/** A claim in other words escapes its check, so a person is told. */
function rewordingFindings({ version, match }: TemplateCopy): Finding[] {
  const unverified = version.items.flatMap(({ text, checks }, index) => {
    const state = match.answers[index]?.state;
    return checks.length > 0 ? [{ number: index + 1, text, state }] : [];
  });
  const unknown = match.extra.filter(({ ticked }) => ticked).map(({ text }) => code(text, 80));
  const missing = unverified.filter(({ state }) => state === "missing");
  const reversed = unverified.filter(({ state }) => state === "reversed");
  const messages = [
    unknown.length > 0 &&
      missing.length > 0 &&
      `The template does not have ${listed(unknown)}, so no check verifies that. ${nameItems(missing)} missing.`,
    reversed.length > 0 &&
      `${nameItems(reversed)} ticked but reworded to say something else, and so not verified.`,
  ];
  const fix = "To claim an item, keep the template's wording.";
  return messages.flatMap((message): Finding[] => (message ? [{ level: "warn", message, fix }] : []));
}

/** "Fixes #xxx" in place of "Closes #xxx" is no copy of the item, but its placeholder is unfilled all the same. */
function strayPlaceholderFindings({ version: { template }, match }: TemplateCopy): Finding[] {
  const missing = template.items.filter((_, index) => match.answers[index]?.state === "missing");
  const lacking = (template.placeholders ?? []).filter((each) =>
    missing.some((item) => hasPlaceholder(item, each)),
  );
  return match.extra.flatMap((box): Finding[] => {
    const unfilled = box.ticked && lacking.find((each) => hasPlaceholder(box, each));
    if (!unfilled || box.spans.some(({ struck }) => struck)) return [];
    const message = `${code(box.text, 80)} is ticked, but its placeholder ${code(unfilled)} is not filled in.`;
    return [{ level: "fail", message, fix: "Fill it in, or untick the box." }];
  });
}

async function judgeCopy(candidate: Candidate, isOnlyOne: boolean): Promise<FilledDescription> {
  const { version } = candidate;
  const ticks = await ticksIn(candidate);
  const wrong = ticks.filter(({ counts }) => !counts);
  const copy = { ...candidate, discounted: wrong.map(({ number }) => number - 1) };
  const read = readBoxes(copy);
  // What the author writes can neither excuse nor decline a reviewer's box.
  const awaited = read.filter(
    ({ required, state }, index) =>
      required && state !== "ticked" && state !== "missing" && tickerOf(version, index) === "reviewer",
  );
  const findings = [
    ...absenceFindings(copy, read),
    ...tickFindings(copy, read),
    ...strayPlaceholderFindings(copy),
    ...wrong.flatMap((tick) =>
      read.slice(tick.number - 1, tick.number).map((box) => wrongTickFinding(tick, copy, box)),
    ),
    ...(isOnlyOne ? rewordingFindings(copy) : []),
  ];
  if (awaited.length > 0)
    findings.push({
      level: "awaited",
      message: `${nameItems(awaited)} waiting for a reviewer's tick.`,
      ...awaited[0]?.place,
    });
  const boxes = read.map((box): FilledBox => {
    if (box.state === "ticked")
      return { ...box, tickedBy: ticks.find(({ number }) => number === box.number)?.by ?? null };
    return box.required && !awaited.includes(box) ? box : { ...box, required: false, words: "" };
  });
  return { ...copy, ticks, boxes, findings };
}

/** The author's checklists that apply, as the description fills them in. None if the policy has no such checklist. */
export const readDescription = oncePerEvaluation(
  async (context: PullContext): Promise<FilledDescription[]> => {
    const needed = (await requiredChecklists(context)).filter(({ checklist }) =>
      isAuthorsChecklist(checklist),
    );
    if (needed.length === 0) return [];
    if (context.pull.notGiven?.includes("body"))
      throw new EvidenceError("awaited", "A clone holds no description. Give it with `--description FILE`.");
    const filled = parsePost(context.pull.body);
    if (filled instanceof MarkdownLimitError)
      throw new EvidenceError(
        "unreadable",
        `The description cannot be read: by its line ${filled.line}, ${filled.message}.`,
      );
    const candidates = needed.flatMap((required) => {
      const version = currentVersion(required);
      return version ? { ...required, context, version, match: matchPost(version.template, filled) } : [];
    });
    const chosen = thoseThatApply(candidates, filled);
    return Promise.all(chosen.map((candidate) => judgeCopy(candidate, chosen.length === 1)));
  },
);
