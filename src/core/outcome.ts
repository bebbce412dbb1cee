import { messageOf } from "../text/describe-error.ts";
import { EvidenceError } from "../text/evidence-error.ts";

/**
 * How much a finding weighs, heaviest first. `exception` is a claim that only a maintainer can accept:
 * it is left to a person, like `judgement`, but always blocks.
 */
export const LEVELS = ["fail", "unreadable", "exception", "awaited", "judgement", "warn"] as const;
/** How much a finding weighs. `fail`, `unreadable` and `exception` block, `awaited` waits, and the rest are shown. */
export type Level = (typeof LEVELS)[number];

/** A file, and perhaps a line in it. */
export interface Place {
  path: string;
  line?: number;
  /** By default, the pull request's head. */
  commit?: string;
}

/** Texts are plain sentences; only `code spans` are markup. Renderers escape the rest. */
export interface Finding extends Partial<Place> {
  level: Level;
  /** What was found and what was expected. */
  message: string;
  /** The next step, as an imperative sentence. */
  fix?: string;
  /** Where the broken rule is written, or other places that bear on it. */
  related?: Place[];
  url?: string;
  /** Text for the reader to copy. */
  paste?: string;
}

export interface Notice extends Place {
  message: string;
}

/** What a check returns. Make one with `conclude` or `notApplicable`. */
export interface Outcome {
  applicable: boolean;
  /** Said when there are no findings. */
  summary: string;
  findings: Finding[];
  /** The evidence behind a pass, such as a workflow run. */
  url?: string;
  /** Remarks on lines that weigh nothing. */
  notices?: Notice[];
  /** When the result may change with no event to say so, such as the day after a deprecation date. */
  recheckAt?: string;
}

/**
 * The outcome of a check whose rule touches the change. With no findings it passes, and says `verified`.
 *
 * @example
 * return conclude(findings, "All 3 changed files have tests.");
 */
export function conclude(findings: Finding[], verified: string): Outcome {
  return { applicable: true, summary: verified, findings };
}

/** The outcome of a check whose rule does not touch the change. */
export function notApplicable(reason: string): Outcome {
  return { applicable: false, summary: reason, findings: [] };
}

/** The finding for something that was thrown, so that a check can report it and go on. */
export function findingFromError(error: unknown): Finding {
  if (error instanceof EvidenceError) {
    const { path, line, commit } = error.details;
    return { level: error.kind, message: error.message, path, line, commit };
  }
  return { level: "unreadable", message: `The check stopped on an error: ${messageOf(error)}` };
}
