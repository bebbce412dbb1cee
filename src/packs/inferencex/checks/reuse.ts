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
import { findSweep } from "../sweep/find-sweep.ts";
import { nothingToSweep, sweepPlan } from "../sweep/plan.ts";

/** The results of the run that the command names are the ones that get published. */
async function namesOtherRun(context: CheckContext, { line, post }: PostedCommand): Promise<Finding[]> {
  const id = /\s(?<id>\d+)$/.exec(line)?.groups?.id;
  if (!id) return [];
  const sweep = await findSweep(context);
  if (!sweep.green || sweep.green.results.some(({ run }) => run.id === id)) return [];
  const fault = await linkFault(context, sweep, { id, repository: null });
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
