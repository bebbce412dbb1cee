import {
  type CheckContext,
  commandOutcome,
  commandRuleSchema,
  defineCheck,
  type Finding,
  findCommand,
  linkFault,
  type PostedCommand,
} from "../../../engine/pack-api.ts";
import { changedSinceSweep } from "../sweep/changed-since.ts";
import { findSweep, type Sweep } from "../sweep/find-sweep.ts";
import { nothingToSweep, sweepPlan } from "../sweep/plan.ts";
import { sweepRulesOf } from "../sweep/sweep-rules.ts";

/** An older sweep may be green and still have measured something else than the head. */
async function outdated(context: CheckContext, sweep: Sweep, id: string): Promise<string | null> {
  const run = sweep.runs.find((each) => each.id === id);
  if (!run || !sweepRulesOf(context)["must-be-current"]) return null;
  const changes = await changedSinceSweep(
    context,
    { commit: run.commit, run },
    (await sweepPlan(context)).points,
    "fail",
  );
  return changes.some(({ level }) => level === "fail")
    ? "ran before this pull request changed what it swept"
    : null;
}

/** The results of the run that the command names are the ones that get published. */
async function namesOtherRun(context: CheckContext, { line, post }: PostedCommand): Promise<Finding[]> {
  const id = /\s(?<id>\d+)$/.exec(line)?.groups?.id;
  if (!id) return [];
  const sweep = await findSweep(context);
  if (!sweep.green || sweep.green.results.some(({ run }) => run.id === id)) return [];
  const fault =
    (await linkFault(context, sweep, { id, repository: null })) ?? (await outdated(context, sweep, id));
  if (!fault) return [];
  return [
    {
      level: "warn",
      message: `The reuse command names run ${id}, which ${fault}.`,
      fix: `Post it again with the green sweep's id, ${sweep.green.run.id}.`,
      url: post.url ?? undefined,
    },
  ];
}

export const reuse = defineCheck({
  meta: { id: "reuse", title: "Reuse command" },
  options: commandRuleSchema,
  async run(context, rule) {
    if ((await sweepPlan(context)).points.length === 0) return nothingToSweep(context, "benchmark points");
    const found = await findCommand(context, rule);
    return commandOutcome(found, "posted" in found ? await namesOtherRun(context, found.posted) : []);
  },
});
