import { addDays, daysBetween } from "../text/dates.ts";

const MAX_PERIODS = 62;

export interface Period {
  /** The first and the last day, as `2026-08-03`. */
  from: string;
  to: string;
}

export interface DayCount {
  day: string;
  name: string;
  count: number;
}

export interface CountedPeriod extends Period {
  counts: Record<string, number>;
}

/** Sums counts by day, or by as few whole weeks as keep a chart readable. */
export function countByPeriod({ from, to }: Period, counts: readonly DayCount[]): CountedPeriod[] {
  const days = daysBetween(from, to) + 1;
  const step = days <= MAX_PERIODS ? 1 : 7 * Math.ceil(days / 7 / MAX_PERIODS);
  const periods = Array.from({ length: Math.ceil(days / step) }, (_, index): CountedPeriod => {
    const last = Math.min((index + 1) * step, days) - 1;
    return { from: addDays(from, index * step), to: addDays(from, last), counts: {} };
  });
  for (const { day, name, count } of counts) {
    const period = periods[Math.floor(daysBetween(from, day) / step)];
    if (period) period.counts[name] = (period.counts[name] ?? 0) + count;
  }
  return periods;
}
