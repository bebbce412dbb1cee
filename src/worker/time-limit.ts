import { SECOND } from "./durations.ts";
import type { Host } from "./host.ts";

/** Whether the work ends, in either way, within that time. It goes on if it does not. */
export async function endsWithin(
  { sleep }: Pick<Host, "sleep">,
  ms: number,
  work: Promise<unknown>,
): Promise<boolean> {
  const timer = new AbortController();
  const ended = Promise.allSettled([work]).then(() => true);
  try {
    return await Promise.race([ended, sleep(ms, timer.signal).then(() => false)]);
  } finally {
    timer.abort();
  }
}

/** Gives up on work that hangs, which would hold up this object's next alarm. */
export async function withTimeLimit<Value>(
  host: Pick<Host, "sleep">,
  what: string,
  work: Promise<Value>,
  ms = 10 * SECOND,
): Promise<Value> {
  if (await endsWithin(host, ms, work)) return work;
  throw new Error(`${what} did not finish within ${ms / SECOND} seconds.`);
}
