import type { Peer, Push, Summary } from "../messages.ts";
import { watchesPaths } from "../watch.ts";
import { type Entry, headOf } from "./pull-index.ts";

/** What a push means for a pull request: nothing, that its rules stand on a newer commit, or that they may differ. */
export function effectOfPush(
  summary: Summary,
  push: Push,
  paths: ReadonlySet<string> | null,
): "none" | "same" | "changed" {
  if (summary.baseRef !== push.branch || summary.rulesCommit === push.after) return "none";
  const follows = summary.rulesCommit === push.before;
  return follows && paths && !watchesPaths(summary.watch, paths) ? "same" : "changed";
}

export function answersFor(entry: Entry, commit: string): boolean {
  return headOf(entry) === commit || (entry.summary?.groups.includes(commit) ?? false);
}

/** The other pull requests whose verdicts bear on this one's check runs. */
export function peersOf(summary: Summary, others: readonly Entry[]): Peer[] {
  return others
    .filter((entry) => headOf(entry) === summary.head || summary.ahead.includes(entry.pull.number))
    .map((entry) => ({
      number: entry.pull.number,
      head: headOf(entry),
      verdict: entry.summary?.verdict ?? null,
    }))
    .sort((one, other) => one.number - other.number);
}

/** The other pull requests whose check runs depend on a verdict that has just changed. */
export function dependantsOf(
  number: number,
  before: Entry | undefined,
  after: Summary | null,
  others: readonly Entry[],
): Entry[] {
  if (before?.summary?.head === after?.head && before?.summary?.verdict === after?.verdict && after)
    return [];
  const heads = [before && headOf(before), after?.head];
  return others.filter(
    ({ summary }) => summary && (heads.includes(summary.head) || summary.ahead.includes(number)),
  );
}
