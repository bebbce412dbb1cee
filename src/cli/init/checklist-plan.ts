// Guesses what a policy should say of each box of a pull request template.
import { checklistSchema } from "../../core/checklist-schema.ts";
import type { Item, Label } from "../../signoff/checklist/checklist.ts";
import { labelsOf } from "../../signoff/checklist/labels.ts";
import type { Template } from "../../signoff/checklist/template.ts";
import { type Outline, outlineTemplate } from "../../signoff/template-outline.ts";
import { checkFor, filesNamedIn, type Repository } from "./claim-checks.ts";
import type { FoundChecklist } from "./find-checklist.ts";
import type { CheckGuess } from "./find-ci.ts";
import { type Choice, findChoices, findPlaceholders, findReviewersLabel, YES } from "./template-shape.ts";
import { asksToTickAll, type Claim, claimsIn, claimsOfKind, conditionAbove } from "./wording.ts";

/** A line of the table that says what will be verified. */
export interface PlanRow {
  path: string;
  subject: string;
  verifiedBy: string;
  ifFalse: "blocks" | "warns" | "";
}

export type Fields = Record<string, unknown>;

export interface Entry {
  id: string;
  comment?: string;
  fields: Fields;
}

export interface PlannedCheck extends CheckGuess {
  id: string;
  verifies: string[];
}

const MATCH_WORDS = 8;
const RESERVED_IDS = ["all", "template", "freshness", "signers", "codeowner"];
const TICKS = { "exactly-one": "exactly one", "at-least-one": "at least one", "at-most-one": "at most one" };

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

export function freeId(text: string, fallback: string, taken: readonly string[]): string {
  const words = text.toLowerCase().match(/[a-z][a-z0-9]*/g) ?? [fallback];
  const base = words.slice(0, 4).join("-");
  let id = base;
  for (let count = 2; taken.includes(id); count++) id = `${base}-${count}`;
  return id;
}

/** The text's first words and then all of them, each without the emoji that it starts with. */
function phrasesFor(text: string): string[] {
  const whole = oneLine(text).replace(/^[^\p{L}\p{N}]+|[\s.,;:]+$/gu, "");
  return whole ? [whole.split(" ").slice(0, MATCH_WORDS).join(" "), whole] : [];
}

/** Ways to name what something stands below, shortest first. */
function undersFor(labels: Label[]): string[][] {
  const paths = labels.map((_, count) => labels.slice(-count - 1));
  return [0, 1].flatMap((length) =>
    paths.map((path) => path.flatMap(({ text }) => phrasesFor(text)[length] ?? [])),
  );
}

/** Plans one template. The checks are shared, since one check verifies the like items of every template. */
export class ChecklistPlan {
  readonly items: Entry[] = [];
  readonly sections: Entry[] = [];
  readonly rows: PlanRow[] = [];
  readonly placeholders: string[];
  readonly path: string;
  readonly #template: Template;
  readonly #choices: Choice[];

  constructor(
    { path, template }: FoundChecklist,
    repository: Repository,
    checks: PlannedCheck[],
    taken: string[],
  ) {
    this.path = path;
    this.placeholders = findPlaceholders(template);
    this.#template = { ...template, placeholders: this.placeholders };
    this.#choices = findChoices(template);
    for (const item of template.items) {
      const choice = this.#choices.find(({ items }) => items[0] === item);
      if (choice) this.#planChoice(choice);
      this.#planItem(item, repository, checks, taken);
    }
    this.#planReviewersSection();
  }

  /** Each name is tried with the matcher that verdicts use, so that none is written that picks another box. */
  #outline(fields: Fields): Outline {
    const checklist = checklistSchema.parse({ template: this.path, "filled-by": "author", ...fields });
    return outlineTemplate(this.#template, checklist, []);
  }

  #nameOf(item: Item): Fields | undefined {
    const index = this.#template.items.indexOf(item);
    const unders = [undefined, ...undersFor(labelsOf(this.#template, item))];
    return unders
      .flatMap((under) => phrasesFor(item.text).map((match) => ({ match, under })))
      .find((it) => {
        const { items, ambiguous } = this.#outline({ items: { it } });
        return items[index]?.entries.has("it") && ambiguous.length === 0;
      });
  }

  #claimsOf(item: Item, repository: Repository): { text: string; claims: Claim[] } {
    const choice = this.#choices.find(({ items }) => items.includes(item));
    if (choice?.kind === "kind-of-change") return { text: item.text, claims: claimsOfKind(item.text) };
    const labels = labelsOf(this.#template, item);
    // A Yes claims what its question asks, and a No claims nothing.
    const question = YES.test(item.text) ? (labels.at(-1)?.text ?? "") : "";
    const text = oneLine(choice?.kind === "yes-no" ? question : item.text);
    const claims = claimsIn(text, {
      asides: [...item.links, ...item.notes.flatMap((note) => [note.text, ...note.links])].join(" "),
      namesFile: filesNamedIn(text, repository).length > 0,
      isConventional: repository.conventional !== null,
    });
    const condition = labels.map((label) => conditionAbove(label.text)).find(Boolean);
    const doubt =
      (asksToTickAll(this.#template.source) && "the template asks to tick what does not apply") ||
      (condition && `the text above it says "${condition}"`) ||
      (item.parent !== null && "it is a detail of the item above it") ||
      null;
    return { text, claims: claims.map((claim) => ({ ...claim, doubt: claim.doubt ?? doubt })) };
  }

  #planItem(item: Item, repository: Repository, checks: PlannedCheck[], taken: string[]): void {
    const { text, claims } = this.#claimsOf(item, repository);
    const name = claims.length > 0 ? this.#nameOf(item) : undefined;
    const row = (verifiedBy: string, ifFalse: PlanRow["ifFalse"] = ""): number =>
      this.rows.push({ path: this.path, subject: text || item.text, verifiedBy, ifFalse });
    if (!name && !this.#choices.some(({ items }) => items.includes(item))) row("nothing");
    for (const { topic, doubt } of name ? claims : []) {
      const guess = checkFor(topic, text, item.code ?? [], repository);
      if (typeof guess === "string") {
        row(`nothing: ${guess}`);
        continue;
      }
      const check = shareCheck(checks, guess);
      // Ids count across checklists, so one that another template has for another check must not be used again.
      const others = taken.filter((id) => !check.verifies.includes(id));
      const id = freeId(check.id, "item", [...others, ...this.items.map((entry) => entry.id)]);
      taken.push(id);
      if (!check.verifies.includes(id)) check.verifies.push(id);
      const comment = doubt ? `a false tick only warns, since ${doubt}.` : undefined;
      this.items.push({ id, comment, fields: { ...name, conditional: doubt ? true : undefined } });
      row(check.id, doubt || check.advisory ? "warns" : "blocks");
    }
  }

  #underFor(labels: Label[], fits: (indexes: number[]) => boolean): string[] | undefined {
    return undersFor(labels).find(
      (under) =>
        under.length > 0 && fits(this.#outline({ sections: { it: { under } } }).sections[0]?.indexes ?? []),
    );
  }

  /** Names every option, for a list that has no label of its own. */
  #idsOf(options: Item[]): string[] | undefined {
    const names = options.map((item) => this.#nameOf(item));
    if (names.includes(undefined)) return undefined;
    return options.map((item, index) => {
      const id = freeId(
        `option ${item.text}`,
        "option",
        this.items.map((entry) => entry.id),
      );
      this.items.push({ id, fields: names[index] ?? {} });
      return id;
    });
  }

  #planChoice({ items: options, labels, tick, reason }: Choice): void {
    const { items } = this.#template;
    const under = this.#underFor(labels, (indexes) => {
      const outermost = indexes.filter((index) => !indexes.includes(items[index]?.parent ?? -1));
      return outermost.join() === options.map((item) => items.indexOf(item)).join();
    });
    const ids = under || tick === "any" ? undefined : this.#idsOf(options);
    const subject = labels.at(-1)?.text ?? options.map(({ text }) => text).join(" / ");
    const isRule = tick !== "any" && (under || ids);
    const verifiedBy = isRule ? `${TICKS[tick]} box is ticked` : "nothing: any boxes may be ticked";
    this.rows.push({ path: this.path, subject, verifiedBy, ifFalse: isRule ? "blocks" : "" });
    if (!under && !ids) return;
    const id = freeId(
      under?.at(-1) ?? "",
      "choice",
      this.sections.map((entry) => entry.id),
    );
    const advice = tick === "any" ? " To ask for a choice, write exactly-one or at-least-one." : "";
    this.sections.push({ id, comment: `${reason}.${advice}`, fields: { under, items: ids, tick } });
  }

  #planReviewersSection(): void {
    const label = findReviewersLabel(this.#template);
    const first = this.#template.items.findIndex(({ line }) => label && line > label.line);
    const under = label && this.#underFor([label], (indexes) => indexes[0] === first);
    if (!under) return;
    const id = freeId(
      "reviewer",
      "",
      this.sections.map((entry) => entry.id),
    );
    const comment = "these boxes are a reviewer's. To wait for them, add `tick: all`.";
    this.sections.push({ id, comment, fields: { under, "ticked-by": "reviewer" } });
  }
}

/** The planned check that does the same, or else a new one. */
export function shareCheck(checks: PlannedCheck[], guess: CheckGuess & { id: string }): PlannedCheck {
  const keyOf = (check: CheckGuess): string => JSON.stringify([check.uses, check.with]);
  const known = checks.find((check) => keyOf(check) === keyOf(guess));
  if (known) return known;
  const id = freeId(guess.id, "file", [...RESERVED_IDS, ...checks.map((check) => check.id)]);
  const check = { ...guess, id, verifies: [] };
  checks.push(check);
  return check;
}
