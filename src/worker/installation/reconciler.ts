import * as z from "zod";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { onRefusal } from "../../github/github-error.ts";
import { type InstalledRepository, installationRepositories } from "../../github/installations.ts";
import { USUAL_LAG_MS } from "../../github/lag.ts";
import { type BatchRead, batchReads } from "../../github/read/batch.ts";
import { type OpenPull, readBlobId, readOpenPulls } from "../../github/read/open-pulls.ts";
import { describeError } from "../../text/describe-error.ts";
import { HOUR } from "../durations.ts";
import type { Host } from "../host.ts";
import { type PullAddress, type Summary, UNLISTED } from "../messages.ts";
import { StoredMap, StoredValue } from "../stored.ts";
import { type Entry, isAtLeast, type Lane, laneOf, type PullIndex } from "./pull-index.ts";

/** Some changes bring no event at all, such as a signer leaving a team. */
const MAX_VERDICT_AGE = { signed: 6 * HOUR, other: 48 * HOUR };
/** More than the quota allows before the next round, which picks again. */
const MAX_ROUTINE_QUEUED = 60;
/** They share one query. Other work goes on between two such groups. */
const REPOSITORIES_AT_ONCE = 30;
/** After this many failed second tries in a row, the trouble is GitHub's and not one repository's. */
const MAX_FAILURES = 5;

const visitSchema = z.object({
  id: z.number(),
  repository: z.string(),
  /** It failed in a group, perhaps for another's fault, and now gets a query to itself. */
  alone: z.boolean().optional(),
});
type Visit = z.infer<typeof visitSchema>;

const stateSchema = z
  .object({
    installationId: z.number().default(0),
    roundWanted: z.boolean().default(false),
    /** Release 0.1's name for that. */
    surveyWanted: z.boolean().default(false),
    toVisit: z.array(visitSchema).default([]),
    /** Earliest first. */
    toVisitLater: z.array(visitSchema.extend({ at: z.number() })).default([]),
  })
  .transform(({ surveyWanted, ...state }) => ({ ...state, roundWanted: state.roundWanted || surveyWanted }));

interface Need {
  lane: Lane;
  cause: string;
  quiet: boolean;
}

/** The lane for a pull request that may have changed since it was evaluated. */
function laneIfMoved(entry: Entry, { head, baseRef, updatedAt }: OpenPull): Lane | null {
  const { summary, listed } = entry;
  if (summary && (summary.head !== head || summary.baseRef !== baseRef)) return "missed";
  const sinceRead = Date.parse(updatedAt) - (summary?.readAt ?? 0);
  if (updatedAt === listed?.updatedAt || sinceRead < -USUAL_LAG_MS) return null;
  if (sinceRead > USUAL_LAG_MS) return "missed";
  // A change this close to the evaluation is most often the event that caused it, or our own comment.
  return laneOf(entry) === "approved" ? "approved" : "signed";
}

/** Why an open pull request should be evaluated, if it should. */
function needOf(entry: Entry | undefined, open: OpenPull, policyChanged: boolean): Need | null {
  const lane = entry?.summary ? laneOf(entry) : open.hasPosts ? "signed" : "other";
  if (policyChanged) return { lane, cause: "survey.policy", quiet: true };
  const moved = entry && laneIfMoved(entry, open);
  if (!entry || moved) return { lane: moved ?? "missed", cause: "survey.moved", quiet: false };
  if (entry.queued && isAtLeast(entry.queued.lane, lane)) return null;
  const below = entry.summary?.layerBelow;
  const isCurrent = entry.summary?.rulesCommit === open.baseTip && (!below || below.tip === open.targetTip);
  return isCurrent ? null : { lane, cause: "survey.rules", quiet: true };
}

/** Over 1 once a verdict is due to be checked again. */
function ageOf({ readAt, signed }: Summary, now: number): number {
  return (now - readAt) / MAX_VERDICT_AGE[signed ? "signed" : "other"];
}

/** Compares GitHub's open pull requests and policies with what we know, to find what no delivery told. */
export class Reconciler {
  readonly #host: Host;
  readonly #index: PullIndex;
  readonly #state: StoredValue<z.infer<typeof stateSchema>>;
  /** The blob of each repository's policy, and of each shared file, as last seen. */
  readonly #repositories: StoredMap<{ policy: string | null }>;
  readonly #sharedFiles: StoredMap<string | null>;
  #failures = 0;

  constructor(host: Host, index: PullIndex) {
    const blob = z.string().nullable();
    this.#host = host;
    this.#index = index;
    this.#state = new StoredValue(host.storage, "dispatcher", stateSchema);
    this.#repositories = new StoredMap(host.storage, "repository", z.object({ policy: blob }));
    this.#sharedFiles = new StoredMap(host.storage, "shared", blob);
  }

  get installationId(): number {
    return this.#state.value.installationId;
  }

  /** When `step` next has something to do. */
  get nextAt(): number | null {
    const { roundWanted, toVisit, toVisitLater } = this.#state.value;
    return roundWanted || toVisit.length > 0 ? this.#host.now() : (toVisitLater[0]?.at ?? null);
  }

  /** Asks for a look at every repository. */
  requestRound(installationId: number): void {
    this.#state.update({ installationId, roundWanted: true });
  }

  /** Asks for a look at one repository: now, and again once the API must have caught up. */
  requestVisit(installationId: number, repository: InstalledRepository): void {
    const { toVisit, toVisitLater } = this.#state.value;
    const isOther = ({ id }: Visit): boolean => id !== repository.id;
    this.#state.update({
      installationId,
      toVisit: [repository, ...toVisit.filter(isOther)],
      toVisitLater: [...toVisitLater.filter(isOther), { ...repository, at: this.#host.now() + USUAL_LAG_MS }],
    });
  }

  forgetAll(): void {
    this.#keepOnly([]);
    this.#state.update({ roundWanted: false, toVisit: [], toVisitLater: [] });
  }

  /** Does the next piece of work. What fails is left to the next round. */
  async step(): Promise<void> {
    const { roundWanted, toVisit, toVisitLater } = this.#state.value;
    const due = toVisitLater.filter(({ at }) => at <= this.#host.now());
    if (due.length > 0)
      this.#state.update({ toVisit: [...due, ...toVisit], toVisitLater: toVisitLater.slice(due.length) });
    if (due.length + toVisit.length > 0) return this.#visitNext();
    if (!roundWanted) return;
    this.#state.update({ roundWanted: false });
    this.#failures = 0;
    this.#queueRoutineRechecks();
    await Promise.all([this.#listRepositories().catch(this.#logFailure), this.#compareSharedFiles()]);
  }

  readonly #logFailure = (error: unknown, repository?: string): void => {
    const fields = { installation: this.installationId, repository, error: describeError(error) };
    this.#host.log("survey.failed", fields);
  };

  #newBatch(): BatchRead {
    return batchReads(this.#host.app.installation(this.installationId));
  }

  async #listRepositories(): Promise<void> {
    const installed = await installationRepositories(this.#host.app.installation(this.installationId));
    this.#keepOnly(installed);
    this.#state.update({ toVisit: installed });
  }

  /** Forgets the repositories that the App is no longer installed on. */
  #keepOnly(installed: readonly InstalledRepository[]): void {
    const ids = new Set(installed.map(({ id }) => id));
    for (const { pull } of this.#index.all()) if (!ids.has(pull.repositoryId)) this.#index.remove(pull);
    for (const [id] of this.#repositories.entries()) if (!ids.has(Number(id))) this.#repositories.delete(id);
  }

  async #visitNext(): Promise<void> {
    const { toVisit } = this.#state.value;
    const firstAlone = toVisit.findIndex(({ alone }) => alone);
    const group = toVisit.slice(
      0,
      Math.min(REPOSITORIES_AT_ONCE, firstAlone < 0 ? Infinity : firstAlone || 1),
    );
    this.#state.update({ toVisit: toVisit.slice(group.length) });

    const batch = this.#newBatch();
    const again: Visit[] = [];
    await Promise.all(
      group.map((visit) =>
        this.#visit(batch, visit).then(
          () => {
            this.#failures = 0;
          },
          (error: unknown) => {
            if (!visit.alone) return void again.push({ ...visit, alone: true });
            this.#failures++;
            this.#logFailure(error, visit.repository);
          },
        ),
      ),
    );
    const rest = [...this.#state.value.toVisit, ...again];
    if (again.length > 0 || this.#failures >= MAX_FAILURES)
      this.#state.update({ toVisit: rest.filter(({ alone }) => !alone || this.#failures < MAX_FAILURES) });
  }

  async #visit(batch: BatchRead, { id: repositoryId, repository }: Visit): Promise<void> {
    const known = this.#repositories.get(String(repositoryId))?.policy;
    const [policy, listed] = await Promise.all([
      readBlobId(batch, repository, POLICY_PATH),
      known ? readOpenPulls(batch, repository, { countPosts: false }) : null,
    ]);
    const open =
      policy === null ? [] : (listed ?? (await readOpenPulls(batch, repository, { countPosts: true })));
    const { installationId } = this;
    for (const each of open)
      this.#compare(
        { installationId, repositoryId, repository, number: each.number },
        each,
        policy !== known,
      );

    const numbers = new Set(open.map(({ number }) => number));
    for (const { pull, summary } of this.#index.inRepository(repositoryId)) {
      if (numbers.has(pull.number)) continue;
      if (policy === null && summary?.configured === false) this.#index.remove(pull);
      else
        this.#index.enqueue(
          { ...pull, repository },
          "missed",
          { cause: UNLISTED, quiet: true },
          this.#host.now(),
        );
    }
    if (policy !== known) this.#repositories.put(String(repositoryId), { policy });
  }

  #compare(pull: PullAddress, open: OpenPull, policyChanged: boolean): void {
    const entry = this.#index.get(pull);
    const need = needOf(entry, open, policyChanged);
    const { head, updatedAt } = open;
    if (entry?.listed?.updatedAt !== updatedAt || entry.pull.repository !== pull.repository)
      this.#index.update(pull, { listed: { head, updatedAt } });
    if (need) this.#index.enqueue(pull, need.lane, need, this.#host.now());
  }

  /** Finds a change to a policy or template in another repository, whose push was not delivered. */
  async #compareSharedFiles(): Promise<void> {
    const keyOf = ({ repository, path }: { repository: string; path: string }): string =>
      `${repository}:${path}`;
    const watched = this.#index.all().flatMap(({ summary }) => summary?.watch.shared ?? []);
    const batch = this.#newBatch();
    const startedAt = this.#host.now();
    const blobs = new Map<string, { now: string | null; before: string | null | undefined }>();
    await Promise.all(
      [...new Map(watched.map((file) => [keyOf(file), file]))].map(async ([key, { repository, path }]) => {
        const now = await readBlobId(batch, repository, path)
          .catch(onRefusal([403, 404], null))
          .catch((error: unknown) => this.#logFailure(error, repository));
        if (now === undefined) return;
        blobs.set(key, { now, before: this.#sharedFiles.get(key) });
        if (now !== blobs.get(key)?.before) this.#sharedFiles.put(key, now);
      }),
    );
    for (const entry of blobs.size > 0 ? this.#index.all() : []) {
      const { pull, summary, queued } = entry;
      if (!summary || summary.readAt > startedAt || (queued && isAtLeast(queued.lane, laneOf(entry))))
        continue;
      const hasChanged = summary.watch.shared.some((file) => {
        const blob = blobs.get(keyOf(file));
        return blob && blob.now !== (file.blob === undefined ? blob.before : file.blob);
      });
      if (hasChanged)
        this.#index.enqueue(pull, laneOf(entry), { cause: "survey.shared", quiet: true }, startedAt);
    }
  }

  /** Where the quota does not reach for all, the most overdue go first. */
  #queueRoutineRechecks(): void {
    const now = this.#host.now();
    const room =
      MAX_ROUTINE_QUEUED - this.#index.waiting().filter(({ queued }) => queued?.lane === "routine").length;
    const overdue = this.#index
      .all()
      .flatMap(({ pull, summary, queued }) => (summary && !queued ? { pull, age: ageOf(summary, now) } : []))
      .filter(({ age }) => age > 1)
      .sort((one, other) => other.age - one.age);
    for (const { pull } of overdue.slice(0, room))
      this.#index.enqueue(pull, "routine", { cause: "survey.age", quiet: true }, now);
  }
}
