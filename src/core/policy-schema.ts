import * as z from "zod";
import { checklistSchema } from "./checklist-schema.ts";
import { conditionSchema, exemptionSchema } from "./condition-schema.ts";
import { roleSchema } from "./evidence/facts.ts";
import { day, globs, oneOrMany, pattern } from "./fields.ts";

const id = z.string().regex(/^[a-z][a-z0-9-]*$/, "expected an id of small letters, digits and dashes");
const repository = z.string().regex(/^[\w.-]+\/[\w.-]+$/, "expected owner/name");

export const checkEntrySchema = z.strictObject({
  uses: z.string().optional().describe("The kind of check; by default, its id"),
  title: z.string().optional(),
  number: z.int().min(0).optional().describe("The number that reviewers know it by"),
  verifies: oneOrMany(z.string()).default([]).describe("Ids of the template items that it verifies"),
  "only-if-ticked": z.boolean().default(false).describe("Runs only when an item that it verifies is ticked"),
  advisory: z.boolean().default(false).describe("A failure only warns"),
  judgement: z.enum(["stands", "blocks"]).default("stands").describe("What is left to a person"),
  "overridden-by": oneOrMany(roleSchema)
    .optional()
    .describe("Roles that may override it by name, in place of `overrides.roles`"),
  since: day.optional().describe("The first day (UTC) on which it takes effect"),
  paths: globs.optional().describe("Runs only when one of these paths changes"),
  if: oneOrMany(conditionSchema).optional().describe("Runs only when one of these conditions holds"),
  unless: oneOrMany(exemptionSchema).optional().describe("Does not run when one of these conditions holds"),
  with: z.record(z.string(), z.unknown()).default({}).describe("The check's own options"),
});
export type CheckEntry = z.infer<typeof checkEntrySchema>;

const requiredSchema = z.strictObject({
  paths: globs.default(["**"]).describe("A change to one of these needs a sign-off"),
  "owners-beyond": oneOrMany(z.string())
    .optional()
    .describe("So does one to a path with other owners than these"),
  branches: globs.default(["**"]).describe("Target branches that are guarded"),
  unless: oneOrMany(
    // `exempt-authors` also asks who pushed.
    exemptionSchema.refine(({ author }) => !author, "expected `exempt-authors` in place of `author`"),
  )
    .optional()
    .describe("No sign-off is needed when one of these conditions holds"),
  "exempt-authors": oneOrMany(z.string()).default([]),
});

const guideSchema = z.strictObject({
  welcome: z.string().describe("Markdown that opens the guide comment"),
  label: z.string().optional().describe("The label that starts the workflow"),
  workflow: z.string().optional().describe("The workflow file whose latest run is linked"),
  artifact: pattern.optional().describe("Link only a run that left an artifact of this name"),
  links: z.record(z.string(), z.string()).default({}).describe("Link titles and URLs, with {run} for its id"),
});

export type Guide = z.infer<typeof guideSchema>;

export const policySchema = z.strictObject({
  extends: oneOrMany(z.string())
    .optional()
    .describe("A built-in policy to start from, or owner/repo[:path] of the same owner"),
  repository: repository.optional().describe("Used where a local clone does not say which repository it is"),
  mode: z.enum(["enforce", "advise", "shadow"]).default("enforce"),
  "check-name": z
    .string()
    .regex(/^[\w][\w ./-]{0,99}$/)
    .refine((name) => !name.includes("--"))
    .default("signoff"),
  required: requiredSchema.prefault({}),
  checklists: z
    .record(id, checklistSchema)
    .refine((all) => Object.keys(all).length > 0, "expected at least one checklist"),
  checks: z.record(id, checkEntrySchema).default({}),
  overrides: z
    .strictObject({
      roles: oneOrMany(roleSchema).default(["admin", "maintain"]),
      "own-pull-request": z.boolean().default(false),
    })
    .prefault({}),
  freshness: z
    .strictObject({
      "append-only-lists": globs.default([]).describe("YAML lists whose new entries may move"),
      "filled-in": oneOrMany(z.string())
        .default([])
        .describe("Fields of those entries that may be filled in"),
    })
    .prefault({}),
  lookups: z
    .strictObject({
      repositories: oneOrMany(z.string())
        .default([])
        .describe("Other repositories that checks may read; globs work"),
      hosts: oneOrMany(z.string()).default([]).describe("Image registries that checks may ask"),
      sites: oneOrMany(z.string())
        .default([])
        .describe("Hosts whose published results and pages checks may read"),
    })
    .prefault({}),
  guide: guideSchema.optional(),
});
export type Policy = z.infer<typeof policySchema>;
export type Mode = Policy["mode"];

export const POLICY_PATH = ".github/signoff.yaml";
