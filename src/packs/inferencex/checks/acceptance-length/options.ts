import * as z from "zod";
import { oneOrMany, pattern } from "../../../../engine/pack-api.ts";

const names = oneOrMany(z.string().min(1));

/** Which launches a curve is for, in the words of the repository's own `identities.yaml`. */
export const selectionSchema = z.object({
  model_prefixes: names,
  method: z.string(),
  draft_sample: z.string().optional(),
  draft_family: z.string().optional(),
  verify: z.string().optional(),
  draft_kv_cache_dtype: z.string().optional(),
});
export type Selection = z.infer<typeof selectionSchema>;

const pinSchema = z.strictObject({
  unit: z
    .enum(["length", "accepted-drafts", "rate"])
    .default("length")
    .describe("The length itself, the length less 1, or that divided by the draft length"),
  engines: names.optional().describe("The engines that obey it; by default, all"),
  needs: z.record(z.string(), z.string()).default({}).describe("Settings without which it has no effect"),
});
export type PinRule = z.infer<typeof pinSchema>;

const valuesSchema = z.record(z.string(), pattern).default({});

export const acceptanceOptions = z.strictObject({
  folder: z.string().describe("Where the golden curves are; `<prefix>_<method>.yaml` needs no entry below"),
  curves: z.record(z.string(), selectionSchema).default({}).describe("Curve files, and the launches of each"),
  identities: z.string().optional().describe("A file in the folder that lists the curves instead"),
  "reserved-keys": names.default([]).describe("Keys of a curve file that are not a model"),
  "draft-kv-dtype": names
    .default([])
    .describe("The settings that a curve's `draft_kv_cache_dtype` is matched with"),
  pins: z
    .record(z.string(), pinSchema)
    .describe("Settings that pin the length; the first that is set counts"),
  injected: z
    .boolean()
    .default(false)
    .describe("The launcher pins the length of rows that declare speculation"),
  "injected-engines": names.optional().describe("The engines that it can pin; by default, all"),
  "not-injected": valuesSchema.describe("Settings, and the values with which the launcher pins nothing"),
  "sampling-by-engine": z
    .record(z.string(), z.string())
    .default({})
    .describe("An engine's draft sampling where the launch states none, or `unknown`; else it is greedy"),
  verifiers: z
    .record(z.string(), valuesSchema)
    .default({})
    .describe("Kinds of verification, and their settings"),
  "thinking-off": valuesSchema.describe("Settings, and the values that turn thinking off"),
});
export type AcceptanceOptions = z.infer<typeof acceptanceOptions>;
