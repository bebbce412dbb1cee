import { type Origin, type Text, unknown } from "./text.ts";
import type { TraceOptions } from "./trace.ts";
import { mergeValues, optional, UNSET, type Value } from "./values.ts";

export interface Variable {
  value: Value;
  exported: boolean;
}

type Outside = Pick<TraceOptions, "given" | "isUnset">;

export type Changes = ReadonlyMap<string, Variable | undefined>;

// State that must merge across branches just as variables do is kept under names that no variable can have.
export const ARGUMENTS = "@";
export const OUTPUT = ">";
export const FILE_PREFIX = ">/";

export function isVariableName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

/** Variables with an undo log, so that a branch costs only as much as it changes. */
export class Store {
  readonly #variables = new Map<string, Variable>();
  readonly #log: [name: string, previous: Variable | undefined][] = [];
  readonly #outside: Outside;
  #environment: ReadonlyMap<string, Text> | undefined;

  constructor(outside: Outside) {
    this.#outside = outside;
  }

  entries(): [string, Variable][] {
    return [...this.#variables];
  }

  find(name: string): Variable | undefined {
    return this.#variables.get(name);
  }

  get(name: string, origin: Origin): Value {
    return this.#variables.get(name)?.value ?? this.#inherited(name, origin);
  }

  set(name: string, value: Value, exported = this.find(name)?.exported ?? false): void {
    this.replace(name, { value, exported });
  }

  replace(name: string, variable: Variable | undefined): void {
    this.#log.push([name, this.#variables.get(name)]);
    this.#write(name, variable);
  }

  environment(): ReadonlyMap<string, Text> {
    if (this.#environment) return this.#environment;
    const environment = new Map<string, Text>();
    for (const [name, { value, exported }] of this.#variables)
      if (exported && value.kind === "text") environment.set(name, value.text);
    this.#environment = environment;
    return environment;
  }

  mark(): number {
    return this.#log.length;
  }

  changesSince(mark: number): Changes {
    return new Map(this.#log.slice(mark).map(([name]) => [name, this.#variables.get(name)]));
  }

  undo(mark: number): void {
    for (const [name, previous] of this.#log.splice(mark).reverse()) this.#write(name, previous);
  }

  /** Applies the changes of several paths that all began at the present state. */
  merge(paths: readonly Changes[], origin: Origin): void {
    for (const name of new Set(paths.flatMap((changes) => [...changes.keys()]))) {
      const ends = paths.map((changes) => (changes.has(name) ? changes.get(name) : this.find(name)));
      if (ends.every((end) => end === ends[0])) {
        if (ends[0] !== this.find(name)) this.replace(name, ends[0]);
        continue;
      }
      const values = ends.map((end) => end?.value ?? this.#inherited(name, origin));
      const exported = ends.some((end) => end?.exported);
      this.replace(name, { value: mergeValues(values, `$${name}`, origin), exported });
    }
  }

  #inherited(name: string, origin: Origin): Value {
    if (!isVariableName(name)) return UNSET;
    const text = this.#outside.given?.(name);
    if (text) return { kind: "text", text };
    if (this.#outside.isUnset?.(name)) return UNSET;
    return { kind: "text", text: optional(unknown({ label: `$${name}` }, origin)) };
  }

  #write(name: string, variable: Variable | undefined): void {
    if (variable?.exported || this.#variables.get(name)?.exported) this.#environment = undefined;
    if (variable) this.#variables.set(name, variable);
    else this.#variables.delete(name);
  }
}
