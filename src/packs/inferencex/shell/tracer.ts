import type { SourceFile } from "../../../engine/pack-api.ts";
import { land, subshell } from "./branches.ts";
import { expandPieces } from "./expansion.ts";
import { MAX_FILES, MAX_READ_ROUNDS, unreadable } from "./limits.ts";
import { parseFile, parseSource, type Script, textSource } from "./script.ts";
import { type FileLookup, Shell } from "./shell.ts";
import { callFunction } from "./simple-command.ts";
import type { StatementCache } from "./statement-cache.ts";
import { runList, runNode } from "./statements.ts";
import { ARGUMENTS, FILE_PREFIX, isVariableName } from "./store.ts";
import { LOG_IS_READ } from "./streams.ts";
import { type Origin, originAt, type Text } from "./text.ts";
import { type Trace, type TraceOptions, UNCALLED } from "./trace.ts";
import { optional } from "./values.ts";

export interface Options extends TraceOptions {
  cache?: StatementCache;
}

export interface Tracer {
  /** Throws an `unreadable` `EvidenceError` for code that does not parse or is over a limit. */
  trace(script: SourceFile | Text, options?: Options): Promise<Trace>;
  /** The same, but keeps only what `take` makes of the trace. Hundreds of whole traces would not fit in memory. */
  distil<Result>(
    script: SourceFile | Text,
    options: Options,
    take: (trace: Trace) => Result,
  ): Promise<Result>;
}

function prepare(shell: Shell): void {
  const { environment = {}, args } = shell.options;
  const asText = (value: Text | string): Text => (typeof value === "string" ? shell.literal(value) : value);
  shell.setText("PWD", shell.literal(shell.roots[0] ?? ""));
  for (const [name, value] of Object.entries(environment)) shell.setText(name, asText(value), true);
  shell.store.set(ARGUMENTS, { kind: "list", items: args?.map(asText) ?? [optional(shell.unknown("$@"))] });
}

function enterUncalled(shell: Shell): void {
  shell.openBranches++;
  for (const [name, { file, source, node }] of [...shell.functions]) {
    if (file !== shell.frame.file || shell.called.has(name) || shell.options.isOpaque?.(name, file)) continue;
    const origin = source.origin(node.pos);
    const calls = [UNCALLED, name].map((link) => ({ name: link, ...origin }));
    subshell(shell, () => callFunction(shell, name, [optional(shell.unknown("$@"))], calls));
  }
}

function run({ source, tree }: Script, lookUp: FileLookup, options: Options): Trace {
  const { cache } = options;
  const runStatement: typeof runNode = cache ? (shell, node) => cache.run(shell, node) : runNode;
  const shell = new Shell({ runList, runNode, runStatement, expandPieces }, source, lookUp, options);
  let failedAt: Origin | undefined;
  prepare(shell);
  shell.scripts.add(shell.frame.file);
  land(shell, ["exit", "return"], ({ arrivals }) => {
    const status = runList(shell, tree);
    if (shell.jumped && arrivals.every((arrival) => arrival.status === false))
      failedAt = arrivals.at(-1)?.origin;
    return status;
  });
  if (options.enterUncalled) enterUncalled(shell);
  for (const { command, doubts } of shell.reached) command.certain = doubts <= 0;
  const texts = shell.store.texts();
  const files = texts.filter(([name]) => name.startsWith(FILE_PREFIX));
  return {
    commands: shell.reached.map(({ command }) => command),
    scripts: [...shell.scripts],
    unfollowed: shell.unfollowed,
    written: new Map(files.map(([name, text]) => [name.slice(FILE_PREFIX.length), text])),
    variables: new Map(texts.filter(([name]) => isVariableName(name))),
    failedAt,
  };
}

const CUT_SHORT = new Error("The run lacks a sourced file.");

/** Undefined if a file must be read first. */
function runUnlessCutShort(script: Script, lookUp: FileLookup, options: Options): Trace | undefined {
  try {
    return run(script, lookUp, options);
  } catch (error) {
    if (error === CUT_SHORT) return undefined;
    if (error === LOG_IS_READ)
      return runUnlessCutShort(script, lookUp, { ...options, skipsLogs: false, cache: undefined });
    throw error;
  }
}

/** The parser and the evaluator recurse, so absurd nesting ends in a `RangeError`. */
function guardingStack<Result>(origin: Origin, body: () => Result): Result {
  try {
    return body();
  } catch (error) {
    throw error instanceof RangeError ? unreadable("it nests too deeply", origin) : error;
  }
}

/**
 * Evaluation itself never waits. A run notes the files that it lacks; they are read together, and it starts again.
 * Files are kept, so later traces through the same tracer mostly need one run and no read.
 */
export function createTracer(read: (path: string) => Promise<SourceFile | null>): Tracer {
  const files = new Map<string, SourceFile | null>();

  async function distil<Result>(
    script: SourceFile | Text,
    options: Options,
    take: (trace: Trace) => Result,
  ): Promise<Result> {
    const origin =
      "blob" in script ? { path: script.path, line: 1 } : (originAt(script) ?? { path: "", line: 1 });
    const asked = new Set<string>();

    // A function of its own, so that neither the tree nor the trace is held while files are read.
    function attempt(isFirst: boolean): { result: Result } | { missing: Set<string> } {
      const missing = new Set<string>();
      const lookUp: FileLookup = (paths, sourced) => {
        for (const path of paths) {
          asked.add(path);
          if (!files.has(path)) missing.add(path);
        }
        // Most scripts start by sourcing a library, and a run without it is wasted.
        if (isFirst && sourced && missing.size > 0) throw CUT_SHORT;
        return paths.map((path) => files.get(path)).find(Boolean) ?? undefined;
      };
      const trace = guardingStack(origin, () => {
        const parsed = "blob" in script ? parseFile(script) : parseSource(textSource(script, origin, false));
        return runUnlessCutShort(parsed, lookUp, options);
      });
      if (asked.size > MAX_FILES) throw unreadable(`it names over ${MAX_FILES} other scripts`, origin);
      return trace && missing.size === 0 ? { result: take(trace) } : { missing };
    }

    for (let round = 0; round < MAX_READ_ROUNDS; round++) {
      const outcome = attempt(round === 0);
      if ("result" in outcome) return outcome.result;
      await Promise.all([...outcome.missing].map(async (path) => files.set(path, await read(path))));
    }
    throw unreadable(`its scripts call each other over ${MAX_READ_ROUNDS} deep`, origin);
  }

  return { distil, trace: (script, options = {}) => distil(script, options, (trace) => trace) };
}
