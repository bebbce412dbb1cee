/** GitHub's API may show a change this long after it happened: 30 s, and some more for the clocks. */
export const USUAL_LAG_MS = 35_000;
/** How long to keep looking for a change that is known to have happened. */
export const LONGEST_LAG_MS = 10 * 60_000;

/** Whether the API may not yet show all that happened at that time. Both times are ISO 8601. */
export function isRecent(time: string, now: string): boolean {
  return Date.parse(now) - Date.parse(time) < USUAL_LAG_MS;
}
