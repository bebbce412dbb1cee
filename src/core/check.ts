import type * as z from "zod";
import { globMatcher } from "../text/globs.ts";
import type { Evidence } from "./evidence/evidence.ts";
import type { ChangedFile, Pull } from "./evidence/facts.ts";
import type { Snapshot } from "./evidence/snapshot.ts";
import type { Outcome } from "./outcome.ts";
import type { CheckEntry, Policy } from "./policy-schema.ts";
import type { Signoff } from "./signoff.ts";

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
  /** There is no pull request: a checkout is judged as if it were new, and nobody will confirm anything. */
  dryRun?: boolean;
}

/** All that a check's `run` is given. */
export interface CheckContext extends PullContext {
  /** The sign-offs that count. When there are none, what needs one is not held against the change. */
  signoffs: Signoff[];
}

export interface CheckMeta {
  /** What a policy names in `uses`; it ties the check to its tests and its section in docs. */
  id: string;
  title: string;
  /** It has nothing to say until someone has signed. */
  needsSignoff?: boolean;
}

/** One kind of verification, which a policy names in `uses`. Make one with `defineCheck`. */
export interface Check<Options = unknown> {
  meta: CheckMeta;
  /** The policy's `with`. */
  options: z.ZodType<Options>;
  run(context: CheckContext, options: Options): Promise<Outcome>;
  /**
   * Asks for evidence that `run` will need whoever has signed, so that it is fetched while the sign-offs are looked
   * for. Its result and its errors are ignored: `run` gets the same answers when it asks.
   */
  readAhead?(context: PullContext, options: Options): Promise<unknown>;
  /** Patterns of the files that `signoff validate --dry-run` presents as added. Without this, it leaves the check out. */
  dryRun?(policy: LoadedPolicy): readonly string[];
}

/**
 * Declares a check, and gives `run` the type of its options. `run` reads only through its context, and
 * uses no clock and no network, so that a record replays.
 *
 * @example
 * const fileCount = defineCheck({
 *   meta: { id: "file-count", title: "File count" },
 *   options: z.strictObject({ most: z.int() }),
 *   run: async ({ files }, { most }) =>
 *     conclude(files.length > most ? [{ level: "fail", message: "Too many files." }] : [], "Small enough."),
 * });
 */
export function defineCheck<Options>(check: Check<Options>): Check<Options> {
  return check;
}

/** A check as one policy sets it up. */
export interface ConfiguredCheck extends Omit<CheckEntry, "uses" | "with" | "title"> {
  id: string;
  title: string;
  check: Check;
  options: unknown;
}

/** A valid policy, with its defaults and all that it extends filled in. */
export interface LoadedPolicy extends Omit<Policy, "checks" | "extends"> {
  checks: ConfiguredCheck[];
  /** The top-level fields that packs add. Read one through its `PolicyField`. */
  packFields: Record<string, unknown>;
  /** The other repositories whose policies it extends, nearest first. */
  sharedFrom: string[];
  /** A short hash of its text, and of the shared policies that it extends. */
  version: string;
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
