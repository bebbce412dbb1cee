import {
  type CheckContext,
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  linkedRunFaults,
  linkFindings,
  listed,
  runFailure,
  runOn,
} from "../../../engine/pack-api.ts";
import { editedPoints, submissionOf } from "../submission/submission.ts";
import { changedSinceSweep } from "../sweep/changed-since.ts";
import { findSweep, isAwaited, type Sweep } from "../sweep/find-sweep.ts";
import { nothingToSweep, selects, sweepPlan } from "../sweep/plan.ts";
import { SWEEP_CHECK, type SweepRules, sweepRulesSchema } from "../sweep/sweep-rules.ts";
import { newChangelogEntries } from "./changelog/change.ts";

async function unsweptChanges(context: CheckContext): Promise<Finding[]> {
  const [entries, submission] = await Promise.all([newChangelogEntries(context), submissionOf(context)]);
  const unswept = editedPoints(submission).filter((point) => !entries.some((entry) => selects(entry, point)));
  const cause = unswept[0]?.causes[0];
  if (!cause) return [];
  const keys = [...new Set(unswept.map(({ entry }) => code(entry.key)))];
  return [
    {
      level: "warn",
      message: `The change affects ${listed(keys)}, which no new changelog entry names, so no sweep runs that.`,
      fix: "Add a changelog entry if the results can differ.",
      path: cause.path,
      line: cause.line,
    },
  ];
}

async function noSweep(context: CheckContext, sweep: Sweep, rules: SweepRules): Promise<Finding> {
  const linked = await linkedRunFaults(context, sweep, rules);
  const [setAside] = [...sweep.setAside].map(([id, reason]) => `Run ${id} ${reason}.`);
  const idle = sweep.trials.length > 0 ? "The runs there skipped every benchmark and eval job." : "";
  return {
    level: isAwaited(sweep, context.signoffs.length > 0) ? "awaited" : "fail",
    message: `No sweep has run on a commit of this pull request. ${linked || setAside || idle}`.trim(),
    fix: `Sweep the head: apply the label ${code(rules.label)}, or remove it and apply it again.`,
  };
}

/** The rule asks for one green sweep, so a later one that broke is only pointed out. */
function laterFailure({ trials }: Sweep): Finding[] {
  const later = runFailure(trials.filter(({ state }) => state === "failed"));
  return later ? [{ ...later, level: "warn", message: `${later.message} An earlier sweep is green.` }] : [];
}

export const runs = defineCheck({
  meta: { id: SWEEP_CHECK, title: "Sweep" },
  options: sweepRulesSchema,
  async run(context, rules) {
    const [{ points }, unswept] = await Promise.all([sweepPlan(context), unsweptChanges(context)]);
    if (points.length === 0) {
      const outcome = await nothingToSweep(context, "benchmark points");
      return { ...outcome, findings: [...outcome.findings, ...unswept] };
    }
    const [sweep, { problems }] = await Promise.all([findSweep(context), submissionOf(context)]);
    const { green } = sweep;
    if (!green)
      return conclude(
        [runFailure(sweep.trials) ?? (await noSweep(context, sweep, rules)), ...problems, ...unswept],
        "",
      );
    const ifOutdated = isAwaited(sweep, context.signoffs.length > 0) ? "awaited" : "fail";
    const [links, changes] = await Promise.all([
      linkFindings(context, sweep, rules, green),
      rules["must-be-current"] ? changedSinceSweep(context, green, points, ifOutdated) : [],
    ]);
    const findings = [...changes, ...problems, ...links, ...laterFailure(sweep), ...unswept];
    const summary = `${runOn(green)} is green in ${counted(green.results.length, "sweep job")}.`;
    return { ...conclude(findings, summary), url: green.run.url };
  },
});
