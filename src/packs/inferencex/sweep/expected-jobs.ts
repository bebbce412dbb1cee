import { code, type ExpectedJob, groupBy, type JobRules } from "../../../engine/pack-api.ts";
import type { Point } from "../submission/model.ts";
import { type JobName, jobIdentity, namesSeries, parseJobName } from "./job-names.ts";
import { groupsFor, type SweepPlan } from "./plan.ts";
import { seriesLabel, seriesName } from "./series.ts";
import type { SweepRules } from "./sweep-rules.ts";

export function isInGroups({ group }: JobName, groups: readonly string[]): boolean {
  return groups.some((name) => name.toLowerCase() === group);
}

/** The groups whose jobs must be green. */
export function sweptGroups(rules: SweepRules): string[] {
  return [
    ...[rules["benchmark-groups"], rules["eval-groups"]].flatMap(Object.keys),
    ...rules["canary-groups"],
  ];
}

function bySeriesAndScenario(points: Point[]): [Point, ...Point[]][] {
  return groupBy(points, ({ entry, scenario }) => `${seriesName(entry)} ${entry.multinode} ${scenario.name}`);
}

function benchmarkGroups(
  points: [Point, ...Point[]],
  plan: SweepPlan,
  rules: SweepRules,
  now: string,
): string[] {
  const all = rules["benchmark-groups"];
  const own = groupsFor(points[0], all, now);
  // The canary's point is not run again, so it may be all that a very short series has.
  const byRow = own.some((name) => all[name]?.["one-job-per-row"]);
  const jobs = byRow ? points.length : points.flatMap(({ concurrencies }) => concurrencies).length;
  const mayBeOnePoint = plan.appendOnly || jobs === 1;
  return [...(own.length > 0 ? own : Object.keys(all)), ...(mayBeOnePoint ? rules["canary-groups"] : [])];
}

/** One job for each series and scenario must have executed, and every benchmark and eval job must be green. */
export function sweepJobRules(plan: SweepPlan, rules: SweepRules, now: string): JobRules {
  const parsed = new Map<string, JobName>();
  const parse = (name: string): JobName => {
    const jobName = parsed.get(name) ?? parseJobName(name);
    parsed.set(name, jobName);
    return jobName;
  };
  const expect = ({ entry }: Point, groups: string[]): ExpectedJob => ({
    label: `${code(groups[0] ?? "")} for ${seriesLabel(entry)}`,
    matches: ({ job }) => isInGroups(parse(job.name), groups) && namesSeries(parse(job.name), entry, rules),
  });
  const everyGroup = sweptGroups(rules);
  return {
    expected: [
      ...bySeriesAndScenario(plan.benchmarks).map((points) =>
        expect(points[0], benchmarkGroups(points, plan, rules, now)),
      ),
      ...bySeriesAndScenario(plan.evals).map(([point]) =>
        expect(point, groupsFor(point, rules["eval-groups"], now)),
      ),
    ],
    matters: ({ job }) => isInGroups(parse(job.name), everyGroup),
    identity: jobIdentity,
  };
}
