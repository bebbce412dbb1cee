import { counted } from "../../text/phrases.ts";

const NUMBER = new Intl.NumberFormat("en-US");
const SHORT_DAY = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function formatCount(count: number): string {
  return NUMBER.format(count);
}

export function shortDay(day: string): string {
  return SHORT_DAY.format(new Date(day));
}

/** In its largest whole unit, such as "3 days". */
export function formatDuration(seconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => seconds >= each) ?? ["second", 1];
  return counted(Math.floor(seconds / size), unit);
}
