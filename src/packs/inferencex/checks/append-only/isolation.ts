import { code, type Finding, listed } from "../../../../engine/pack-api.ts";
import { firstAtEachPlace } from "../../first-at-each-place.ts";
import type { AffectedPoint, Cause, Launch, Point, Setting, Submission } from "../../submission/model.ts";
import { pointLabel } from "../../submission/settings.ts";
import { violation } from "./additions.ts";
import { recipeIdentity } from "./matrix.ts";

interface Difference {
  before: Setting | undefined;
  after: Setting | undefined;
  name: string;
  /** Both sides are known for certain. */
  proven: boolean;
}

interface Comparison {
  point: Point;
  cause: Cause;
  differences: (Difference & { concurrency: number })[];
}

function lastSettings({ settings }: Launch): Map<string, Setting> {
  // A recipe lists its own concurrencies, and so has to change when one is added.
  const launched = settings.filter(
    ({ role, name }) =>
      !(role === "client" && name === "concurrencies") && !(role === "recipe" && name === "name"),
  );
  return new Map(launched.map((setting) => [`${setting.role} ${setting.kind} ${setting.name}`, setting]));
}

function differencesOf(old: Launch, now: Launch): Difference[] {
  const [befores, afters] = [lastSettings(old), lastSettings(now)];
  const isSure = (setting: Setting | undefined, launch: Launch): boolean =>
    setting ? setting.certain && setting.value !== null : launch.gaps.length === 0;
  return [...new Set([...befores.keys(), ...afters.keys()])].flatMap((key) => {
    const [before, after] = [befores.get(key), afters.get(key)];
    if (before?.value === after?.value && before?.certain === after?.certain) return [];
    return [
      {
        before,
        after,
        name: (after ?? before)?.name ?? "",
        proven: isSure(before, old) && isSure(after, now),
      },
    ];
  });
}

/** Null for a row that is new, or that no changed file reaches. */
async function compareLaunches({ base, head }: Submission, point: AffectedPoint): Promise<Comparison | null> {
  const cause = point.causes.find(({ kind }) => kind === "script" || kind === "recipe" || kind === "helper");
  const before = cause && base.entry(point.entry.key);
  if (!before) return null;
  const identity = recipeIdentity(point);
  const twins = base.pointsOf(before).filter((old) => recipeIdentity(old) === identity);
  if (twins.length === 0) return null;
  const [now, ...olds] = await Promise.all([
    head.launchesOf(point),
    ...twins.map((twin) => base.launchesOf(twin)),
  ]);
  const pairs = point.concurrencies.flatMap((concurrency) => {
    const [old, launch] = [olds.flat(), now].map((launches) =>
      launches.find((each) => each.concurrencies.includes(concurrency)),
    );
    return old && launch
      ? [differencesOf(old, launch).map((difference) => ({ ...difference, concurrency }))]
      : [];
  });
  return pairs.length > 0 ? { point, cause, differences: pairs.flat() } : null;
}

function report({ point, cause, differences }: Comparison): Finding[] {
  const proven = differences.find((difference) => difference.proven);
  if (proven) {
    const [before, after] = [proven.before, proven.after].map((setting) =>
      setting ? code(setting.value ?? "") : "unset",
    );
    const message = `${code(proven.name)} goes from ${before} to ${after} for the existing point of ${pointLabel(point)} at concurrency ${proven.concurrency}.`;
    return [
      { ...violation(message, proven.after ?? cause), fix: "Make the change apply to the new points only." },
    ];
  }
  const place = {
    path: cause.path,
    line: cause.line,
    fix: "Confirm that the change reaches only the new points.",
  };
  if (differences.length > 0) {
    const names = listed([...new Set(differences.map(({ name }) => code(name)))]);
    return [
      {
        level: "judgement",
        message: `${names} could not be shown to stay the same for the existing points of ${pointLabel(point)}.`,
        ...place,
      },
    ];
  }
  if (cause.kind === "recipe") return [];
  const message = `Existing points run the changed ${code(cause.path)}. Their launch settings stay the same; its other commands were not compared.`;
  return [{ level: "warn", message, ...place }];
}

/** Changed scripts and recipes must launch every existing point as before. */
export async function isolationFindings(submission: Submission): Promise<Finding[]> {
  const comparisons = await Promise.all(submission.points.map((point) => compareLaunches(submission, point)));
  const findings = comparisons.flatMap((comparison) => (comparison ? report(comparison) : []));
  return firstAtEachPlace(findings);
}
