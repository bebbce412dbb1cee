import type { Pull } from "../../core/evidence/facts.ts";
import { publishCheckRun, type WantedCheckRun } from "../../github/publish/check-run.ts";
import type { OwnCheckRun } from "../../github/published-state.ts";
import { type QueuedPull, queuedPulls } from "../../github/pulls.ts";
import type { Peer } from "../messages.ts";
import type { Attempt } from "./attempt.ts";

/** How often to look for a group that the queue does not show yet. The waits between add up to two minutes. */
const MAX_MISSES = 6;

/** A merge queue's commit, which holds this pull request and those ahead of it. */
export interface Group {
  commit: string;
  ahead: QueuedPull[];
}

/** For a verdict that does not pass, when the queue cannot be read: what is ahead then makes no difference. */
export function requestedGroups({ memory }: Attempt): Group[] {
  return memory.value.groups.map(({ commit }) => ({ commit, ahead: [] }));
}

/** The groups that were asked for and that the queue shows. One that it keeps not showing is forgotten. */
export async function findGroups(
  { github, pull, memory }: Attempt,
  { baseRef, head }: Pull,
): Promise<Group[]> {
  if (memory.value.groups.length === 0 || baseRef === null) return [];
  const queue = await queuedPulls(github, pull.repository, baseRef);
  const place = queue.findIndex((entry) => entry.number === pull.number && entry.head === head);
  const shown = queue[place]?.groupHead;
  const groups = memory.value.groups
    .map(({ commit, misses }) => ({ commit, misses: commit === shown ? 0 : misses + 1 }))
    .filter(({ misses }) => misses <= MAX_MISSES);
  memory.update({ groups });
  return groups
    .filter(({ commit }) => commit === shown)
    .map(({ commit }) => ({ commit, ahead: queue.slice(0, place) }));
}

/** The verdicts of the pull requests ahead, each on the very head that was queued. */
export function verdictsAhead({ ahead }: Group, peers: readonly Peer[]): Peer[] {
  return ahead.map(({ number, head }) => {
    const known = peers.find((peer) => peer.number === number && peer.head === head);
    return known ?? { number, head, verdict: null };
  });
}

/** Writes the groups' check runs beside the head's, so that a failure of either leaves no approval on the other. */
export async function publishWithGroups<Result>(
  attempt: Attempt,
  onHead: Promise<Result>,
  runs: WantedCheckRun[],
  known?: OwnCheckRun[],
): Promise<Result> {
  const writes = runs.map((run) => publishCheckRun(attempt, run, known));
  await Promise.allSettled([onHead, ...writes]);
  await Promise.all(writes);
  return onHead;
}
