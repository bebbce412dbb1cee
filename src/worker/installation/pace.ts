import { MINUTE } from "../durations.ts";
import type { Reason } from "../messages.ts";
import { type Entry, LANES, type Lane, laneOf } from "./pull-index.ts";

/** At about ten GitHub calls for an evaluation, no hour of paced work reaches 1,000 calls. */
const WAKE_INTERVAL = MINUTE;
/** How many may go at once after a quiet spell. Unsigned ones cannot use up what signed ones may need. */
const BURSTS: Record<Lane, number> = { direct: Number.POSITIVE_INFINITY, signed: 30, other: 10 };

export interface Turn {
  entry: Entry;
  lane: Lane;
  reason: Reason;
  /** When it is wanted, were there no pace to keep. */
  wantedAt: number;
}

function turnOf(entry: Entry): Turn[] {
  const { queued, summary } = entry;
  if (queued) return [{ entry, lane: queued.lane, reason: queued.reason, wantedAt: queued.at }];
  if (!summary?.recheckAt) return [];
  return [
    { entry, lane: laneOf(entry), reason: { cause: "recheck", quiet: true }, wantedAt: summary.recheckAt },
  ];
}

/** Signed pull requests come first, and among them the approved ones, whose verdict is the worst to leave stale. */
function rank({ lane, entry }: Turn): number {
  return 2 * LANES.indexOf(lane) + (entry.summary?.verdict === "APPROVED" ? 0 : 1);
}

export function turnsOf(entries: readonly Entry[]): Turn[] {
  return entries
    .flatMap(turnOf)
    .sort((one, other) => rank(one) - rank(other) || one.wantedAt - other.wantedAt);
}

/** `paidUntil` is when the wakes made so far would have ended, had they been evenly spaced. */
export function allowedAt({ lane, wantedAt }: Turn, paidUntil: number): number {
  return Math.max(wantedAt, paidUntil - (BURSTS[lane] - 1) * WAKE_INTERVAL);
}

export function payFor({ lane }: Turn, paidUntil: number, now: number): number {
  return lane === "direct" ? paidUntil : Math.max(paidUntil, now) + WAKE_INTERVAL;
}
