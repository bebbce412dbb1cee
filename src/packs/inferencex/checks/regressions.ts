import * as z from "zod";
import {
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  groupBy,
  listed,
  notApplicable,
  oneOrMany,
  runsBehind,
} from "../../../engine/pack-api.ts";
import { findSweep, WAITS_FOR_SWEEP } from "../sweep/find-sweep.ts";
import { nothingToSweep, sweepPlan } from "../sweep/plan.ts";
import {
  artifactOption,
  type ConfiguredPoint,
  configuredPoints,
  kindOf,
  positionKey,
  positionLabel,
  publishedResults,
  type Result,
  shownMetric,
  sweepResults,
} from "../sweep/results.ts";

const named = z.record(z.string(), oneOrMany(z.string())).default({});

const metricsSchema = z.strictObject({
  artifact: artifactOption,
  higher: named.describe("Metrics that should be high, each with its field; `1/field` is a reciprocal"),
  lower: named.describe("Metrics that should be low"),
});
type Metrics = z.infer<typeof metricsSchema>;

const optionsSchema = z.strictObject({
  percent: z.number().positive().describe("How much worse than its published result a point may be"),
  "fixed-length": metricsSchema,
  agentic: metricsSchema,
});

/** Each metric that is worse, as "throughput 900 to 700 (-22%)"; null if the two share no metric. */
function worseMetrics(old: Result, now: Result, metrics: Metrics, percent: number): string[] | null {
  const compared = (["higher", "lower"] as const).flatMap((better) =>
    Object.entries(metrics[better]).flatMap(([name, fields]) => {
      const [before, after] = [old.metric(fields), now.metric(fields)];
      if (!before || !after) return [];
      const change = Math.round((1000 * (after - before)) / before) / 10;
      const text = `${name} ${shownMetric(before)} to ${shownMetric(after)} (${change > 0 ? "+" : ""}${change}%)`;
      return [{ text, isWorse: (better === "higher" ? -change : change) > percent }];
    }),
  );
  return compared.length > 0 ? compared.filter(({ isWorse }) => isWorse).map(({ text }) => text) : null;
}

function byPosition(results: Result[]): Map<string, Result[]> {
  return new Map(groupBy(results, positionKey).map((same) => [positionKey(same[0]), same]));
}

function warning(
  [first, ...others]: [ConfiguredPoint, ...ConfiguredPoint[]],
  message: string,
  fix: string,
): Finding {
  const { path, line } = first.point;
  return {
    level: "warn",
    message: `On ${code(first.curve)}, ${listed([first, ...others].map(positionLabel))} ${message}`,
    fix,
    path,
    line,
  };
}

export const regressions = defineCheck({
  meta: { id: "regressions", title: "Regressions" },
  options: optionsSchema,
  async run(context, options) {
    const { benchmarks, appendOnly } = await sweepPlan(context);
    const points = groupBy(configuredPoints(context, benchmarks), positionKey).map(([first]) => first);
    if (points.length === 0) return nothingToSweep(context, "points on a curve");
    if (appendOnly) return notApplicable("An append-only change measures no published point again.");
    const { green } = await findSweep(context);
    if (!green) return WAITS_FOR_SWEEP;

    const fields = [options["fixed-length"], options.agentic].flatMap(({ higher, lower }) =>
      Object.values({ ...higher, ...lower }),
    );
    const published = byPosition(await publishedResults(context, points, fields.flat(), green.run));
    const repeated = points.filter((point) => published.has(positionKey(point)));
    if (repeated.length === 0) return notApplicable("No swept point has a published result to compare with.");
    const swept = byPosition(await sweepResults(context, runsBehind(green.results), repeated, options));

    const unmeasured: ConfiguredPoint[] = [];
    const findings = repeated.flatMap((point): Finding[] => {
      const [olds = [], results = []] = [published, swept].map((all) => all.get(positionKey(point)));
      // Where two recipes share a position, each result is compared with the published one that is closest.
      const comparisons = results.flatMap((result) =>
        olds
          .map((old) => worseMetrics(old, result, options[kindOf(point)], options.percent))
          .filter((worse) => worse !== null)
          .sort((one, other) => one.length - other.length)
          .slice(0, 1),
      );
      if (comparisons.length === 0) unmeasured.push(point);
      const worse = comparisons.flat();
      const fix = "Confirm that this is expected.";
      return worse.length > 0
        ? [warning([point], `is worse than its published result: ${worse.join(", ")}.`, fix)]
        : [];
    });
    for (const ofCurve of groupBy(unmeasured, ({ curve }) => curve))
      findings.push(
        warning(
          ofCurve,
          "could not be compared: the sweep has no result with the published metrics.",
          "Look at the sweep's results.",
        ),
      );
    const { url } = green.run;
    const fresh = points.length - repeated.length;
    const rest = fresh > 0 ? ` ${counted(fresh, "point has", "points have")} no published result.` : "";
    return {
      ...conclude(
        // A slower image gives a finding for every point, and the advice is the same for all.
        findings.map((finding, index) =>
          index === 0 ? { ...finding, url } : { ...finding, fix: undefined },
        ),
        `No metric is more than ${options.percent}% worse than published in ${counted(repeated.length, "point")}.${rest}`,
      ),
      url,
    };
  },
});
