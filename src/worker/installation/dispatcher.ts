import { POLICY_PATH } from "../../core/policy-schema.ts";
import { describeError } from "../../text/describe-error.ts";
import { backoff, earliest } from "../durations.ts";
import type { Host } from "../host.ts";
import type { News, Peer, PullAddress, Push, Reason, Signal, Summary } from "../messages.ts";
import { withTimeLimit } from "../time-limit.ts";
import { type RunNews, watchesPaths, watchesRun, watchesShared, watchOf } from "../watch.ts";
import { ASSUMED, Pace, type Turn } from "./pace.ts";
import { type Entry, headOf, laneOf, PullIndex } from "./pull-index.ts";
import { RecentNews } from "./recent-news.ts";
import { Reconciler } from "./reconciler.ts";

const MAX_RECENT_RUNS = 200;

/** What a push means for a pull request: nothing, that its rules stand on a newer commit, or that they may differ. */
function effectOfPush(
  summary: Summary,
  push: Push,
  paths: ReadonlySet<string> | null,
): "none" | "same" | "changed" {
  const below = summary.layerBelow;
  // A push with no list of paths may have rewritten that branch, so that the same head brings more.
  if (below?.branch === push.branch) return paths || below.tip === push.after ? "none" : "changed";
  if (summary.baseRef !== push.branch || summary.rulesCommit === push.after) return "none";
  const follows = summary.rulesCommit === push.before;
  return follows && paths && !watchesPaths(summary.watch, paths) ? "same" : "changed";
}

function answersFor(entry: Entry, commit: string): boolean {
  return headOf(entry) === commit || (entry.summary?.groups.includes(commit) ?? false);
}

/** The other pull requests whose verdicts bear on this one's check runs. */
function peersOf(summary: Summary, others: readonly Entry[]): Peer[] {
  return others
    .filter((entry) => headOf(entry) === summary.head || summary.ahead.includes(entry.pull.number))
    .map((entry) => ({
      number: entry.pull.number,
      head: headOf(entry),
      verdict: entry.summary?.verdict ?? null,
    }))
    .sort((one, other) => one.number - other.number);
}

/** The other pull requests whose check runs depend on a verdict that has just changed. */
function dependantsOf(
  number: number,
  before: Entry | undefined,
  after: Summary | null,
  others: readonly Entry[],
): Entry[] {
  if (before?.summary?.head === after?.head && before?.summary?.verdict === after?.verdict && after)
    return [];
  const heads = [before && headOf(before), after?.head];
  return others.filter(
    ({ summary }) => summary && (heads.includes(summary.head) || summary.ahead.includes(number)),
  );
}

/** The logic of an installation's Durable Object: it works out which pull requests news affects, and wakes them. */
export class Dispatcher {
  readonly #host: Host;
  readonly #index: PullIndex;
  readonly #reconciler: Reconciler;
  readonly #pace: Pace;
  readonly #news: RecentNews;
  /** For an evaluation that read a run just before it changed, and reports its interest just after. */
  #recentRuns: { run: RunNews; reason: Reason; at: number }[] = [];

  constructor(host: Host) {
    this.#host = host;
    this.#news = new RecentNews(host.storage);
    this.#pace = new Pace(host.storage, host.now);
    this.#index = new PullIndex(host.storage);
    this.#reconciler = new Reconciler(host, this.#index);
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
        const entries = this.#index.inRepository(signal.repositoryId);
        this.#wakeSoon(
          entries.filter(({ summary }) => summary && watchesRun(summary.watch, run)),
          signal,
        );
        break;
      }
      case "check": {
        const entries = this.#index.inRepository(signal.repositoryId);
        this.#wakeSoon(
          entries.filter((entry) => answersFor(entry, signal.commit)),
          signal,
        );
        break;
      }
      case "reconcile":
        this.#reconciler.requestRound(signal.installationId);
        break;
      case "removed":
        this.#reconciler.forgetAll();
    }
    await this.#arm();
  }

  async report(pull: PullAddress, summary: Summary | null): Promise<Peer[]> {
    const before = this.#index.get(pull);
    const others = this.#index.inRepository(pull.repositoryId).filter((entry) => entry !== before);
    const reason = { cause: `peer.${pull.number}`, quiet: true };
    this.#wakeSoon(dependantsOf(pull.number, before, summary, others), reason);
    if (summary) this.#noteSummary(pull, before, summary);
    else this.#index.remove(pull);

    const peers = summary ? peersOf(summary, others) : [];
    const needed = [...(summary?.ahead ?? []), ...peers.map(({ number }) => number)];
    for (const number of needed.filter(
      (each) => !peers.some((peer) => peer.number === each && peer.verdict),
    )) {
      this.#index.enqueue({ ...pull, number }, "direct", reason, this.#host.now());
    }
    await this.#arm();
    return peers;
  }

  async news(pull: PullAddress): Promise<News> {
    const updatedAt = this.#index.get(pull)?.listed?.updatedAt;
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
    const known = this.#index.get(pull)?.summary ?? {
      ...unknown,
      watch: watchOf([], ""),
      groups: [],
      ahead: [],
    };
    await this.report(pull, { ...known, head, verdict: "PENDING", publishing: undefined });
  }

  async alarm(): Promise<void> {
    await Promise.all(this.#pace.take(this.#index.waiting()).map((turn) => this.#wake(turn)));
    if (this.#reconciler.nextAt !== null) {
      await this.#reconciler.step();
      this.#pace.noteQuotas(this.#host.app.installation(this.#reconciler.installationId).quotas);
    }
    await this.#arm();
  }

  #notePush(push: Push & Signal): void {
    const paths = push.paths && new Set(push.paths);
    const changesPolicy = push.isDefault && (!paths || paths.has(POLICY_PATH));
    for (const entry of this.#index.inRepository(push.repositoryId)) {
      const { pull, summary } = entry;
      if (!summary) continue;
      const effect =
        changesPolicy && summary.baseRef !== push.branch ? "changed" : effectOfPush(summary, push, paths);
      if (effect === "same") this.#index.update(pull, { summary: { ...summary, rulesCommit: push.after } });
      if (effect === "changed") this.#index.enqueue(pull, laneOf(entry), push, this.#host.now());
    }
    for (const entry of push.isDefault ? this.#index.all() : []) {
      if (entry.summary && watchesShared(entry.summary.watch, push.repository, paths))
        this.#index.enqueue(entry.pull, laneOf(entry), push, this.#host.now());
    }
    if (changesPolicy)
      this.#reconciler.requestVisit(push.installationId, {
        id: push.repositoryId,
        repository: push.repository,
      });
  }

  #noteSummary(pull: PullAddress, before: Entry | undefined, { quotas, ...summary }: Summary): void {
    this.#pace.noteQuotas(quotas, before?.summary?.cost ?? ASSUMED.cost);
    const waiting = before?.queued ?? null;
    const served = waiting?.reason.quiet && waiting.lane !== "direct" && waiting.at < summary.readAt;
    this.#index.update(pull, { summary, queued: served ? null : waiting });
    if (summary.publishing || !summary.configured)
      this.#news.notePublishing(pull.repositoryId, summary.publishing ?? null);

    const watchedBefore = (run: RunNews): boolean =>
      !!before?.summary && watchesRun(before.summary.watch, run);
    const missed = this.#recentRuns.find(
      ({ run, at }) => at >= summary.readAt && watchesRun(summary.watch, run) && !watchedBefore(run),
    );
    if (missed) this.#index.enqueue(pull, "direct", missed.reason, this.#host.now());
  }

  #wakeSoon(entries: Entry[], reason: Reason): void {
    for (const { pull } of entries) this.#index.enqueue(pull, "direct", reason, this.#host.now());
  }

  /** One that cannot be woken waits by itself, and holds up no other. */
  async #wake({ entry, reason }: Turn): Promise<void> {
    const { pull } = entry;
    try {
      await withTimeLimit(this.#host, "A wake", this.#host.objects.wake({ ...reason, pull }));
    } catch (error) {
      this.#host.log("wake.failed", { installation: pull.installationId, error: describeError(error) });
      const failures = (entry.retry?.failures ?? 0) + 1;
      if (this.#index.get(pull))
        this.#index.update(pull, { retry: { failures, at: this.#host.now() + backoff(failures) } });
      return;
    }
    const current = this.#index.get(pull);
    if (current?.queued !== entry.queued) return;
    const { summary } = current;
    const unchanged = summary && summary.readAt === entry.summary?.readAt;
    this.#index.update(pull, {
      queued: null,
      retry: undefined,
      summary: unchanged ? { ...summary, recheckAt: null } : summary,
    });
  }

  #arm(): Promise<void> {
    return this.#host.setAlarm(earliest(this.#reconciler.nextAt, this.#pace.nextAt(this.#index.waiting())));
  }
}
