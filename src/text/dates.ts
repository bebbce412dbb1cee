import { code } from "./phrases.ts";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH = `(?<month>${MONTHS.join("|")})[a-z]{0,6}\\.?`;
const DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th|\\.)?";
const YEAR = "(?<year>\\d{4})";
const SPELLINGS = [
  `${YEAR} ?[-–/.年] ?(?<month>\\d{1,2}) ?[-–/.月] ?(?<day>\\d{1,2})`,
  `(?<year>20\\d\\d)(?<month>[01]\\d)(?<day>[0-3]\\d)`,
  `${MONTH}[ -]${DAY}(?:, ?|[ -])${YEAR}`,
  `${DAY}(?: of)?[ -]${MONTH},?[ -]${YEAR}`,
  `${YEAR}[ -]${MONTH}[ -]${DAY}`,
  `(?<either>\\d{1,2})[-/.](?<other>\\d{1,2})[-/.]${YEAR}`,
].map((source) => new RegExp(`(?<![\\w.])${source}(?!\\d)`, "i"));

const DAY_MS = 86_400_000;

/** A date that is written but cannot be taken at its word. */
export class DateError extends Error {
  override readonly name = "DateError";
}

function dayOf(written: string, parts: Record<string, string | undefined>): string {
  const [either, other] = [Number(parts.either), Number(parts.other)];
  if (either <= 12 && other <= 12 && either !== other) {
    throw new DateError(`The date ${code(written)} can be read in two ways; write it as year-month-day.`);
  }
  const named = MONTHS.indexOf(parts.month?.toLowerCase() ?? "") + 1;
  const month = parts.month ? named || Number(parts.month) : Math.min(either, other);
  const day = parts.day ? Number(parts.day) : Math.max(either, other);
  const date = new Date(Date.UTC(Number(parts.year), month - 1, day));
  if (date.getUTCMonth() !== month - 1) throw new DateError(`There is no such date as ${code(written)}.`);
  return date.toISOString().slice(0, 10);
}

/** The first date in a text, as `2026-08-03`; null if it has none. Throws a `DateError` rather than guess. */
export function findDay(text: string): string | null {
  const [first] = SPELLINGS.flatMap((spelling) => {
    const match = spelling.exec(text);
    return match ? [match] : [];
  }).sort((one, other) => one.index - other.index);
  return first?.groups ? dayOf(first[0], first.groups) : null;
}

/** Like `findDay`, for a text that must hold a date. */
export function requireDay(text: string): string {
  const day = findDay(text);
  if (day === null) throw new DateError(`Expected a date such as \`2026-08-03\` in ${code(text)}.`);
  return day;
}

/** The day that is `count` days later, or earlier if that is negative. Days are written as `2026-08-03`. */
export function addDays(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);
}

export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

/** A text that sorts after every ISO time on a day, since "U" follows their "T". */
export function afterDay(day: string): string {
  return `${day}U`;
}

/** The first moment of the earliest of some days, in UTC. */
export function startOfEarliest(days: readonly string[]): string | undefined {
  const [earliest] = [...days].sort();
  return earliest && `${earliest}T00:00:00.000Z`;
}

/** Whether a day has begun in UTC. Null stands for a day that is long past. */
export function hasBegun(day: string | null, now: string): boolean {
  return day === null || day <= now.slice(0, 10);
}
