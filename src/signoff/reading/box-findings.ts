import { isAuthorsChecklist } from "../../core/checklist-schema.ts";
import type { Finding } from "../../core/outcome.ts";
import type { FilledBox } from "../../core/signoff.ts";
import { code, codeList, listed } from "../../text/phrases.ts";
import type { Answer } from "../checklist/match-checklist.ts";
import { boxRulesOf, choiceOf, outermost, type TemplateCopy, tickerOf } from "./read-boxes.ts";

const QUOTED_LENGTH = 110;

type Absence = Exclude<Answer["state"], "ticked" | "unticked" | "struck" | "reversed">;

const ABSENCES: Record<Absence, { fault: string; fix: string }> = {
  missing: { fault: "missing", fix: "Paste this in, and tick what you have verified." },
  "no-box": {
    fault: "pasted without a box to tick",
    fix: "Copy the template's Markdown, not the rendered page, so that each item starts with `- [x]`.",
  },
  quote: { fault: "inside a quote, where boxes count for nothing", fix: "Remove the `>` marks." },
  code: {
    fault: "inside a code block, where boxes count for nothing",
    fix: "Remove the code fence, or the indent of four spaces.",
  },
  comment: {
    fault: "inside an HTML comment, where boxes count for nothing",
    fix: "Remove `<!--` and `-->`.",
  },
  html: {
    fault: "inside an HTML block, where boxes count for nothing",
    fix: "Remove the tag before it, or put a blank line after that tag.",
  },
};

/** "Item 3 (`text`) is", or "Items 3 (`text`) and 4 (`text`) are". */
export function nameItems(boxes: readonly Pick<FilledBox, "number" | "text">[], total?: number): string {
  if (boxes.length > 1 && boxes.length === total) return `All ${total} items are`;
  const names = listed(boxes.map(({ number, text }) => `${number} (${code(text, QUOTED_LENGTH)})`));
  return boxes.length === 1 ? `Item ${names} is` : `Items ${names} are`;
}

/** The boxes that must be there, and are left out or stand where a box counts for nothing. */
export function absentBoxes(copy: TemplateCopy, boxes: readonly FilledBox[]): FilledBox[] {
  const rules = boxRulesOf(copy);
  return boxes.filter(({ state }, index) => state === "missing" && rules[index]?.expected);
}

export function pasteOf(boxes: readonly FilledBox[]): string {
  return boxes.map(({ source }) => source).join("\n");
}

/** One finding for each way in which boxes are absent. `why` is a sentence that says why some are missing. */
export function absenceFindings(copy: TemplateCopy, boxes: readonly FilledBox[], why = ""): Finding[] {
  const absent = absentBoxes(copy, boxes);
  return Object.entries(ABSENCES).flatMap(([state, { fault, fix }]): Finding[] => {
    const alike = absent.filter(({ number }) => copy.match.answers[number - 1]?.state === state);
    if (alike.length === 0) return [];
    const message = `${nameItems(alike, boxes.length)} ${fault}.`;
    const details = state === "missing" && { message: `${message} ${why}`.trim(), paste: pasteOf(alike) };
    return [{ level: "fail", message, fix, ...alike[0]?.place, ...details }];
  });
}

function choiceFindings(copy: TemplateCopy, boxes: readonly FilledBox[]): Finding[] {
  const rules = boxRulesOf(copy);
  return copy.version.sections.flatMap((section): Finding[] => {
    const choice = choiceOf(section);
    const options = outermost(copy.version, section).flatMap(
      (index) => (rules[index]?.applies && boxes[index]) || [],
    );
    // A description may hold a blank copy of the template beside the filled one.
    const isClaimed = (index: number): boolean =>
      isAuthorsChecklist(copy.checklist) &&
      !copy.discounted?.includes(index) &&
      !!copy.match.answers[index]?.hasTick;
    const ticked = options.filter(({ state, number }) => state === "ticked" || isClaimed(number - 1));
    if (!choice || options.length === 0 || (ticked.length >= choice.least && ticked.length <= choice.most))
      return [];
    const texts = (some: FilledBox[], joiner: string): string =>
      listed(
        some.map(({ number }) => code(copy.version.template.items[number - 1]?.text ?? "", 60)),
        { joiner },
      );
    const found = ticked.length === 0 ? "none is" : `${ticked.length} are: ${texts(ticked, "and")}`;
    const isReviewers = options.every(({ number }) => tickerOf(copy.version, number - 1) === "reviewer");
    return [
      {
        level: isReviewers && ticked.length === 0 ? "awaited" : "fail",
        message: `In ${code(section.title, 80)}, ${choice.words} box must be ticked, and ${found}.`,
        fix: ticked.length === 0 ? `Tick ${texts(options, "or")}.` : "Leave only one of them ticked.",
        ...options[0]?.place,
        ...(options.every(({ state }) => state === "missing") && { paste: pasteOf(options) }),
      },
    ];
  });
}

/** What is wrong with the ticks themselves: in a choice, beside a placeholder, or on a shortened item. */
export function tickFindings(copy: TemplateCopy, boxes: readonly FilledBox[]): Finding[] {
  const ofItems = boxes.flatMap((box, index): Finding[] => {
    const { unfilled, dropped = [] } = copy.match.answers[index] ?? {};
    if (box.state !== "ticked") return [];
    if (unfilled !== undefined) {
      const message = `${nameItems([box])} ticked, but its placeholder ${code(unfilled)} is not filled in.`;
      return [{ level: "fail", message, fix: "Fill it in, or untick the box.", ...box.place }];
    }
    if (dropped.length === 0 || (isAuthorsChecklist(copy.checklist) && !box.required)) return [];
    const message = `${nameItems([box])} ticked without a part of its claim: ${codeList(dropped)}.`;
    return [{ level: "warn", message, fix: "Restore these words if they hold too.", ...box.place }];
  });
  return [...choiceFindings(copy, boxes), ...ofItems];
}
