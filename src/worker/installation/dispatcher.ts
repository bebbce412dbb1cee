import * as z from "zod";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { describeError } from "../../text/describe-error.ts";
import { backoff, earliest } from "../durations.ts";
import type { Host } from "../host.ts";
import type { News, Peer, PullAddress, Push, Reason, Signal, Summary } from "../messages.ts";
import { StoredValue } from "../stored.ts";
import { type RunNews, watchesRun, watchesShared, watchOf } from "../watch.ts";
import { answersFor, dependantsOf, effectOfPush, peersOf } from "./affected-pulls.ts";
import { allowedAt, payFor, type Turn, turnsOf } from "./pace.ts";
import { type Entry, laneOf, PullIndex } from "./pull-index.ts";
import { RecentNews } from "./recent-news.ts";
import { Reconciler } from "./reconciler.ts";

const MAX_RECENT_RUNS = 200;
const MAX_WAKES_AT_ONCE = 50;

const stateSchema = z.object({
  installationId: z.number().default(0),
  paidUntil: z.number().default(0),
  /** Wakes that failed in a row, and when to try again. */
  failures: z.number().default(0),
  heldUntil: z.number().default(0),
  surveyWanted: z.boolean().default(false),
  /** One repository is visited in each alarm, so that a long survey holds up no wake. */
  toVisit: z.array(z.object({ id: z.number(), repository: z.string() })).default([]),
});

/** The logic of an installation's Durable Object: it works out which pull requests news concerns, and paces their wakes. */
export class Dispatcher {
  readonly #host: Host;
  readonly #state: StoredValue<z.infer<typeof stateSchema>>;
  readonly #roster: PullIndex;
  readonly #survey: Reconciler;
  readonly #news: RecentNews;
  /** For an evaluation that read a run just before it changed, and reports its interest just after. */
  #recentRuns: { run: RunNews; reason: Reason; at: number }[] = [];

  constructor(host: Host) {
    this.#host = host;
    this.#news = new RecentNews(host.storage);
    this.#state = new StoredValue(host.storage, "dispatcher", stateSchema);
    this.#roster = new PullIndex(host.storage);
    this.#survey = new Reconciler(host, this.#roster);
  }

  async signal(signal: Signal): Promise<void> {
    switch (signal.kind) {
      case "push":
        this.#news.notePush(signal, this.#host.now());
        this.#notePush(signal);
        break;
      case "run": {
        const { run } = signal;
        this.#news.noteRun(signal.repositoryId, run, this.#host.now());
        this.#recentRuns = [...this.#recentRuns, { run, reason: signal, at: this.#host.now() }].slice(
          -MAX_RECENT_RUNS,
        );
        const entries = this.#roster.inRepository(signal.repositoryId);
        this.#wakeSoon(
          entries.filter(({ summary }) => summary && watchesRun(summary.watch, run)),
          signal,
        );
        break;
      }
      case "check": {
        const entries = this.#roster.inRepository(signal.repositoryId);
        this.#wakeSoon(
          entries.filter((entry) => answersFor(entry, signal.commit)),
          signal,
        );
        break;
      }
      case "survey":
        this.#state.update({ installationId: signal.installationId, surveyWanted: true });
        break;
      case "removed":
        this.#survey.keepOnly([]);
        this.#state.update({ surveyWanted: false, toVisit: [] });
    }
    await this.#arm();
  }

  async report(pull: PullAddress, summary: Summary | null): Promise<Peer[]> {
    const before = this.#roster.get(pull);
    const others = this.#roster.inRepository(pull.repositoryId).filter((entry) => entry !== before);
    const reason = { cause: `peer.${pull.number}`, quiet: true };
    this.#wakeSoon(dependantsOf(pull.number, before, summary, others), reason);
    if (summary) this.#noteSummary(pull, before, summary);
    else this.#roster.remove(pull);

    const peers = summary ? peersOf(summary, others) : [];
    const needed = [...(summary?.ahead ?? []), ...peers.map(({ number }) => number)];
    for (const number of needed.filter(
      (each) => !peers.some((peer) => peer.number === each && peer.verdict),
    )) {
      this.#roster.enqueue({ ...pull, number }, "direct", reason, this.#host.now());
    }
    await this.#arm();
    return peers;
  }

  async news(pull: PullAddress): Promise<News> {
    const updatedAt = this.#roster.get(pull)?.listed?.updatedAt;
    return { ...this.#news.about(pull.repositoryId, this.#host.now()), updatedAt };
  }

  async hold(pull: PullAddress, head: string): Promise<void> {
    const unknown = {
      configured: true,
      signed: false,
      baseRef: null,
      rulesCommit: "",
      readAt: 0,
      recheckAt: null,
    };
    const known = this.#roster.get(pull)?.summary ?? {
      ...unknown,
      watch: watchOf([], ""),
      groups: [],
      ahead: [],
    };
    await this.report(pull, { ...known, head, verdict: "PENDING", publishing: undefined });
  }

  async alarm(): Promise<void> {
    await this.#wakeDue();
    // The next cron brings another survey, so one that fails is not retried.
    await this.#surveyOnce().catch((error: unknown) => this.#logFailure("survey.failed", error));
    await this.#arm();
  }

  #notePush(push: Push & Signal): void {
    const paths = push.paths && new Set(push.paths);
    const changesPolicy = push.isDefault && (!paths || paths.has(POLICY_PATH));
    for (const entry of this.#roster.inRepository(push.repositoryId)) {
      const { pull, summary } = entry;
      if (!summary) continue;
      const effect =
        changesPolicy && summary.baseRef !== push.branch ? "changed" : effectOfPush(summary, push, paths);
      if (effect === "same") this.#roster.update(pull, { summary: { ...summary, rulesCommit: push.after } });
      if (effect === "changed") this.#roster.enqueue(pull, laneOf(entry), push, this.#host.now());
    }
    for (const entry of push.isDefault ? this.#roster.all() : []) {
      if (entry.summary && watchesShared(entry.summary.watch, push.repository, paths))
        this.#roster.enqueue(entry.pull, laneOf(entry), push, this.#host.now());
    }
    if (changesPolicy) {
      this.#survey.expectPolicy(push.repositoryId);
      this.#state.update({ installationId: push.installationId, surveyWanted: true });
    }
  }

  #noteSummary(pull: PullAddress, before: Entry | undefined, summary: Summary): void {
    const waiting = before?.queued ?? null;
    const served = waiting?.reason.quiet && waiting.lane !== "direct" && waiting.at < summary.readAt;
    this.#roster.update(pull, { summary, queued: served ? null : waiting });
    if (summary.publishing || !summary.configured)
      this.#news.notePublishing(pull.repositoryId, summary.publishing ?? null);
    if (summary.configured) this.#survey.expectPolicy(pull.repositoryId);

    const watchedBefore = (run: RunNews): boolean =>
      !!before?.summary && watchesRun(before.summary.watch, run);
    const missed = this.#recentRuns.find(
      ({ run, at }) => at >= summary.readAt && watchesRun(summary.watch, run) && !watchedBefore(run),
    );
    if (missed) this.#roster.enqueue(pull, "direct", missed.reason, this.#host.now());
  }

  #wakeSoon(entries: Entry[], reason: Reason): void {
    for (const { pull } of entries) this.#roster.enqueue(pull, "direct", reason, this.#host.now());
  }

  async #wakeDue(): Promise<void> {
    const now = this.#host.now();
    let { paidUntil, failures, heldUntil } = this.#state.value;
    const due: Turn[] = [];
    for (const turn of now < heldUntil ? [] : turnsOf(this.#roster.all())) {
      if (allowedAt(turn, paidUntil) > now || due.length === MAX_WAKES_AT_ONCE) continue;
      paidUntil = payFor(turn, paidUntil, now);
      due.push(turn);
    }
    if (due.length === 0) return;
    const woken = await Promise.all(due.map((turn) => this.#wake(turn)));
    failures = woken.includes(true) ? 0 : failures + 1;
    heldUntil = woken.includes(false) ? now + backoff(failures) : 0;
    this.#state.update({ paidUntil, failures, heldUntil });
  }

  async #wake({ entry, reason }: Turn): Promise<boolean> {
    const { pull } = entry;
    try {
      await this.#host.objects.wake({ ...reason, pull });
    } catch (error) {
      this.#logFailure("wake.failed", error);
      return false;
    }
    const current = this.#roster.get(pull);
    if (current?.queued !== entry.queued) return true;
    const { summary } = current;
    const unchanged = summary && summary.readAt === entry.summary?.readAt;
    this.#roster.update(pull, {
      queued: null,
      summary: unchanged ? { ...summary, recheckAt: null } : summary,
    });
    return true;
  }

  async #surveyOnce(): Promise<void> {
    const { installationId, surveyWanted, toVisit } = this.#state.value;
    const [next, ...rest] = toVisit;
    if (next) {
      this.#state.update({ toVisit: rest });
      await this.#survey.visit(installationId, next);
    } else if (surveyWanted) {
      this.#state.update({ surveyWanted: false });
      this.#state.update({ toVisit: await this.#survey.plan(installationId) });
    }
  }

  #arm(): Promise<void> {
    const { paidUntil, heldUntil, surveyWanted, toVisit } = this.#state.value;
    const wakes = turnsOf(this.#roster.all()).map((turn) => Math.max(allowedAt(turn, paidUntil), heldUntil));
    return this.#host.setAlarm(surveyWanted || toVisit.length > 0 ? this.#host.now() : earliest(...wakes));
  }

  #logFailure(event: string, error: unknown): void {
    this.#host.log(event, { installation: this.#state.value.installationId, error: describeError(error) });
  }
}
