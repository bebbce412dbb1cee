import { EvidenceError } from "../evidence-error.ts";
import { code } from "../phrases.ts";
import { countedSearch, TooMuchWork } from "./counted.ts";
import { type LinearSearch, linearSearch } from "./linear.ts";
import { openingOf, parseRegex, type RegexNode, type RegexTree, type Spans } from "./syntax.ts";

/** A few milliseconds of JavaScript's own engine. */
const MAX_NATIVE_STEPS = 5_000_000;

/** At worst: in how many ways a part can match from one place, and the steps that trying them all takes. */
interface Cost {
  ways: number;
  steps: number;
}

function costOf(node: RegexNode, length: number): Cost {
  switch (node.type) {
    case "character":
    case "position":
      return { ways: 1, steps: 1 };
    case "reference":
      return { ways: 1, steps: length + 1 };
    case "group":
      return costOf(node.body, length);
    case "look":
      return { ways: 1, steps: costOf(node.body, length).steps };
    case "repeat": {
      const body = costOf(node.body, length);
      const optional = Math.min(node.max - node.min, length);
      const rounds = node.min + optional;
      if (body.ways === 1) return { ways: optional + 1, steps: (rounds + 1) * body.steps };
      const ways = 2 * body.ways ** rounds;
      return { ways, steps: ways * body.steps };
    }
    default: {
      const isChoice = node.type === "choice";
      const total = { ways: isChoice ? 0 : 1, steps: 1 };
      for (const { ways, steps } of node.items.map((item) => costOf(item, length))) {
        total.steps += isChoice ? steps : total.ways * steps;
        total.ways = isChoice ? total.ways + ways : total.ways * ways;
      }
      return total;
    }
  }
}

function startsAtStart(node: RegexNode | undefined): boolean {
  if (node?.type === "choice") return node.items.every(startsAtStart);
  if (node?.type === "sequence") return startsAtStart(node.items[0]);
  return node?.type === "position" && node.source === "^" && !node.flags.includes("m");
}

/**
 * A `RegExp` that no text can keep busy for long. JavaScript's own engine runs where its worst case is small for the
 * text, and RE2 where it is not. What RE2 lacks is matched with a limit on the steps. At that limit it
 * throws an `EvidenceError`, since "no match" would be a guess.
 */
export class BoundedRegExp extends RegExp {
  #tree: RegexTree | undefined;
  /** JavaScript's engine is fast on any text up to this length. */
  #fastUpTo = -1;
  #opening: RegExp | undefined;
  #linear: LinearSearch | null | undefined;
  #counted: ReturnType<typeof countedSearch> | undefined;

  override exec(input: string): RegExpExecArray | null {
    const text = String(input);
    if (text.length <= this.#fastUpTo) return super.exec(text);
    this.#tree ??= parseRegex(this.source, this.flags);
    if (this.#isFast(this.#tree, text)) return super.exec(text);

    const continues = this.global || this.sticky;
    const from = continues ? this.lastIndex : 0;
    const spans = from > text.length ? null : this.#search(this.#tree, text, from);
    if (continues) this.lastIndex = spans?.[1] ?? 0;
    return spans && resultOf(this.#tree, text, spans);
  }

  #isFast(tree: RegexTree, text: string): boolean {
    const { length } = text;
    const affordable = Math.floor(MAX_NATIVE_STEPS / costOf(tree.root, length).steps);
    if (affordable >= (this.sticky || startsAtStart(tree.root) ? 1 : length + 1)) {
      this.#fastUpTo = length;
      return true;
    }
    // Most texts have few places where a match can start.
    this.#opening ??= openingOf(tree);
    this.#opening.lastIndex = 0;
    for (let starts = 0; starts <= (affordable || 0); starts++) {
      const found = this.#opening.exec(text);
      if (!found) return true;
      this.#opening.lastIndex = found.index + 1;
    }
    return false;
  }

  #search(tree: RegexTree, text: string, from: number): Spans | null {
    if (this.#linear === undefined) this.#linear = this.sticky ? null : linearSearch(tree);
    const spans = this.#linear?.(text, from);
    if (spans !== undefined) return spans;
    try {
      this.#counted ??= countedSearch(tree);
      return this.#counted(text, from, this.sticky || startsAtStart(tree.root) ? from : text.length);
    } catch (error) {
      if (!(error instanceof TooMuchWork)) throw error;
      const what = `The policy's pattern ${code(this.source, 80)} takes too long on a text of ${text.length} characters.`;
      throw new EvidenceError("unreadable", `${what} A maintainer must make the pattern simpler.`);
    }
  }
}

function resultOf({ groupCount, names }: RegexTree, text: string, spans: Spans): RegExpExecArray {
  const parts = Array.from({ length: groupCount + 1 }, (_, group) => {
    const [start = -1, end] = spans.slice(2 * group);
    return start < 0 ? undefined : text.slice(start, end);
  });
  const groups =
    names.size > 0 ? Object.fromEntries([...names].map(([name, group]) => [name, parts[group]])) : undefined;
  return Object.assign(parts, { index: spans[0], input: text, groups }) as RegExpExecArray;
}

/** The source of a pattern that matches just this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
