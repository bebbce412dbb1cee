import { fitsWildcard } from "../../engine/pack-api.ts";

/** Whether a pattern names this job, whatever matrix values GitHub has added in brackets. */
export function namesJob(pattern: string, name: string): boolean {
  return [pattern, `${pattern} (*`].some((each) => fitsWildcard(each.toLowerCase(), name.toLowerCase()));
}

/** The same, or the name is that of a job in the workflow which it calls. GitHub puts those after a slash. */
export function coversJob(pattern: string, name: string): boolean {
  return namesJob(pattern, name) || namesJob(`${pattern} / *`, name);
}
