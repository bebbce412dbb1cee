import * as z from "zod";
import { oneOrMany } from "../../../../engine/pack-api.ts";
import { pointKindShape } from "../../submission/layout-schema.ts";
import { SERVER_ROLES } from "../../submission/settings.ts";
import { pinsSchema } from "./pins.ts";

const names = oneOrMany(z.string().min(1)).default([]);
const byRole = z.partialRecord(z.enum(SERVER_ROLES), oneOrMany(z.string())).default({});

const agreementSchema = z.strictObject({
  tp: names.describe("Settings that hold a role's tensor parallelism"),
  dp: names.describe("Settings that hold its data parallelism, by which a row's `tp` may be multiplied"),
  "dp-multiplies": names.describe("Engines for which it must be, and for which it means `dp-attn`"),
  ep: names.describe("Settings that hold its expert parallelism"),
  "ep-switch": names.describe("Settings that only switch expert parallelism on"),
  "dp-attn": names.describe("Settings that switch data-parallel attention"),
  pp: names.describe("Settings that hold its pipeline parallelism"),
  dcp: names.describe("Settings that hold its decode context parallelism"),
  pcp: names.describe("Settings that hold its prefill context parallelism"),
  "defaults-to-1": z.boolean().default(false).describe("Parallelism that a recipe does not state is off"),
  workers: byRole.describe("Dotted keys of each role's number of workers in a recipe"),
  gpus: byRole.describe("Dotted keys of the GPUs of each of those workers"),
  nodes: byRole.describe("Dotted keys of each role's number of nodes"),
  "gpus-per-node": names.describe("Dotted keys of the GPUs in a node"),
  engine: names.describe("Dotted keys of a recipe's engine"),
  labels: z
    .record(z.string(), z.string())
    .default({})
    .describe("Fields of the row, and the dotted key by which a recipe may restate each"),
  "max-length": names.describe("Settings that must be at least ISL + OSL"),
  "other-lengths": names.describe(
    "The same in other engines: one that holds no output fails, and a short one warns",
  ),
  checkpoint: names.describe("Settings by which a server could load another checkpoint than the entry's"),
  "same-in-evals": names.describe("Settings that a row's recipe for evals should not change"),
  "launcher-sets": z
    .array(z.strictObject({ ...pointKindShape, under: z.string().optional(), keys: names }))
    .default([])
    .describe("Dotted keys, perhaps `under` a common one, that the launcher sets and refuses in a recipe"),
});
export type Agreement = z.infer<typeof agreementSchema>;

export const optionsSchema = z.strictObject({
  agreement: agreementSchema.optional().describe("Rows must resolve to recipes that agree with them"),
  "images-exist": z.boolean().default(false).describe("New images must be in their registries"),
  pins: pinsSchema.optional().describe("Orchestration must be pinned to a commit or a release tag"),
});
export type Options = z.infer<typeof optionsSchema>;

/** The settings that the comparison of a row with its recipe can depend on. */
export function comparedSettings(rules: Agreement): string[] {
  const byRoles = [rules.workers, rules.gpus, rules.nodes].flatMap((keys) => Object.values(keys).flat());
  const { tp, dp, ep, pp, dcp, pcp, engine } = rules;
  const others = [rules["ep-switch"], rules["dp-attn"], rules["gpus-per-node"], rules["max-length"]];
  return [
    tp,
    dp,
    ep,
    pp,
    dcp,
    pcp,
    engine,
    byRoles,
    ...others,
    rules["other-lengths"],
    rules.checkpoint,
  ].flat();
}
