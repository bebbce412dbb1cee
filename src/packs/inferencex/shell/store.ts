import { type Origin, type Text, unknown } from "./text.ts";
import { mergeValues, optional, UNSET, type Value } from "./values.ts";

export interface Variable {
  value: Value;
  exported: boolean;
}

export type Changes = ReadonlyMap<string, Variable | undefined>;

/** An entry of the undo log. Entries never change, so one of them also stands for the state just after it. */
export interface Write {
  name: string;
  variable: Variable | undefined;
  /** How deep the process that made it is nested. */
  process: number;
  /** The length of the log up to here. */
  count: number;
  previous: Write | undefined;
  /** The previous write to the same name. */
  replaced: Write | undefined;
  /** Set if it only put back an earlier state of the name. */
  restores: Saved | undefined;
}

/** The state of a name, to be put back later. It is the write that gave the name its value, if any did. */
export interface Saved {
  write: Write | undefined;
}

/** Is told of each name that is looked up. Where not `whole`, all that mattered is whether it is exported and passed on. */
export interface Reader {
  read(name: string, write: Write | undefined, whole: boolean): void;
}

interface Outside {
  observer: Reader | undefined;
  /** What a variable is when nothing has set it. */
  given(name: string): Text | undefined;
  isUnset(name: string): boolean;
}

// State that must merge across branches just as variables do is kept under names that no variable can have.
export const ARGUMENTS = "@";
export const OUTPUT = ">";
export const FILE_PREFIX = ">/";
export const DIRECTORY_STACK = "~";
const NOT_VARIABLES = [ARGUMENTS, OUTPUT, DIRECTORY_STACK];

const NO_CHANGES: Changes = new Map();

export function isVariableName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

/** Output and files outlast the process that wrote them. */
export function outlastsProcess(name: string): boolean {
  return name.startsWith(OUTPUT);
}

/** What a child process gets of it. An array, or a name without a value, stays behind even if it is exported. */
export function passedOn(variable: Variable | undefined): Text | undefined {
  return variable?.exported && variable.value.kind === "text" ? variable.value.text : undefined;
}

function sourceOf(write: Write | undefined): Write | undefined {
  return write?.restores ? write.restores.write : write;
}

/** Variables with an undo log, so that a branch or a child process costs only as much as it changes. */
export class Store {
  readonly #latest = new Map<string, Write>();
  readonly #outside: Outside;
  #last: Write = {
    name: "",
    variable: undefined,
    process: 0,
    count: 0,
    previous: undefined,
    replaced: undefined,
    restores: undefined,
  };
  #process = 0;
  /** The process that the innermost container began with. */
  #container = 0;
  #environment: ReadonlyMap<string, Text> | undefined;

  constructor(outside: Outside) {
    this.#outside = outside;
  }

  /** The plain values that the present process sees. */
  texts(): [name: string, text: Text][] {
    const texts: [string, Text][] = [];
    for (const write of this.#latest.values()) {
      const variable = this.visible(write);
      if (variable?.value.kind === "text") texts.push([write.name, variable.value.text]);
    }
    return texts;
  }

  /** What the present process sees of a write. A child sees its parent's exported variables, and a container none. */
  visible(write: Write | undefined): Variable | undefined {
    if (!write?.variable || write.process === this.#process) return write?.variable;
    const { name, variable, process } = write;
    const isInherited = passedOn(variable) !== undefined && process >= this.#container;
    return isInherited || name === "PWD" || NOT_VARIABLES.includes(name.charAt(0)) ? variable : undefined;
  }

  find(name: string, whole = true): Variable | undefined {
    const write = this.#latest.get(name);
    this.#outside.observer?.read(name, sourceOf(write), whole);
    return this.visible(write);
  }

  get(name: string, origin: Origin): Value {
    return this.find(name)?.value ?? this.#inherited(name, origin);
  }

  set(name: string, value: Value, exported = this.find(name, false)?.exported ?? false): void {
    this.replace(name, { value, exported });
  }

  /** `count` is given where a few writes stand for many. */
  replace(
    name: string,
    variable: Variable | undefined,
    count = this.#last.count + 1,
    restores?: Saved,
  ): void {
    const replaced = this.#latest.get(name);
    if (variable?.exported || replaced?.variable?.exported) this.#environment = undefined;
    this.#last = { name, variable, process: this.#process, count, previous: this.#last, replaced, restores };
    this.#latest.set(name, this.#last);
  }

  /** Saving and restoring a name do not count as reading it. */
  save(name: string): Saved {
    return { write: sourceOf(this.#latest.get(name)) };
  }

  restore(name: string, saved: Saved, count = this.#last.count + 1): void {
    // A saved write that was undone since may have a higher count, and would pass for a later statement's own.
    const isEarlier = (saved.write?.count ?? 0) <= count;
    this.replace(name, this.visible(saved.write), count, isEarlier ? saved : undefined);
  }

  /** Sets a name, unless it has this very variable already. */
  update(name: string, variable: Variable | undefined): void {
    if (variable !== this.visible(this.#latest.get(name))) this.replace(name, variable);
  }

  environment(): ReadonlyMap<string, Text> {
    if (this.#environment) return this.#environment;
    const environment = new Map<string, Text>();
    for (const write of this.#latest.values()) {
      const text = passedOn(write.variable);
      if (text && this.visible(write)) environment.set(write.name, text);
    }
    this.#environment = environment;
    return environment;
  }

  /** Runs `body` as a child process. It must undo what it does to variables. */
  inProcess<Result>(isContainer: boolean, body: () => Result): Result {
    const [container, environment] = [this.#container, this.#environment];
    this.#process++;
    if (isContainer) [this.#container, this.#environment] = [this.#process, undefined];
    const result = body();
    this.#process--;
    [this.#container, this.#environment] = [container, environment];
    return result;
  }

  mark(): Write {
    return this.#last;
  }

  /** Oldest first. */
  writesSince(mark: Write, end = this.#last): Write[] {
    const writes: Write[] = [];
    for (let write: Write | undefined = end; write && write !== mark; write = write.previous)
      writes.push(write);
    return writes.reverse();
  }

  changesSince(mark: Write, end = this.#last, counts?: (name: string) => boolean): Changes {
    if (mark === end) return NO_CHANGES;
    const changes = new Map<string, Variable | undefined>();
    for (const { name, variable } of this.writesSince(mark, end))
      if (!counts || counts(name)) changes.set(name, variable);
    return changes;
  }

  undo(mark: Write): void {
    for (; this.#last !== mark && this.#last.previous; this.#last = this.#last.previous) {
      const { name, variable, replaced } = this.#last;
      if (variable?.exported || replaced?.variable?.exported) this.#environment = undefined;
      if (replaced) this.#latest.set(name, replaced);
      else this.#latest.delete(name);
    }
  }

  /** Applies the changes of several paths that all began at the present state. */
  merge(paths: readonly Changes[], origin: Origin): void {
    const names = new Set<string>();
    for (const changes of paths) for (const name of changes.keys()) names.add(name);
    for (const name of names) {
      const before = this.visible(this.#latest.get(name));
      const ends = paths.map((changes) => (changes.has(name) ? changes.get(name) : before));
      if (ends.every((end) => end === ends[0])) {
        this.update(name, ends[0]);
        continue;
      }
      if (ends.includes(before)) this.find(name);
      const values = ends.map((end) => end?.value ?? this.#inherited(name, origin));
      const exported = ends.some((end) => end?.exported);
      this.replace(name, { value: mergeValues(values, `$${name}`, origin), exported });
    }
  }

  #inherited(name: string, origin: Origin): Value {
    if (!isVariableName(name)) return UNSET;
    const text = this.#outside.given(name);
    if (text) return { kind: "text", text };
    if (this.#outside.isUnset(name)) return UNSET;
    return { kind: "text", text: optional(unknown({ label: `$${name}` }, origin)) };
  }
}
