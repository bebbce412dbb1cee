import { HOUR, MINUTE, SECOND } from "../../src/worker/durations.ts";
import { Model, type Verdict } from "../model/model.ts";
import type { Player } from "../model/player.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import type { Delivery } from "../stand-in/world/delivery-log.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import type { Notice } from "./acts.ts";

/** How long the Worker may take once GitHub has told it and shows it, as docs/model.md states. */
const TARGETS: Record<Notice, number> = { delivery: MINUTE, push: 5 * MINUTE, none: 6 * HOUR + 15 * MINUTE };
const LOST_DELIVERY_TARGET = 15 * MINUTE;
const LONGEST_BACKOFF = 30 * MINUTE;
/** After a write with no answer, the Worker tries this often while it waits to see whether a comment appeared. */
const TRIES_AFTER_A_WRITE = 4;

/** What the model says of one pull request. */
export interface Expected {
  head: string;
  isOpen: boolean;
  verdict: Verdict;
  /** The checks that stand in its way; `signed` where it has no sign-off. */
  objecting: string[];
}

/** One act, and what the model says from then on. */
export interface Moment {
  at: number;
  notice: Notice;
  deliveries: Delivery[];
  pulls: Map<Pull, Expected>;
}

export const passes = ({ verdict }: Expected) => verdict === "APPROVED" || verdict === "NOT REQUIRED";

/** All the states that a history went through, and by when the Worker must have caught up with each. */
export class Timeline {
  readonly moments: Moment[] = [];
  /** The most that any read is behind. */
  lag = 0;
  readonly #github: StandIn;
  readonly #fates = new Map<Delivery, { at: number; lost: boolean }>();
  readonly #noted = new Set<Delivery>();
  /** Until when reads failed, and until when writes did. */
  readonly #hindered = { reads: 0, writes: 0 };
  #failures = 0;

  constructor(github: StandIn) {
    this.#github = github;
  }

  get present() {
    return this.moments.at(-1);
  }

  get isTroubled() {
    return this.#failures > 0;
  }

  noteAct(notice: Notice, players: Player[]) {
    const deliveries = this.#github.outbox.filter((each) => !this.#noted.has(each));
    for (const delivery of deliveries) this.#noted.add(delivery);
    const pulls = players.map(({ pull, state }): [Pull, Expected] => {
      const model = new Model(state);
      const verdict = model.verdict();
      const objecting = verdict === "PENDING" && model.objecting.length === 0 ? ["signed"] : model.objecting;
      return [pull, { head: pull.head, isOpen: pull.state === "open", verdict, objecting }];
    });
    this.moments.push({
      at: Date.parse(this.#github.stamp({ act: false })),
      notice,
      deliveries,
      pulls: new Map(pulls),
    });
  }

  noteDelivery(delivery: Delivery, lost = false) {
    if (!this.#fates.has(delivery)) this.#fates.set(delivery, { at: this.#github.now(), lost });
  }

  /** Something failed, and will for `ms` more. A read that fails is no excuse for a check that stays green. */
  noteFailure(what: "reads" | "writes", ms = 0) {
    this.#failures++;
    this.#hindered[what] = Math.max(this.#hindered[what], this.#github.now() + ms);
  }

  /** The oldest moment that an evaluation which began at `time` may act on. It was told of no later one, or not yet. */
  oldestUsable(time: number) {
    const isKnown = ({ at, notice, deliveries }: Moment) =>
      at < time - this.lag ||
      (notice === "delivery" &&
        deliveries.length > 0 &&
        deliveries.every((each) => this.#fates.get(each)?.lost === false && this.#fates.get(each).at < time));
    const unknown = this.moments.findIndex((moment) => !isKnown(moment));
    return Math.max(0, (unknown === -1 ? this.moments.length : unknown) - 1);
  }

  /** By when the check on a commit must stop being green; never, if it may be green now. */
  greenUntil(commit: string) {
    const isHeldUp = ({ pulls }: Moment) =>
      [...pulls.values()].some((each) => each.isOpen && each.head === commit && !passes(each));
    const since = this.moments.slice(this.moments.findLastIndex((moment) => !isHeldUp(moment)) + 1);
    if (since.length === 0) return Infinity;
    // Later acts can each be a reason of their own. One of them may remove the first, before the next is heard of.
    const reasons = since
      .filter((moment, index) => index === 0 || this.#changesReasons(moment))
      .flatMap((moment) => this.#withUnseen(moment));
    return Math.max(...reasons.map((moment) => this.#due(moment)), this.#recovered(this.#hindered.writes));
  }

  /** By when all that GitHub shows must be right. An act that brings no event is left to `greenUntil`. */
  settledAt() {
    const lastSilent = this.moments
      .filter((moment) => this.#changesReasons(moment))
      .flatMap((moment) => this.#withUnseen(moment))
      .findLast(({ notice }) => notice === "none");
    const isRechecked = !lastSilent || this.present.at > lastSilent.at + TARGETS.none;
    if (!isRechecked) return Infinity;
    const heard = this.moments.filter(({ notice }) => notice !== "none");
    return Math.max(
      ...heard.map((moment) => this.#due(moment)),
      this.#recovered(
        Math.max(this.#hindered.reads, this.#hindered.writes),
        this.#hindered.writes > 0 ? TRIES_AFTER_A_WRITE : 0,
      ),
    );
  }

  /** A moment, after the acts without an event that its evaluation may not see yet, such as a new role. */
  #withUnseen(moment: Moment) {
    const earlier = this.moments.slice(0, this.moments.indexOf(moment));
    return [...earlier.filter(({ notice, at }) => notice === "none" && at + this.lag > moment.at), moment];
  }

  #changesReasons(moment: Moment) {
    const said = ({ pulls }: Moment) => JSON.stringify([...pulls.values()]);
    return said(moment) !== said(this.moments[this.moments.indexOf(moment) - 1] ?? moment);
  }

  #due({ at, notice, deliveries }: Moment) {
    const arrivals = deliveries.map((delivery) => {
      const fate = this.#fates.get(delivery);
      return fate ? fate.at + (fate.lost ? LOST_DELIVERY_TARGET : 0) : Infinity;
    });
    return Math.max(at + this.lag, ...arrivals) + TARGETS[notice];
  }

  /** After a failure the Worker waits before it tries again, twice as long each time. */
  #recovered(time: number, moreTries = 0) {
    return (
      time +
      this.lag +
      TARGETS.delivery +
      Math.min(2 ** (this.#failures + moreTries) * SECOND, LONGEST_BACKOFF)
    );
  }
}
