import type { LabelEvent } from "../../../engine/pack-api.ts";

/** Whether a pull request had a label at a time, going by the label's events, or else by what it has now. */
export function hadLabel(label: string, at: string, events: LabelEvent[], present: string[]): boolean {
  const isIt = (name: string): boolean => name.toLowerCase() === label.toLowerCase();
  const own = events
    .filter((event) => isIt(event.label))
    .sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
  const last = own.findLast((event) => Date.parse(event.at) <= Date.parse(at));
  if (last) return last.added;
  return own[0] ? !own[0].added : present.some(isIt);
}
