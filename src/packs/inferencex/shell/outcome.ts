import type { Arrival, Effect, Frame, Observer, Question, Shell, Status } from "./shell.ts";
import type { Store, Variable, Write } from "./store.ts";
import type { Origin } from "./text.ts";
import { itemsOf } from "./values.ts";

/** The state, other than variables, in which a statement started. */
export interface Start extends Pick<Frame, "file" | "program" | "output" | "input"> {
  depth: number;
  status: Status;
  exportsAll: boolean;
}

/** The last write to each name, which may only have put back what was there. `count` is of all the writes. */
export interface NetWrites {
  writes: { name: string; variable: Variable | undefined; restores: boolean }[];
  count: number;
}

/** An `exit` or `return` that left the statement. */
interface EarlyEnd extends Omit<Arrival, "end"> {
  kind: "jump";
  jump: "exit" | "return";
  writes: NetWrites;
}

/** One run of a statement: all that it took from outside itself, and all that it left behind. */
export interface Outcome {
  start: Start;
  /** Where not `whole`, all that mattered is whether the variable is exported and passed on. */
  variables: { name: string; variable: Variable | undefined; whole: boolean }[];
  questions: Question[];
  /** The functions and files that it may have entered. */
  enters: string[];
  writes: NetWrites;
  effects: (Exclude<Effect, { kind: "jump" }> | EarlyEnd)[];
  steps: number;
  status: Status;
  origin: Origin;
  jumped: boolean;
  exportsAll: boolean;
  /** Roughly the number of small objects that it holds. */
  size: number;
}

/** Each early end keeps its own copy of the writes before it, which could take quadratic time. */
const MAX_COPIED_WRITES = 20_000;
const CHARACTERS_IN_AN_OBJECT = 32;

function netWrites(store: Store, mark: Write, end: Write): NetWrites {
  const byName = new Map<string, { first: Write; last: Write }>();
  for (const last of store.writesSince(mark, end))
    byName.set(last.name, { first: byName.get(last.name)?.first ?? last, last });
  const writes: NetWrites["writes"] = [];
  for (const [name, { first, last }] of byName)
    writes.push({ name, variable: last.variable, restores: last.variable === store.visible(first.replaced) });
  return { writes, count: end.count - mark.count };
}

function sizeOf({ writes }: NetWrites): number {
  let size = writes.length;
  for (const { variable, restores } of writes)
    for (const { text, fragments } of variable && !restores ? itemsOf(variable.value) : [])
      size += fragments.length + text.length / CHARACTERS_IN_AN_OBJECT;
  return size;
}

function entered(questions: readonly Question[], effects: readonly Effect[]): string[] {
  const names: string[] = [];
  for (const question of questions) {
    if (question.kind === "function" && question.answer) names.push(question.name);
    if (question.kind === "file" && question.answer) names.push(question.answer.path);
  }
  for (const effect of effects) if (effect.kind === "function") names.push(effect.name);
  return names;
}

/** Whether one of the functions or files is running already, so that the limit on recursion may apply. */
export function isRunning({ calls }: Frame, names: readonly string[]): boolean {
  return names.length > 0 && calls.some(({ name, path }) => names.includes(name) || names.includes(path));
}

/** Watches one statement run. */
export class Recording implements Observer {
  readonly nesting: number;
  readonly #shell: Shell;
  readonly #start: Start;
  readonly #mark: Write;
  readonly #landings: number;
  readonly #steps: number;
  readonly #variables = new Map<string, { write: Write | undefined; whole: boolean }>();
  /** Null for a function that the statement defined before it asked for it. */
  readonly #questions = new Map<string, Question | null>();
  readonly #effects: Effect[] = [];

  constructor(shell: Shell) {
    const { frame, status, exportsAll } = shell;
    const { file, program, output, input, calls } = frame;
    this.nesting = (shell.observer?.nesting ?? 0) + 1;
    this.#shell = shell;
    this.#start = { file, program, output, input, depth: calls.length, status, exportsAll };
    this.#mark = shell.store.mark();
    this.#landings = shell.landings.length;
    this.#steps = shell.steps;
  }

  read(name: string, write: Write | undefined, whole: boolean): void {
    if (write && write.count > this.#mark.count) return;
    const known = this.#variables.get(name);
    if (known) known.whole ||= whole;
    else this.#variables.set(name, { write, whole });
  }

  asked(question: Question): void {
    const key = `${question.kind} ${question.kind === "file" ? question.paths.join("\0") : question.name}`;
    if (!this.#questions.has(key)) this.#questions.set(key, question);
  }

  did(effect: Effect): void {
    if (effect.kind === "jump" && effect.landing >= this.#landings) return;
    this.#effects.push(effect);
    if (effect.kind !== "function") return;
    const key = `function ${effect.name}`;
    if (!this.#questions.has(key)) this.#questions.set(key, null);
  }

  /** Tells the recording of the enclosing statement. */
  passOn(outer: Observer): void {
    for (const [name, { write, whole }] of this.#variables) outer.read(name, write, whole);
    for (const question of this.#questions.values()) if (question) outer.asked(question);
    for (const effect of this.#effects) outer.did(effect);
  }

  /** Undefined for a run that depends on the loop or the calls around it, or that is too large to keep. */
  outcome(status: Status): Outcome | undefined {
    const { store, frame, origin, jumped, exportsAll } = this.#shell;
    const questions = [...this.#questions.values()].filter((question) => question !== null);
    const enters = entered(questions, this.#effects);
    const effects = this.#lastingEffects();
    if (!effects || isRunning(frame, enters)) return undefined;
    const variables: Outcome["variables"] = [];
    for (const [name, { write, whole }] of this.#variables)
      variables.push({ name, variable: store.visible(write), whole });
    const writes = netWrites(store, this.#mark, store.mark());
    let size = 8 + variables.length + questions.length + sizeOf(writes);
    for (const effect of effects) size += effect.kind === "jump" ? 2 + sizeOf(effect.writes) : 1;
    const [start, steps] = [this.#start, this.#shell.steps - this.#steps];
    return {
      start,
      variables,
      questions,
      enters,
      writes,
      effects,
      steps,
      status,
      origin,
      jumped,
      exportsAll,
      size,
    };
  }

  #lastingEffects(): Outcome["effects"] | undefined {
    const effects: Outcome["effects"] = [];
    let copied = 0;
    for (const effect of this.#effects) {
      if (effect.kind !== "jump") {
        effects.push(effect);
        continue;
      }
      const { jump, arrival } = effect;
      copied += arrival.end.count - this.#mark.count;
      if (jump === "break" || jump === "continue" || copied > MAX_COPIED_WRITES) return undefined;
      const writes = netWrites(this.#shell.store, this.#mark, arrival.end);
      effects.push({ kind: "jump", jump, status: arrival.status, origin: arrival.origin, writes });
    }
    return effects;
  }
}
