import { version } from "../../package.json";
import type { Evidence, Question } from "../core/evidence/evidence.ts";
import type { Exchange } from "../core/evidence/recorded.ts";
import type { Evaluation } from "../engine/evaluation.ts";
import type { Archive } from "./archive.ts";
import type { BlobReader } from "./blobs.ts";
import { Chain, type RecordedPull } from "./chain.ts";
import { canonicalJson, sha256 } from "./digest.ts";
import { exportText } from "./export.ts";
import { keepEvidence } from "./manifest.ts";
import type { RecordStorage } from "./object-blobs.ts";
import {
  type Act,
  actsNotShown,
  type EarlierText,
  type KnownSignoffs,
  noteOverrides,
  noteSignoffs,
  type Seen,
} from "./post-history.ts";
import type { AuditRecord, VerdictRecord } from "./record.ts";

interface State {
  /** What the latest verdict said; null once something else was recorded that it should follow. */
  outcome: string | null;
  signoffs: KnownSignoffs;
  /** The checks that were ever overridden. While there is none, the chain need not be read for overrides. */
  overrides: string[];
  /** The time of the latest sign-off or edit that has had no APPROVED or REJECTED yet. */
  unansweredSince: string | null;
}

export interface Merge {
  by: string | null;
  at: string;
  head: string;
}

/** GitHub gives times in whole seconds. */
const CLOCK_STEP_MS = 1000;
/** Acts wait in one stored value of 2 MB, and a deleted post holds up to 65,536 characters. */
const MAX_ACTS = 200;
const MAX_DELETED_TEXTS = 5;

function answerTo<Q extends Question>(
  exchanges: readonly Exchange[],
  question: Q,
): Awaited<ReturnType<Evidence[Q]>> | undefined {
  const exchange = exchanges.find((each) => each.question === question);
  return exchange?.answer as Awaited<ReturnType<Evidence[Q]>> | undefined;
}

/** Time passing and the target branch moving on are no news by themselves. */
function outcomeOf({ at: _at, ...said }: Evaluation): string {
  const json = JSON.stringify(said, (key, value) => (key === "recheckAt" ? undefined : value));
  return json.replaceAll(said.rulesCommit, "");
}

/** Decides what a pull request's chain must be told. Each method may be repeated, and is atomic. */
export class Ledger {
  readonly #storage: RecordStorage;
  readonly #chain: Chain;
  readonly #archive: Archive | undefined;

  /** `archive` lets `export` read the blobs that a closed pull request has dropped. */
  constructor(storage: RecordStorage, pull: RecordedPull, archive?: Archive) {
    this.#archive = archive;
    this.#storage = storage;
    this.#chain = new Chain(storage, pull);
  }

  /** Keeps who did something, for the record that will tell of it. */
  noteAct(act: Act): void {
    const acts = this.#acts().filter((each) => canonicalJson(each) !== canonicalJson(act));
    const isFull = acts.filter(({ deleted }) => deleted).length >= MAX_DELETED_TEXTS;
    const all = [...acts, isFull ? { ...act, deleted: undefined } : act];
    all.sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
    this.#storage.put("audit:acts", all.slice(-MAX_ACTS));
  }

  /** Whether a delivery told of a post that no recorded evaluation has seen that way. */
  get hasUnseenPosts(): boolean {
    return this.#acts().some(({ postId }) => postId);
  }

  /** Records what happened to sign-offs and overrides, then the verdict. With no news, it gives the last one. */
  recordVerdict(
    evaluation: Evaluation,
    exchanges: readonly Exchange[],
    earlier: readonly EarlierText[] = [],
  ): VerdictRecord {
    const pull = answerTo(exchanges, "pull");
    this.#noteReopenings(evaluation.at);
    if (this.#chain.hasEnded && !this.#chain.latest("merge")) this.#reopen(null, evaluation.at);
    const posts = answerTo(exchanges, "posts");
    const readAll = exchanges.every(({ failure }) => failure?.kind !== "awaited");
    if (posts) this.#notePosts({ evaluation, posts, earlier }, exchanges, readAll);

    const state = this.#state();
    const outcome = sha256(`${outcomeOf(evaluation)} ${pull?.draft}`);
    const last = this.latestVerdict();
    if (last && state.outcome === outcome) return last;

    const { verdict, at } = evaluation;
    const answered = verdict === "APPROVED" || verdict === "REJECTED" ? state.unansweredSince : null;
    const record = this.#chain.append(
      {
        kind: "verdict",
        verdict,
        summary: evaluation.summary,
        head: evaluation.head,
        title: pull?.title ?? last?.entry.title ?? "",
        author: pull?.author ?? last?.entry.author ?? null,
        draft: pull?.draft ?? false,
        serverUrl: evaluation.serverUrl,
        signers: [...new Set(evaluation.signoffs.map(({ signer }) => signer))],
        blocking: evaluation.checks.filter(({ blocks }) => blocks).map(({ id }) => id),
        secondsToVerdict: answered ? Math.max(0, Date.parse(at) - Date.parse(answered)) / 1000 : null,
        engine: version,
        evaluation: this.#chain.blobs.keep(JSON.stringify(evaluation)),
        evidence: keepEvidence(exchanges, this.#chain.blobs),
      },
      at,
    );
    this.#save({ ...state, outcome, unansweredSince: answered ? null : state.unansweredSince });
    return record;
  }

  /**
   * Records the posts that were written or withdrawn just before the pull request ended. The evaluation serves only
   * to say which are sign-offs: it came too late to be a verdict, and so no override took effect through it.
   */
  recordLastPosts(
    evaluation: Evaluation,
    exchanges: readonly Exchange[],
    earlier: readonly EarlierText[],
    endedAt: string,
  ): void {
    const posts = answerTo(exchanges, "posts");
    this.#noteReopenings(endedAt);
    if (!posts || this.#chain.hasEnded) return;
    const inTime = posts.filter(({ createdAt }) => Date.parse(createdAt) <= Date.parse(endedAt));
    this.#notePosts(
      { evaluation: { ...evaluation, overrides: [] }, posts: inTime, earlier },
      exchanges,
      false,
    );
  }

  /** Records who merged, with the verdict that the merged head had at that moment. */
  recordMerge({ by, at, head }: Merge): void {
    if (this.#chain.latest("merge")) return;
    this.#noteReopenings(at);
    const last = this.#chain.latest(
      "verdict",
      (entry) => Date.parse(entry.at) < Date.parse(at) + CLOCK_STEP_MS,
    );
    const known = last?.entry.head === head ? last.entry : null;
    this.#chain.append(
      { kind: "merge", by, head, verdict: known?.verdict ?? null, blocking: known?.blocking ?? [] },
      at,
    );
  }

  /** Records that it was closed without merging, so that it no longer counts as waiting. */
  recordClose(at: string): void {
    if (this.#chain.length === 0) return;
    this.#noteReopenings(at);
    this.#close(at);
  }

  latestVerdict(): VerdictRecord | undefined {
    return this.#chain.latest("verdict");
  }

  evaluationOf({ entry }: VerdictRecord): Evaluation {
    return JSON.parse(this.#chain.blobs.text(entry.evaluation));
  }

  get uncopied(): boolean {
    return this.#chain.uncopied;
  }

  copyTo(archive: Archive): Promise<void> {
    return this.#chain.copyTo(archive);
  }

  /** Oldest first. */
  records(): AuditRecord[] {
    return [...this.#chain.newestFirst()].reverse();
  }

  /** The file that `signoff replay` reads. */
  async export(): Promise<string> {
    const records = this.records();
    const head = { seq: this.#chain.length, digest: records.at(-1)?.digest ?? "" };
    const { blobs } = this.#chain;
    const read: BlobReader = async (digests) => {
      const archived = await this.#archive?.texts(digests.filter((each) => !blobs.has(each)));
      const held = digests.filter((each) => blobs.has(each));
      return new Map([...held.map((each) => [each, blobs.text(each)] as const), ...(archived ?? [])]);
    };
    let text = "";
    for await (const piece of exportText(head, records, read)) text += piece;
    return text;
  }

  /** `readAll` says that nothing failed to be read, so that an override which is not listed no longer counts. */
  #notePosts(look: Omit<Seen, "acts" | "deletions">, exchanges: readonly Exchange[], readAll: boolean): void {
    const seen = { ...look, acts: this.#acts(), deletions: answerTo(exchanges, "pull")?.deletions ?? [] };
    const state = this.#state();
    const { length } = this.#chain;
    for (const { action, at } of noteSignoffs(this.#chain, state.signoffs, seen))
      state.unansweredSince = action === "written" || action === "edited" ? at : null;
    const overrides = [
      ...new Set([...state.overrides, ...seen.evaluation.overrides.map(({ check }) => check)]),
    ];
    if (overrides.length > 0) noteOverrides(this.#chain, seen, readAll);
    if (this.#chain.length > length) this.#save({ ...state, overrides, outcome: null });
    const acts = actsNotShown(seen);
    if (acts.length < seen.acts.length) this.#storage.put("audit:acts", acts);
  }

  /** A pull request may be closed and reopened between two looks at it. */
  #noteReopenings(until: string): void {
    for (const { action, by, at } of this.#acts()) {
      if (action !== "reopened" || Date.parse(at) > Date.parse(until)) continue;
      const isKnown = ({ entry }: AuditRecord): boolean =>
        entry.kind === "merge" ||
        (entry.kind === "reopen" && Date.parse(entry.at) >= Date.parse(at)) ||
        (entry.kind === "close" && Date.parse(entry.at) > Date.parse(at));
      if (this.records().some(isKnown)) continue;
      this.#close(at);
      this.#reopen(by, at);
    }
  }

  /** `latest` is the time of the closing, or else of the reopening that followed it. */
  #close(latest: string): void {
    if (this.#chain.hasEnded) return;
    const since = Date.parse(this.#chain.latest("reopen")?.entry.at ?? "") || 0;
    const act = this.#acts().findLast(
      ({ action, at }) =>
        action === "closed" && Date.parse(at) >= since && Date.parse(at) <= Date.parse(latest),
    );
    this.#chain.append({ kind: "close", by: act?.by ?? null }, act?.at ?? latest);
  }

  #reopen(by: string | null, at: string): void {
    this.#chain.append({ kind: "reopen", by }, at);
    this.#save({ ...this.#state(), outcome: null });
  }

  #acts(): Act[] {
    return this.#storage.get<Act[]>("audit:acts") ?? [];
  }

  #state(): State {
    const empty = { outcome: null, signoffs: {}, overrides: [], unansweredSince: null };
    return this.#storage.get<State>("audit:state") ?? empty;
  }

  #save(state: State): void {
    this.#storage.put("audit:state", state);
  }
}
