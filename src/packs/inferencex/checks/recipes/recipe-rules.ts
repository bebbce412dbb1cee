import * as z from "zod";
import { globs, oneOrMany, pattern } from "../../../../engine/pack-api.ts";

const names = oneOrMany(z.string().min(1));

const majorSettingSchema = z.strictObject({
  names: names.describe("An argument or variable, then its other names"),
  compare: z
    .enum(["value", "use"])
    .default("value")
    .describe("With use, only whether it is on or above 1 counts"),
  "if-missing": z
    .enum(["fail", "judgement"])
    .default("fail")
    .describe("judgement, where the engine may infer it"),
  "implied-by": z
    .record(z.string(), z.string())
    .default({})
    .describe("For a value, a switch that selects it too"),
});
export type MajorSetting = z.infer<typeof majorSettingSchema>;

const upstreamSchema = z.strictObject({
  repository: z.string().describe("Where the engine's recipes are kept; `lookups` must list it"),
  files: globs.describe("Its recipe files"),
  pages: z
    .record(z.string(), names)
    .describe("For the start of a published page's address, the folders it is built from"),
  strategies: z
    .record(z.string(), names)
    .default({})
    .describe("The arguments that a recipe's named strategies add"),
  major: z.array(majorSettingSchema).describe("The settings that the recipe must state too"),
});
export type Upstream = z.infer<typeof upstreamSchema>;

export const recipeRulesSchema = z.strictObject({
  upstreams: z.record(z.string(), upstreamSchema).describe("By engine"),
  multinode: z.boolean().default(false).describe("Whether multi-node points need a recipe too"),
  disaggregation: pattern
    .optional()
    .describe("What a recipe that covers separate prefill and decode workers has"),
  hardware: z.record(z.string(), names).default({}).describe("Recipes' names for groups of hardware"),
  "harness-only": names
    .default([])
    .describe("Settings that only fit a server to the benchmark, which no recipe need state; `*` works"),
  defaults: names.default([]).describe("Values that leave the choice to the engine"),
  synonyms: z.record(z.string(), z.string()).default({}).describe("Values that mean the same as another"),
});
export type RecipeRules = z.infer<typeof recipeRulesSchema>;
