import * as z from "zod";
import { type Quota, type Quotas, quotasSchema } from "../../github/rate-limits.ts";
import { earliest, HOUR, SECOND } from "../durations.ts";
import type { Reason } from "../messages.ts";
import { type ObjectStorage, StoredValue } from "../stored.ts";
import { type Entry, isAtLeast, LANES, type Lane, laneOf } from "./pull-index.ts";

/** For a server that reports no quota, and for a pull request that has not been evaluated yet. */
export const ASSUMED = { limit: 5000, cost: 10 };
/** With cron's lists, an idle installation then stays under a tenth of its quota. */
const ROUTINE_SHARE = 0.08;
/** A repository leaves the others as large a share of the quota as it has spent itself, up to this. */
const MAX_LEFT_FOR_OTHERS = 0.5;
const MAX_WAKES_AT_ONCE = 50;

interface LaneRule {
  /** The share of the hour's quota that it leaves for the lanes before it, and for deliveries. */
  leaves: number;
  /** How many may go at once after a quiet spell. */
  burst: number;
  /** The least time between wakes after that. GitHub also limits new content, to 80 a minute and 500 an hour. */
  interval: number;
}

const RULES: Record<Exclude<Lane, "direct">, LaneRule> = {
  missed: { leaves: 0, burst: 30, interval: 2.5 * SECOND },
  approved: { leaves: 0, burst: 30, interval: 2.5 * SECOND },
  signed: { leaves: 0.3, burst: 30, interval: 15 * SECOND },
  other: { leaves: 0.5, burst: 10, interval: 15 * SECOND },
  routine: { leaves: 0.3, burst: 5, interval: SECOND },
};

const stateSchema = z.object({
  /** By lane: when the wakes made so far would have ended, had they been evenly spaced. */
  paidUntil: z.record(z.string(), z.number()).default({}),
  quotas: quotasSchema.default({}),
  /** The rest starts again at this time. */
  hourEndsAt: z.number().default(0),
  /** The expected cost of the wakes that `quotas` does not show yet. */
  unreported: z.number().default(0),
  spentByRepository: z.record(z.string(), z.number()).default({}),
});

export interface Turn {
  entry: Entry;
  lane: Lane;
  reason: Reason;
  /** When it is wanted, were there no pace to keep. */
  wantedAt: number;
}

/** A pull request may wait in a slow lane and have a date in a faster one. */
function turnsOf(entry: Entry): Turn[] {
  const { queued, summary, retry } = entry;
  const turn = (lane: Lane, reason: Reason, at: number): Turn => ({
    entry,
    lane,
    reason,
    wantedAt: Math.max(at, retry?.at ?? 0),
  });
  const turns = queued ? [turn(queued.lane, queued.reason, queued.at)] : [];
  if (!summary?.recheckAt || (queued && isAtLeast(queued.lane, laneOf(entry)))) return turns;
  return [...turns, turn(laneOf(entry), { cause: "recheck", quiet: true }, summary.recheckAt)];
}

/** Replies come out of order, and within one hour what is left only falls. */
function later(known: Quota | undefined, heard: Quota | undefined): Quota | undefined {
  if (!known || !heard) return heard ?? known;
  return (heard.resetAt - known.resetAt || known.remaining - heard.remaining) > 0 ? heard : known;
}

/** Decides which waiting pull requests are woken when, from what is left of GitHub's hourly quotas. */
export class Pace {
  readonly #state: StoredValue<z.infer<typeof stateSchema>>;
  readonly #now: () => number;
  /** By repository, the number of its latest wake. Repositories take turns within a lane. */
  readonly #lastServed = new Map<number, number>();
  #wakes = 0;

  constructor(storage: ObjectStorage, now: () => number) {
    this.#state = new StoredValue(storage, "pace", stateSchema);
    this.#now = now;
  }

  /** Takes what GitHub's headers said, after work that was expected to cost this much. */
  noteQuotas(heard: Quotas | undefined, cost = 0): void {
    if (!heard?.core && !heard?.graphql) return;
    const { quotas, unreported } = this.#state.value;
    this.#state.update({
      quotas: { core: later(quotas.core, heard.core), graphql: later(quotas.graphql, heard.graphql) },
      unreported: Math.max(0, unreported - cost),
    });
  }

  /** When the first of these may be woken. */
  nextAt(waiting: readonly Entry[]): number | null {
    const allowedAt = this.#limits();
    return waiting.flatMap(turnsOf).reduce<number | null>((at, turn) => earliest(at, allowedAt(turn)), null);
  }

  /** The turns that may go now, most urgent first. They are counted as spent. */
  take(waiting: readonly Entry[]): Turn[] {
    const now = this.#now();
    if (now >= this.#state.value.hourEndsAt)
      this.#state.update({ hourEndsAt: now + HOUR, unreported: 0, spentByRepository: {} });
    const servedAt = ({ entry }: Turn): number => this.#lastServed.get(entry.pull.repositoryId) ?? 0;
    const order = (one: Turn, other: Turn): number =>
      LANES.indexOf(one.lane) - LANES.indexOf(other.lane) ||
      servedAt(one) - servedAt(other) ||
      one.wantedAt - other.wantedAt;

    const taken: Turn[] = [];
    for (let turns = waiting.flatMap(turnsOf); taken.length < MAX_WAKES_AT_ONCE; ) {
      const allowedAt = this.#limits();
      turns = turns.filter((turn) => turn.entry !== taken.at(-1)?.entry && allowedAt(turn) <= now);
      if (turns.length === 0) break;
      const next = turns.reduce((first, turn) => (order(turn, first) < 0 ? turn : first));
      this.#pay(next, now);
      taken.push(next);
    }
    return taken;
  }

  /** The smaller of the two quotas. */
  get #limit(): number {
    const { core, graphql } = this.#state.value.quotas;
    return Math.min(
      core?.limit ?? graphql?.limit ?? ASSUMED.limit,
      graphql?.limit ?? core?.limit ?? ASSUMED.limit,
    );
  }

  #intervalOf({ entry, lane }: Turn, { interval }: LaneRule): number {
    if (lane !== "routine") return interval;
    return Math.max(interval, (HOUR * (entry.summary?.cost ?? ASSUMED.cost)) / (ROUTINE_SHARE * this.#limit));
  }

  /** Gives the time from which a turn is allowed, as things stand now. */
  #limits(): (turn: Turn) => number {
    const now = this.#now();
    const limit = this.#limit;
    const { paidUntil, quotas, hourEndsAt, unreported, spentByRepository } = this.#state.value;
    const inForce = [quotas.core, quotas.graphql].flatMap((quota) =>
      quota && quota.resetAt > now ? quota : [],
    );
    const left = Math.max(0, Math.min(limit, ...inForce.map(({ remaining }) => remaining)) - unreported);
    const renewedAt = Math.min(hourEndsAt, ...inForce.map(({ resetAt }) => resetAt));
    return (turn) => {
      if (turn.lane === "direct") return turn.wantedAt;
      const rule = RULES[turn.lane];
      const spent = spentByRepository[turn.entry.pull.repositoryId] ?? 0;
      const mustLeave = Math.max(rule.leaves * limit, Math.min(spent, MAX_LEFT_FOR_OTHERS * limit));
      const pacedAt = (paidUntil[turn.lane] ?? 0) - (rule.burst - 1) * this.#intervalOf(turn, rule);
      return Math.ceil(Math.max(turn.wantedAt, pacedAt, left < mustLeave ? renewedAt : 0));
    };
  }

  #pay(turn: Turn, now: number): void {
    const { paidUntil, unreported, spentByRepository: spent } = this.#state.value;
    const { lane, entry } = turn;
    const { repositoryId } = entry.pull;
    const cost = entry.summary?.cost ?? ASSUMED.cost;
    const interval = lane === "direct" ? 0 : this.#intervalOf(turn, RULES[lane]);
    this.#lastServed.set(repositoryId, ++this.#wakes);
    this.#state.update({
      paidUntil: { ...paidUntil, [lane]: Math.max(paidUntil[lane] ?? 0, now) + interval },
      unreported: unreported + cost,
      spentByRepository: { ...spent, [repositoryId]: (spent[repositoryId] ?? 0) + cost },
    });
  }
}
