import type { ReadBudget } from "../github/read/read-budget.ts";
import { SECOND } from "./durations.ts";

/** The text that one evaluation may hold. Parsing and recording it take a few times as much of the 128 MB. */
export const MAX_CHARACTERS_HELD = 16_000_000;
export const MAX_EVALUATIONS_AT_ONCE = 6;
/** While those that run hold this much, no other starts. */
const BUSY_CHARACTERS = 4_000_000;
const PAUSE_PER_ROUND = 25;
/** An object can vanish without a word, so a place is kept only for so long. */
const KEPT_FOR = { waiting: 5 * SECOND, running: 30 * SECOND };

interface Place {
  state: keyof typeof KEPT_FOR;
  since: number;
  budget: ReadBudget;
  /** It died last time, and must not take others with it if it does again. */
  alone: boolean;
}

/**
 * Lets only a few evaluations run at once in an isolate, whose memory they share. First come, first served.
 * Those that wait ask again and again, since one object must not wait on another's promise.
 */
export class EvaluationQueue {
  readonly #most: number;
  readonly #places = new Map<string, Place>();

  constructor(most = MAX_EVALUATIONS_AT_ONCE) {
    this.#most = most;
  }

  /** Joins the queue, or stays in it. True once it is this one's turn, which `leave` ends. */
  tryStart(key: string, now: number, { budget, alone }: Pick<Place, "budget" | "alone">): boolean {
    const place: Place = { state: "waiting", since: now, budget, alone };
    this.#places.set(key, place);
    for (const [other, { state, since }] of this.#places)
      if (now - since > KEPT_FOR[state]) this.leave(other);

    const all = [...this.#places.values()];
    const position = all.indexOf(place);
    const ahead = all.filter(({ state }, index) => state === "running" || index < position);
    const held = ahead.reduce((sum, each) => sum + each.budget.used, 0);
    const isShared = !alone && !ahead.some((each) => each.alone);
    if (ahead.length > 0 && (!isShared || ahead.length >= this.#most || held >= BUSY_CHARACTERS))
      return false;
    place.state = "running";
    return true;
  }

  /** How long to wait before asking again. The back of a long queue asks less often. */
  pauseFor(key: string): number {
    const rounds = [...this.#places.keys()].indexOf(key) / this.#most;
    return Math.min(Math.max(1, Math.ceil(rounds)) * PAUSE_PER_ROUND, SECOND);
  }

  leave(key: string): void {
    this.#places.delete(key);
  }
}
