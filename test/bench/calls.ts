import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../stand-in/faults.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import { percentile } from "./measure.ts";

/** Added to each call to the stand-in. */
export const LATENCY_MS = 50;
const FOR_ARTIFACTS = /artifacts|storage/;

/** The longest chain of calls of which each began after the last was answered. */
function chainLength(calls: Call[]) {
  // A timer may fire a millisecond early.
  const shortest = LATENCY_MS - 2;
  let [count, free] = [0, 0];
  for (const { at } of calls) if (at >= free) [count, free] = [count + 1, at + shortest];
  return count;
}

/** Medians over several runs. The floor is the time that the longest chain takes by itself. */
export function describeCalls(runs: Call[][]) {
  const median = (count: (calls: Call[]) => number) => percentile(runs.map(count), 0.5);
  const apart = median((calls) => calls.filter(({ path }) => FOR_ARTIFACTS.test(path)).length);
  const others = median((calls) => calls.filter(({ path }) => !FOR_ARTIFACTS.test(path)).length);
  return `${others}${apart ? `, and ${apart} for artifacts` : ""}; floor ${median(chainLength) * LATENCY_MS} ms`;
}

/** Waits until no call has begun for that long. */
export async function quietFor(ms: number, { calls }: StandIn) {
  for (let seen = -1; seen < calls.length; await sleep(ms)) seen = calls.length;
}
