import * as z from "zod";
import {
  day,
  EvidenceError,
  linkRuleShape,
  oneOrMany,
  type PullContext,
  workflowFile,
} from "../../../engine/pack-api.ts";

const names = oneOrMany(z.string().min(1));

const groupSchema = z.strictObject({
  scenarios: names.describe("The scenarios whose points it runs"),
  multinode: z.boolean().default(false),
  "min-concurrency": z.int().default(0).describe("Points that stay below this get no job"),
  "one-job-per-row": z.boolean().default(false).describe("One job runs all the concurrencies of a row"),
  since: day.optional().describe("The day on which the workflow gained the group"),
});
export type JobGroup = z.infer<typeof groupSchema>;

export const sweepRulesSchema = z.strictObject({
  workflow: workflowFile.describe("The workflow that sweeps a pull request"),
  forks: z
    .strictObject({
      workflow: workflowFile,
      title: z
        .string()
        .min(1)
        .describe("What the run's title holds before the commit, with {pr} for the number"),
    })
    .optional()
    .describe("The workflow that is dispatched from the target branch to sweep a fork"),
  label: z.string().describe("The label to recommend for a full sweep"),
  "partial-labels": names.default([]).describe("A run under one of these never counts"),
  "evals-only-labels": names
    .default([])
    .describe("A run under one of these counts only if no benchmark is due"),
  "benchmark-groups": z.record(z.string(), groupSchema).describe("By the start of their jobs' names"),
  "eval-groups": z.record(z.string(), groupSchema),
  "canary-groups": names.default([]).describe("Groups that run one point ahead of the others"),
  "other-groups": names.default([]).describe("Groups that name a config, but are no part of the sweep"),
  "framework-names": z.record(z.string(), z.string()).default({}).describe("Short names that jobs use"),
  "must-be-current": z.boolean().default(false).describe("A change to what was swept asks for a new sweep"),
  unswept: z
    .enum(["warn", "fail"])
    .default("warn")
    .describe("What a changed launch does that no changelog entry sweeps"),
  published: z
    .strictObject({
      api: z.url().describe("The API of published results; `lookups.sites` must list its host"),
      names: z
        .record(z.string(), z.string())
        .default({})
        .describe("What it calls a model prefix, precision or framework"),
    })
    .optional(),
  ...linkRuleShape,
});
export type SweepRules = z.infer<typeof sweepRulesSchema>;

export const SWEEP_CHECK = "runs";

/** The checks that read a sweep's results take their idea of a sweep from the options of `runs`. */
export function sweepRulesOf({ policy }: PullContext): SweepRules {
  const configured = policy.checks.find(({ check }) => check.meta.id === SWEEP_CHECK);
  if (!configured) throw new EvidenceError("unreadable", "This check needs the check `runs` in the policy.");
  return configured.options as SweepRules;
}
