/** What a retirement covers. A field that is null or false sets no limit. */
export interface Scope {
  /** A `scenarioId`. */
  scenario: string | null;
  precision: string | null;
  withoutSpeculation: boolean;
}

export const EVERYTHING: Scope = { scenario: null, precision: null, withoutSpeculation: false };

/**
 * `suspended`: announced, and marked as not yet enacted.
 * `unclear`: worded in a way that only a person can apply.
 */
export type NoticeStatus = "binding" | "suspended" | "unclear";

/** One statement of the catalogue that something is, or will be, no longer benchmarked. */
export interface Retirement extends Scope {
  /** Null for every model. */
  prefixes: string[] | null;
  /** The first day (UTC) on which it holds; null if it already does. */
  from: string | null;
  /** Whether the catalogue names the last day rather than the first without. */
  namesLastDay: boolean;
  status: NoticeStatus;
  line: number;
  /** The catalogue's own words. */
  words: string;
}

export interface Model {
  prefixes: string[];
  /** The scenarios that its row lists as active, with no end. */
  active: string[];
  line: number;
}

export interface Catalogue {
  models: Model[];
  /** The catalogue's name of each scenario, in small letters, by `scenarioId`. */
  scenarios: Map<string, string>;
  retirements: Retirement[];
}

/** A fixed-length scenario is known by its lengths, and any other by its name. */
export function scenarioId(name: string, isl: number | null, osl: number | null): string {
  return isl !== null && osl !== null ? `${isl}/${osl}` : name.toLowerCase().replace(/[\s_]+/g, "-");
}
