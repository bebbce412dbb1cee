import type * as z from "zod";
import type { Check, LoadedPolicy } from "./check.ts";

/** A top-level field of the policy that belongs to a pack. */
export interface PolicyField<Value = unknown> {
  name: string;
  schema: z.ZodType<Value>;
  /** Undefined where the policy does not set it. */
  read(policy: LoadedPolicy): Value | undefined;
}

/** Checks, with the policies and the policy fields that go with them. */
export interface Pack {
  /** Names the pack in error messages. */
  name: string;
  checks?: readonly Check[];
  /** YAML texts, by the name that a policy gives in `extends`. */
  policies?: Readonly<Record<string, string>>;
  fields?: readonly PolicyField[];
}

/**
 * Groups checks into a pack, for `--pack FILE` and `createWorker({ packs })`.
 *
 * @example
 * export default definePack({ name: "size", checks: [fileCount] });
 */
export function definePack(pack: Pack): Pack {
  return pack;
}

/**
 * Declares a top-level field of the policy, for settings that several checks of a pack share.
 *
 * @example
 * const limits = defineField("limits", z.strictObject({ files: z.int() }));
 * const most = limits.read(context.policy)?.files;
 */
export function defineField<Value>(name: string, schema: z.ZodType<Value>): PolicyField<Value> {
  // The loader has parsed the value with this schema.
  return { name, schema, read: (policy) => policy.packFields[name] as Value | undefined };
}
