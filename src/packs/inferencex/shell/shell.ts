import type { AndOr, CompoundList, Function as FunctionNode, PipelineNode, Statement, Word } from "unbash";
import type { SourceFile } from "../../../engine/pack-api.ts";
import { MAX_CALL_DEPTH, MAX_STEPS, unreadable } from "./limits.ts";
import type { Source } from "./script.ts";
import { type Reader, type Saved, Store, type Write } from "./store.ts";
import { literal, type Origin, type Text, unknown } from "./text.ts";
import type { Call, Command, Redirection, TraceOptions, UnfollowedScript } from "./trace.ts";
import { orEmpty, scalarOf } from "./values.ts";

/** Success, failure, or undecided. */
export type Status = boolean | undefined;

export type Jump = "exit" | "return" | "break" | "continue";

/** A path that jumped, with the last write that it made. */
export interface Arrival {
  end: Write;
  status: Status;
  origin: Origin;
}

/** Where jumps land. The paths that took one wait here. */
export interface Landing {
  jumps: readonly Jump[];
  arrivals: Arrival[];
  /** How many of them left without an error. */
  leavers: number;
}

export interface Definition {
  node: FunctionNode;
  source: Source;
  file: string;
}

/** Is told what a statement reads, asks and does. Its writes are in the store's log. */
export interface Observer extends Reader {
  /** How many observers there are, with those of the enclosing statements. */
  readonly nesting: number;
  asked(question: Question): void;
  did(effect: Effect): void;
}

export type Question =
  | { kind: "function"; name: string; answer: Definition | undefined }
  | { kind: "given"; name: string; answer: Text | undefined }
  | { kind: "file"; paths: readonly string[]; sourced: boolean; answer: SourceFile | undefined };

export type Effect =
  | { kind: "function"; name: string; definition: Definition | undefined }
  | { kind: "script"; path: string }
  | { kind: "unfollowed"; script: UnfollowedScript }
  | { kind: "jump"; jump: Jump; landing: number; arrival: Arrival };

/** What holds for the code being run, and is put back when it ends. */
export interface Frame {
  source: Source;
  /** The file that the code is in, and the script that the process started with. */
  file: string;
  program: string;
  calls: readonly Call[];
  /** The running function's locals, each with the variable that it hides. */
  hidden: Map<string, Saved> | undefined;
  /** What becomes of standard output. Where it is `logged`, it goes to a log that is skipped. */
  output: "captured" | "logged" | "ignored";
  input: Text | undefined;
  redirections: readonly Redirection[];
}

/** The first of these files that is there and has been read. `sourced`: what follows depends on it. */
export type FileLookup = (paths: readonly string[], sourced: boolean) => SourceFile | undefined;

/** Part of a word after expansion. */
export interface Piece {
  text: Text;
  quoted: boolean;
  /** The source text, if it was written in the word itself. Such text is never split. */
  written?: string;
  /** It is an array's second or later element. */
  startsField?: boolean;
}

export type Quoting = "none" | "double" | "document";
export type Expandable = Pick<Word, "pos" | "end" | "text" | "parts">;
export type Node = PipelineNode | AndOr | CompoundList;

/** Statements hold words, and words hold statements. They reach each other through this, and not by imports. */
export interface Interpreter {
  runList(shell: Shell, list: { commands: readonly Statement[] }): Status;
  runNode(shell: Shell, node: Node): Status;
  runStatement(shell: Shell, node: Node): Status;
  expandPieces(shell: Shell, word: Expandable, quoting: Quoting): Piece[];
}

const DEFAULT_ROOT = "/repository";

function arrive(landing: Landing | undefined, arrival: Arrival): void {
  if (!landing) return;
  landing.arrivals.push(arrival);
  if (arrival.status !== false) landing.leavers++;
}

/** The state of one symbolic run. */
export class Shell {
  readonly options: TraceOptions;
  readonly roots: readonly string[];
  /** The file that the trace began with. */
  readonly entry: string;
  readonly store: Store;
  readonly functions = new Map<string, Definition>();
  readonly called = new Set<string>();
  readonly landings: Landing[] = [];
  /** Each command, with the number of undecided choices that stand between it and being certain. */
  readonly reached: { command: Command; doubts: number }[] = [];
  readonly scripts = new Set<string>();
  readonly unfollowed: UnfollowedScript[] = [];
  frame: Frame;
  /** Where the statement being run was written. */
  origin: Origin;
  status: Status = true;
  openBranches = 0;
  /** `set -a` is on. */
  exportsAll = false;
  /** The present path has jumped away, so nothing runs until it lands. */
  jumped = false;
  steps = 0;
  observer: Observer | undefined;
  readonly #interpreter: Interpreter;
  readonly #lookUp: FileLookup;

  constructor(interpreter: Interpreter, source: Source, lookUp: FileLookup, options: TraceOptions) {
    this.#interpreter = interpreter;
    this.options = options;
    this.#lookUp = lookUp;
    this.roots = options.roots?.length ? options.roots : [DEFAULT_ROOT];
    this.store = new Store(this);
    this.origin = source.origin(0);
    const { path } = this.origin;
    this.entry = path;
    const streams = { output: "ignored" as const, input: undefined, redirections: [] };
    this.frame = { source, file: path, program: path, calls: [], hidden: undefined, ...streams };
  }

  run(list: { commands: readonly Statement[] }): Status {
    return this.#interpreter.runList(this, list);
  }

  runNode(node: Node): Status {
    return this.#interpreter.runNode(this, node);
  }

  runStatement(node: Node): Status {
    return this.#interpreter.runStatement(this, node);
  }

  expand(word: Expandable, quoting: Quoting = "none"): Piece[] {
    return this.#interpreter.expandPieces(this, word, quoting);
  }

  spend(steps = 1): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw unreadable(`following it takes over ${MAX_STEPS} steps`, this.origin);
  }

  findFunction(name: string): Definition | undefined {
    const answer = this.functions.get(name);
    this.observer?.asked({ kind: "function", name, answer });
    return answer;
  }

  given(name: string): Text | undefined {
    const answer = this.options.given?.(name);
    this.observer?.asked({ kind: "given", name, answer });
    return answer;
  }

  isUnset(name: string): boolean {
    return this.options.isUnset?.(name) ?? false;
  }

  lookUp(paths: readonly string[], sourced: boolean): SourceFile | undefined {
    const answer = this.#lookUp(paths, sourced);
    this.observer?.asked({ kind: "file", paths, sourced, answer });
    return answer;
  }

  /** All that outlasts a statement goes through here or through the store, so that it can be repeated. */
  apply(effect: Effect): void {
    this.observer?.did(effect);
    if (effect.kind === "script") this.scripts.add(effect.path);
    else if (effect.kind === "unfollowed") this.unfollowed.push(effect.script);
    else if (effect.kind === "jump") arrive(this.landings[effect.landing], effect.arrival);
    else if (effect.definition) this.functions.set(effect.name, effect.definition);
    else this.functions.delete(effect.name);
  }

  within<Result>(changes: Partial<Frame>, body: () => Result): Result {
    const { frame, origin } = this;
    this.frame = { ...frame, ...changes };
    if (this.frame.calls.length > MAX_CALL_DEPTH)
      throw unreadable(`calls nest over ${MAX_CALL_DEPTH} deep`, origin);
    const result = body();
    this.frame = frame;
    this.origin = origin;
    return result;
  }

  callsThrough(name: string): Call[] {
    return [...this.frame.calls, { name, ...this.origin }];
  }

  literal(text: string): Text {
    return literal(text, this.origin);
  }

  unknown(label: string, inputs?: readonly Text[]): Text {
    return unknown({ label, inputs }, this.origin);
  }

  text(name: string): Text {
    return orEmpty(scalarOf(this.store.get(name, this.origin)), `$${name}`, this.origin);
  }

  setText(name: string, text: Text, exported?: boolean): void {
    this.store.set(name, { kind: "text", text }, exported);
  }
}
