/** One character or one position. JavaScript itself says what it matches, from this source and these flags. */
export interface Atom {
  type: "character" | "position";
  source: string;
  flags: string;
}

export type RegexNode =
  | Atom
  | { type: "sequence" | "choice"; items: RegexNode[] }
  | { type: "group"; index: number; body: RegexNode }
  /** `groups` are the numbers of those inside it. */
  | { type: "repeat"; min: number; max: number; lazy: boolean; body: RegexNode; groups: number[] }
  | { type: "look"; behind: boolean; negated: boolean; body: RegexNode }
  | { type: "reference"; group: number | string; flags: string };

export interface RegexTree {
  root: RegexNode;
  flags: string;
  groupCount: number;
  names: Map<string, number>;
}

const OPENING = /\((?:\?(?:(?<look><?[=!])|<(?<name>[^>]+)>|(?<on>[ims]*)(?:-(?<off>[ims]*))?:))?/y;
const POSITION = /[$^]|\\[bB]/y;
const REFERENCE = /\\(?:(?<number>[1-9]\d*)|k<(?<name>[^>]+)>)/y;
const CHARACTER =
  /\[(?:\\.|[^\]\\])*\]|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[a-zA-Z]|[0-3][0-7]{0,2}|[4-7][0-7]?|[^c])|./sy;
const QUANTIFIER = /(?:(?<sign>[*+?])|\{(?<min>\d+)(?<comma>,)?(?<max>\d*)\})(?<lazy>\?)?/y;

/** Parses a regular expression that JavaScript has accepted, without the `u` or `v` flag. */
export function parseRegex(source: string, allFlags: string): RegexTree {
  // The empty first choice matches at once, and the result lists the groups.
  const blank = new RegExp(`|${source}`).exec("");
  const groupCount = (blank?.length ?? 1) - 1;
  const names = new Map<string, number>();
  let at = 0;
  let opened = 0;

  function peek(token: RegExp): RegExpExecArray | null {
    token.lastIndex = at;
    return token.exec(source);
  }

  function take(token: RegExp): RegExpExecArray | null {
    const found = peek(token);
    at += found?.[0].length ?? 0;
    return found;
  }

  function choice(flags: string): RegexNode {
    const items = [sequence(flags)];
    while (take(/\|/y)) items.push(sequence(flags));
    return { type: "choice", items };
  }

  function sequence(flags: string): RegexNode {
    const items: RegexNode[] = [];
    while (!peek(/[|)]|$/y)) {
      const before = opened;
      items.push(repeated(term(flags), before));
    }
    return { type: "sequence", items };
  }

  function repeated(body: RegexNode, groupsBefore: number): RegexNode {
    const quantifier = take(QUANTIFIER)?.groups;
    if (!quantifier) return body;
    const { sign, min = sign === "+" ? 1 : 0, comma, max, lazy } = quantifier;
    const most = sign === "?" ? 1 : sign || comma ? max || Number.POSITIVE_INFINITY : min;
    const groups = Array.from({ length: opened - groupsBefore }, (_, index) => groupsBefore + index + 1);
    return { type: "repeat", min: Number(min), max: Number(most), lazy: !!lazy, body, groups };
  }

  function term(flags: string): RegexNode {
    const opening = take(OPENING);
    if (opening) return group(opening, flags);
    const position = take(POSITION);
    if (position) return { type: "position", source: position[0], flags };
    // Where no such group exists, the same text is a character's code.
    const { number, name } = peek(REFERENCE)?.groups ?? {};
    if (Number(number) <= groupCount || (name && blank?.groups)) {
      take(REFERENCE);
      return { type: "reference", group: name ?? Number(number), flags };
    }
    const text = take(CHARACTER)?.[0] ?? "";
    return { type: "character", source: text === "\\" ? "\\\\" : text, flags };
  }

  function group(opening: RegExpExecArray, flags: string): RegexNode {
    const { look, name, on = "", off = "" } = opening.groups ?? {};
    const index = name || opening[0] === "(" ? ++opened : 0;
    if (name) names.set(name, index);
    const body = choice([...new Set(flags + on)].filter((flag) => !off.includes(flag)).join(""));
    at++;
    if (look) return { type: "look", behind: look.length > 1, negated: look.endsWith("!"), body };
    return index > 0 ? { type: "group", index, body } : body;
  }

  const flags = allFlags.replace(/[^ims]/g, "");
  return { root: choice(flags), flags, groupCount, names };
}

const MAX_OPENING_ATOMS = 64;

/** For each way to begin, the atoms that come before the first repeat or group. */
function openingsOf(node: RegexNode | undefined): Atom[][] {
  if (node?.type === "choice") return node.items.flatMap(openingsOf);
  if (node?.type === "group" || (node?.type === "repeat" && node.min > 0)) return openingsOf(node.body);
  if (node?.type !== "sequence") return [node && "source" in node ? [node] : []];
  const end = node.items.findIndex((item) => !("source" in item));
  return end === 0 ? openingsOf(node.items[0]) : [node.items.slice(0, end < 0 ? undefined : end) as Atom[]];
}

/** Finds the places where a match can start. It has no repeats, so JavaScript's own engine runs it safely. */
export function openingOf({ root, flags }: RegexTree): RegExp {
  const openings = openingsOf(root).map((atoms, _, all) => atoms.slice(0, MAX_OPENING_ATOMS / all.length));
  const isUsable = openings.every((atoms) => atoms.length > 0 && atoms.every((atom) => atom.flags === flags));
  const sources = openings.map((atoms) => atoms.map(({ source }) => `(?:${source})`).join(""));
  return new RegExp(isUsable ? sources.join("|") : "", `${flags}g`);
}

/** The start and the end of the whole match, and then of each group. -1 for a group that took no part. */
export type Spans = number[];
