import { code, type Finding, groupBy, listed } from "../../../../engine/pack-api.ts";
import { type EvalRow, type PublishedEval, rowLabel, type Score } from "./eval-rows.ts";
import type { Thresholds } from "./thresholds.ts";

function shownScore(score: number | null): string {
  return String(Number(score?.toFixed(4)));
}

function scoreOf(row: EvalRow): string {
  return `${rowLabel(row)} ${row.score === null ? "has no score" : `scores ${shownScore(row.score)}`}`;
}

export function belowThreshold(rows: EvalRow[], thresholds: Thresholds): Finding[] {
  return groupBy(rows, ({ prefix, task }) => `${prefix} ${task}`).flatMap((peers): Finding[] => {
    const [{ prefix, task }] = peers;
    const { least, place } = thresholds(prefix, task);
    const low = peers.filter(({ score }) => (score ?? 0) < least);
    if (low.length === 0) return [];
    return [
      {
        level: "fail",
        message: `On ${code(task)}, ${listed(low.map(scoreOf), { most: 3 })}; the threshold is ${least}.`,
        fix: "Find what costs the accuracy, and sweep again.",
        related: place && [place],
      },
    ];
  });
}

/** The rows that trail one reference by more than so many combined standard errors. `other` describes it. */
function weakerThan(reference: Score, other: string, rows: EvalRow[], standardErrors: number): Finding[] {
  const gap = ({ score }: EvalRow): number => (score === null ? 0 : (reference.score ?? 0) - score);
  const spread = ({ standardError }: EvalRow): number | null =>
    standardError === null || reference.standardError === null
      ? null
      : Math.hypot(standardError, reference.standardError);
  const weak = rows.filter((row) => gap(row) > standardErrors * (spread(row) ?? Infinity));
  const unweighed = rows.filter((row) => gap(row) > 0 && spread(row) === null);
  const trail = (some: EvalRow[]): string =>
    `On ${code(reference.task)}, ${listed(some.map(scoreOf), { most: 3 })}, while ${other}`;
  if (weak.length > 0)
    return [
      {
        level: "fail",
        message: `${trail(weak)}: a gap of more than ${standardErrors} combined standard errors.`,
        fix: "Run the weaker eval again. If the gap is harmless, say so in the sign-off, on a line that gives the rerun's score or link.",
      },
    ];
  if (unweighed.length === 0) return [];
  return [
    {
      level: "judgement",
      message: `${trail(unweighed)}. With no standard error, the gap cannot be weighed.`,
    },
  ];
}

/** Holds each row against the best row of its model and task in the same sweep. */
export function weakerThanBest(rows: EvalRow[], standardErrors: number): Finding[] {
  return groupBy(rows, ({ model, task }) => `${model} ${task}`).flatMap((peers) => {
    const best = peers.reduce((one, other) => ((other.score ?? 0) > (one.score ?? 0) ? other : one));
    return weakerThan(best, scoreOf(best), peers, standardErrors);
  });
}

/**
 * The published result that a row is held against: the newest of its model, precision and task. The same hardware,
 * framework and speculation come first, and then the same topology.
 */
export function closestPublished(row: EvalRow, published: PublishedEval[]): PublishedEval | undefined {
  const { model, precision, hardware, framework, speculation } = row.setUp;
  const isExact = ({ setUp }: Score): number =>
    Number(setUp.hardware === hardware && setUp.framework === framework && setUp.speculation === speculation);
  const distance = ({ concurrency }: Score): number => Math.abs((concurrency ?? 0) - (row.concurrency ?? 0));
  return published
    .filter(
      ({ setUp, task, score }) =>
        setUp.model === model && setUp.precision === precision && task === row.task && score !== null,
    )
    .sort(
      (one, other) =>
        isExact(other) - isExact(one) ||
        Number(other.topology === row.topology) - Number(one.topology === row.topology) ||
        other.date.localeCompare(one.date) ||
        (other.url ?? "").localeCompare(one.url ?? "") ||
        distance(one) - distance(other),
    )[0];
}

export function weakerThanPublished(
  rows: EvalRow[],
  published: PublishedEval[],
  standardErrors: number,
): Finding[] {
  const references = rows.map((row) => closestPublished(row, published));
  return [...new Set(references)].flatMap((reference) => {
    if (!reference) return [];
    const { setUp, date, url, score } = reference;
    const name = code(
      Object.values(setUp)
        .filter((word) => word !== "none")
        .join(" "),
    );
    const run = /\/runs\/(?<id>\d+)/.exec(url ?? "")?.groups?.id;
    const other = `the published result of ${name} (${date}${run ? `, run ${run}` : ""}) is ${shownScore(score)}`;
    return weakerThan(
      reference,
      other,
      rows.filter((_, index) => references[index] === reference),
      standardErrors,
    );
  });
}
