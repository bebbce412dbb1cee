import { EvidenceError } from "../../../engine/pack-api.ts";
import type { Origin } from "./text.ts";

/** Characters in one script, and in one value. */
export const MAX_SCRIPT_LENGTH = 512 * 1024;
/** `$(` in one script, and how deep they nest: the parser's time grows with the square of the depth. */
export const MAX_SUBSTITUTIONS = 5000;
export const MAX_SUBSTITUTION_DEPTH = 40;
/** Functions, sourced files and child shells inside each other. */
export const MAX_CALL_DEPTH = 40;
/** Work for one trace: roughly one step for each command and word. */
export const MAX_STEPS = 400_000;
/** Rounds of a loop that are followed one by one. The rest count as one undecided round. */
export const MAX_LOOP_ROUNDS = 128;
/** Files that one trace may read, and the rounds of reads that it may take. */
export const MAX_FILES = 200;
export const MAX_READ_ROUNDS = 12;

export function unreadable(problem: string, { path, line }: Origin): EvidenceError {
  return new EvidenceError("unreadable", `The shell code cannot be read: ${problem}.`, { path, line });
}
