import { type Atom, openingOf, type RegexNode, type RegexTree, type Spans } from "./syntax.ts";

/** About a quarter of a second. A deployed Worker's clock stands still while it computes, so steps are counted. */
const MAX_STEPS = 10_000_000;
const STEPS_PER_START = 4;
const MAX_INSTRUCTIONS = 20_000;
/** 16 MB of bits, and as much again for the ways back. */
const MAX_STATES_REMEMBERED = 2 ** 27;
const MAX_STACK = 2_000_000;

/** The search would take too long, or too much memory. */
export class TooMuchWork extends Error {}

type Instruction =
  /** `step` is 1 to read forward, -1 inside a look-behind, and 0 for a position. */
  | { op: "test"; matches: (text: string, at: number) => boolean; step: number }
  /** Tries `first`, and `second` if that fails. */
  | { op: "fork"; first: number; second: number; id: number }
  | { op: "jump"; to: number }
  /** Slots hold the groups' spans, and then where the present round of each repeat began. */
  | { op: "save" | "clear" | "advanced"; slot: number }
  | { op: "look"; negated: boolean; end: number }
  | { op: "reference"; slot: number; ignoresCase: boolean; step: number }
  | { op: "match" };

interface Program {
  code: Instruction[];
  forks: number;
  slots: number;
}

function testFor({ type, source, flags }: Atom): (text: string, at: number) => boolean {
  const native = new RegExp(source, `${flags}y`);
  const matches = (text: string, at: number): boolean => {
    native.lastIndex = at;
    return at >= 0 && native.test(text);
  };
  if (type === "position") return matches;
  const ascii = Array.from({ length: 128 }, (_, code) => matches(String.fromCharCode(code), 0));
  return (text, at) => ascii[text.charCodeAt(at)] ?? matches(text, at);
}

function compile({ root, groupCount, names }: RegexTree): Program {
  const program: Program = { code: [], forks: 0, slots: 2 * (groupCount + 1) };
  const { code } = program;
  const tests = new Map<Atom, ReturnType<typeof testFor>>();
  let emitted = 0;

  function add<Added extends Instruction>(instruction: Added): Added {
    code.push(instruction);
    return instruction;
  }

  /** Forks between what follows and a place that is known later. */
  function fork(lazy = false): () => void {
    const added = add({ op: "fork", first: code.length + 1, second: code.length + 1, id: program.forks++ });
    return () => {
      added[lazy ? "first" : "second"] = code.length;
    };
  }

  function emitRepeat(node: Extract<RegexNode, { type: "repeat" }>, step: number): void {
    const round = (): void => {
      for (const group of node.groups) add({ op: "clear", slot: 2 * group });
      emit(node.body, step);
    };
    for (let count = 0; count < node.min; count++) round();
    const [start, slot, isEndless] = [code.length, program.slots++, !Number.isFinite(node.max)];
    const exits: (() => void)[] = [];
    while (exits.length < (isEndless ? 1 : node.max - node.min)) {
      exits.push(fork(node.lazy));
      // A round that reads nothing does not count.
      const mayBeEmpty = node.body.type !== "character";
      if (mayBeEmpty) add({ op: "save", slot });
      round();
      if (mayBeEmpty) add({ op: "advanced", slot });
    }
    if (isEndless) add({ op: "jump", to: start });
    for (const exit of exits) exit();
  }

  function emit(node: RegexNode, step: number): void {
    if (Math.max(++emitted / 4, code.length) > MAX_INSTRUCTIONS) throw new TooMuchWork();
    switch (node.type) {
      case "character":
      case "position": {
        const matches = tests.get(node) ?? testFor(node);
        tests.set(node, matches);
        add({ op: "test", matches, step: node.type === "position" ? 0 : step });
        break;
      }
      case "sequence":
        for (const item of step > 0 ? node.items : node.items.toReversed()) emit(item, step);
        break;
      case "choice": {
        const jumps = node.items.slice(0, -1).map((item) => {
          const otherwise = fork();
          emit(item, step);
          const jump = add({ op: "jump", to: 0 as number });
          otherwise();
          return jump;
        });
        for (const last of node.items.slice(-1)) emit(last, step);
        for (const jump of jumps) jump.to = code.length;
        break;
      }
      case "group":
        add({ op: "save", slot: 2 * node.index + (step > 0 ? 0 : 1) });
        emit(node.body, step);
        add({ op: "save", slot: 2 * node.index + (step > 0 ? 1 : 0) });
        break;
      case "repeat":
        emitRepeat(node, step);
        break;
      case "look": {
        const look = add({ op: "look", negated: node.negated, end: 0 as number });
        emit(node.body, node.behind ? -1 : 1);
        add({ op: "match" });
        look.end = code.length;
        break;
      }
      case "reference": {
        const index = typeof node.group === "number" ? node.group : (names.get(node.group) ?? 0);
        add({ op: "reference", slot: 2 * index, ignoresCase: node.flags.includes("i"), step });
      }
    }
  }

  emit({ type: "group", index: 0, body: root }, 1);
  add({ op: "match" });
  return program;
}

/** One search. It goes back as JavaScript does, but never tries one fork twice at one place, and counts its steps. */
class Search {
  readonly slots: number[];
  readonly #code: Instruction[];
  readonly #text: string;
  /** A bit for each fork at each place. With a back-reference, a second try may differ, so there is none. */
  readonly #tried: Uint8Array | undefined;
  #steps = 0;

  constructor({ code, forks, slots }: Program, text: string) {
    this.slots = new Array(slots).fill(-1);
    this.#code = code;
    this.#text = text;
    const states = forks * (text.length + 1);
    const remembers = states <= MAX_STATES_REMEMBERED && !code.some(({ op }) => op === "reference");
    this.#tried = remembers ? new Uint8Array(Math.ceil(states / 8)) : undefined;
  }

  /** `marked` gathers the bits that it sets, for a caller that must unset them. */
  run(start: number, position: number, marked?: number[]): boolean {
    const { slots } = this;
    this.#steps += STEPS_PER_START;
    /** Pairs: an instruction and a place to go back to, or a slot (inverted) and the value to put back. */
    const stack = [start, position];
    const set = (slot: number, value: number): void => {
      stack.push(~slot, slots[slot] ?? -1);
      slots[slot] = value;
    };
    while (stack.length > 0) {
      let at = stack.pop() ?? 0;
      let next = stack.pop() ?? 0;
      if (next < 0) slots[~next] = at;
      while (next >= 0) {
        if (++this.#steps > MAX_STEPS || stack.length > MAX_STACK) throw new TooMuchWork();
        const instruction = this.#code[next++];
        switch (instruction?.op) {
          case "test":
            if (instruction.matches(this.#text, instruction.step < 0 ? at - 1 : at)) at += instruction.step;
            else next = -1;
            break;
          case "fork":
            next = this.#isFirstTry(instruction.id, at, marked) ? instruction.first : -1;
            if (next >= 0) stack.push(instruction.second, at);
            break;
          case "jump":
            next = instruction.to;
            break;
          case "save":
            set(instruction.slot, at);
            break;
          case "clear":
            set(instruction.slot, -1);
            set(instruction.slot + 1, -1);
            break;
          case "advanced":
            if (slots[instruction.slot] === at) next = -1;
            break;
          case "look":
            next = this.#looks(next, at, set) === instruction.negated ? -1 : instruction.end;
            break;
          case "reference":
            at = this.#afterReference(instruction, at);
            if (at < 0) next = -1;
            break;
          default:
            return true;
        }
      }
    }
    return false;
  }

  #isFirstTry(fork: number, at: number, marked?: number[]): boolean {
    if (!this.#tried) return true;
    const state = fork * (this.#text.length + 1) + at;
    if ((this.#tried[state >> 3] ?? 0) & (1 << (state & 7))) return false;
    this.#flip(state);
    marked?.push(state);
    return true;
  }

  #flip(state: number): void {
    if (this.#tried) this.#tried[state >> 3] = (this.#tried[state >> 3] ?? 0) ^ (1 << (state & 7));
  }

  #looks(start: number, at: number, set: (slot: number, value: number) => void): boolean {
    const before = [...this.slots];
    const marked: number[] = [];
    this.#steps += before.length;
    if (!this.run(start, at, marked)) return false;
    // What led to a match may be tried again. What it captured stays, until the search goes back past here.
    for (const state of marked) this.#flip(state);
    for (const [slot, old] of before.entries()) {
      const value = this.slots[slot] ?? -1;
      this.slots[slot] = old;
      if (value !== old) set(slot, value);
    }
    return true;
  }

  #afterReference(
    { slot, ignoresCase, step }: Extract<Instruction, { op: "reference" }>,
    at: number,
  ): number {
    const [start = -1, end = -1] = [this.slots[slot], this.slots[slot + 1]];
    const wanted = start < 0 || end < 0 ? "" : this.#text.slice(start, end);
    const after = at + step * wanted.length;
    this.#steps += wanted.length >> 3;
    if (after < 0 || after > this.#text.length) return -1;
    const found = this.#text.slice(Math.min(at, after), Math.max(at, after));
    return found === wanted || (ignoresCase && found.toUpperCase() === wanted.toUpperCase()) ? after : -1;
  }
}

/** A search for any pattern, look-arounds and back-references included. It throws `TooMuchWork` at its limit. */
export function countedSearch(tree: RegexTree): (text: string, from: number, to: number) => Spans | null {
  const program = compile(tree);
  const opening = openingOf(tree);
  return (text, from, to) => {
    const search = new Search(program, text);
    for (let at: number | undefined = from; at !== undefined && at <= to; at = opening.exec(text)?.index) {
      if (search.run(0, at)) return search.slots.slice(0, 2 * (tree.groupCount + 1));
      opening.lastIndex = at + 1;
    }
    return null;
  };
}
