import type { Evidence } from "../evidence/evidence.ts";
import type { ChangedFile, Pull } from "../evidence/facts.ts";
import type { Snapshot } from "../evidence/snapshot.ts";
import type { LoadedPolicy } from "../policy/load.ts";
import type { Signoff } from "../signoff/signoff.ts";
import { globMatcher } from "../text/globs.ts";

/** The pull request under evaluation. One object serves a whole evaluation. */
export interface PullContext {
  evidence: Evidence;
  policy: LoadedPolicy;
  pull: Pull;
  now: string;
  files: ChangedFile[];
  /** Every path that the change touches, with both names of a renamed file. */
  paths: string[];
  head: Snapshot;
  /** The merge base. */
  base: Snapshot;
  /** The target branch's tip. Rules are read here and nowhere else. */
  rules: Snapshot;
}

export interface CheckContext extends PullContext {
  /** The sign-offs that count. When there are none, what needs one is not held against the change. */
  signoffs: Signoff[];
}

/** Makes work that several checks need happen once for each evaluation. */
export function oncePerEvaluation<Context extends PullContext, Value>(
  compute: (context: Context) => Value,
): (context: Context) => Value {
  const computed = new WeakMap<Evidence, { value: Value }>();
  return (context) => {
    const entry = computed.get(context.evidence) ?? { value: compute(context) };
    computed.set(context.evidence, entry);
    return entry.value;
  };
}

/** Whether the change touches one of the paths; with no patterns, it always does. */
export function touches(context: PullContext, patterns: readonly string[] | undefined): boolean {
  return patterns === undefined || context.paths.some(globMatcher(patterns));
}
