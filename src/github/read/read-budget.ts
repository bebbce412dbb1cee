import { EvidenceError } from "../../text/evidence-error.ts";
import { sizeOf } from "./read-cache.ts";

/** Counts the text that one evaluation holds, and refuses more before the heap runs out. */
export class ReadBudget {
  /** In characters. */
  used = 0;
  readonly #limit: number;
  readonly #files = new Set<string>();

  constructor(limit = Number.POSITIVE_INFINITY) {
    this.#limit = limit;
  }

  /** Counts a file once, at however many commits it is read. Call it before the download. */
  reserveFile(id: string, size: number): void {
    this.reserve(this.#files.has(id) ? 0 : size, "files");
    this.#files.add(id);
  }

  /** `what` names it for people, such as "comments". */
  reserve(size: number, what: string): void {
    this.used += size;
    if (this.used <= this.#limit) return;
    const limit = `${Math.round(this.#limit / 1e6)} MB`;
    throw new EvidenceError(
      "unreadable",
      `With its ${what}, the pull request needs more than the ${limit} of text that one evaluation may hold.`,
    );
  }

  /** Counts what has been read, and passes it on. */
  hold<Value>(value: Value, what: string): Value {
    this.reserve(sizeOf(value), what);
    return value;
  }
}
