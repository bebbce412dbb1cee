import * as z from "zod";
import { oneOrMany, places } from "../../../../engine/pack-api.ts";

const value = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const names = oneOrMany(z.string().min(1));

const conditionSchema = z
  .strictObject({
    prefix: names,
    precision: names,
    framework: names,
    engine: names,
    hardware: names,
    runner: names,
    scenario: names.describe("Such as `agentic` or `8k1k`"),
    multinode: z.boolean(),
    speculative: z.boolean(),
  })
  .partial();
export type Condition = z.infer<typeof conditionSchema>;

const DEMANDS = ["is", "one-of", "none-of", "at-least", "at-most"] as const;

const requirementSchema = z
  .strictObject({
    setting: names.describe("Arguments or variables; `*` stands for any text, and dots lead into JSON"),
    roles: oneOrMany(z.enum(["aggregate", "prefill", "decode", "frontend", "client", "recipe"])).default([
      "aggregate",
      "prefill",
      "decode",
    ]),
    when: conditionSchema.default({}).describe("Narrows this one requirement"),
    "unless-on": names.default([]).describe("Settings of the same roles, any of which lifts it when on"),
    is: z
      .enum(["absent", "present"])
      .optional()
      .describe("`present` means in each of the roles that the point has"),
    "one-of": oneOrMany(value).optional(),
    "none-of": oneOrMany(value).optional(),
    "at-least": z.number().optional(),
    "at-most": z.number().optional(),
    otherwise: z.enum(["fail", "warn", "judgement"]).default("fail"),
    because: z.string().optional().describe("A sentence added to the finding"),
  })
  .refine(
    (fields) => DEMANDS.some((demand) => fields[demand] !== undefined),
    `expected one of ${DEMANDS.join(", ")}`,
  );
export type Requirement = z.infer<typeof requirementSchema>;

export const ruleSchema = z.strictObject({
  when: conditionSchema.default({}).describe("The points that the rule is about; `*` works in names"),
  require: oneOrMany(requirementSchema),
  "shared-helpers": z
    .boolean()
    .default(false)
    .describe("Also judge points that only a changed helper reaches"),
  "except-models-in": z
    .strictObject({
      catalogue: places,
      commit: z.string().regex(/^[0-9a-f]{40}$/, "expected a full commit id"),
    })
    .optional()
    .describe("Exempts the models that the catalogue listed at a commit"),
  passes: z.string().optional().describe("What a pass shows, such as `The stream interval is at most 60`"),
  "left-to-a-person": z.string().optional().describe("The part of the rule that settings cannot show"),
});
export type Rule = z.infer<typeof ruleSchema>;
