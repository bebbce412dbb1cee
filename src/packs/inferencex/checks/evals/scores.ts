import { code, type Finding, groupBy, listed } from "../../../../engine/pack-api.ts";
import { type EvalRow, rowLabel, shownScore } from "./eval-rows.ts";
import type { Thresholds } from "./thresholds.ts";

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

/** Rows that trail the best row of their model and task by more than so many combined standard errors. */
export function weakerThanBest(rows: EvalRow[], standardErrors: number): Finding[] {
  const scored = rows.flatMap((row) => (row.score === null ? [] : [{ ...row, score: row.score }]));
  return groupBy(scored, ({ model, task }) => `${model} ${task}`).flatMap((peers): Finding[] => {
    const best = peers.reduce((one, other) => (other.score > one.score ? other : one));
    const lower = peers.filter(({ score }) => score < best.score);
    const spread = ({ standardError }: EvalRow): number | null =>
      standardError === null || best.standardError === null
        ? null
        : Math.hypot(standardError, best.standardError);
    const weak = lower.filter((row) => best.score - row.score > standardErrors * (spread(row) ?? Infinity));
    const untold = lower.filter((row) => spread(row) === null);
    const trail = (some: EvalRow[]): string =>
      `On ${code(best.task)}, ${listed(some.map(scoreOf), { most: 3 })}, while ${scoreOf(best)}`;
    if (weak.length > 0)
      return [
        {
          level: "fail",
          message: `${trail(weak)}: a gap of more than ${standardErrors} combined standard errors.`,
          fix: "Re-run the weaker eval, or explain the gap in the sign-off.",
        },
      ];
    if (untold.length === 0) return [];
    return [
      { level: "judgement", message: `${trail(untold)}. With no standard error, the gap cannot be weighed.` },
    ];
  });
}
