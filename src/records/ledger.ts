import { version } from "../../package.json";
import type { Evidence, Question } from "../core/evidence/evidence.ts";
import type { Exchange } from "../core/evidence/recorded.ts";
import type { Evaluation, SignoffSummary } from "../engine/evaluation.ts";
import type { Archive } from "./archive.ts";
import type { BlobReader } from "./blobs.ts";
import { Chain, type RecordedPull } from "./chain.ts";
import { sha256 } from "./digest.ts";
import { exportText } from "./export.ts";
import { keepEvidence } from "./manifest.ts";
import type { RecordStorage } from "./object-blobs.ts";
import { type AuditRecord, isVerdict, type VerdictRecord } from "./record.ts";
import { type EarlierText, type KnownSignoffs, noteSignoffs } from "./signoff-texts.ts";

interface State {
  /** What the latest verdict said; null once something else was recorded that it should follow. */
  outcome: string | null;
  signoffs: KnownSignoffs;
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

/** The checklists that the hints say were withdrawn. One may be so before any evaluation has counted it. */
function withdrawnSignoffs({ hintDetails = [] }: Evaluation): SignoffSummary[] {
  return hintDetails.flatMap(({ kind, checklist = "", login: signer, post }) =>
    ["dismissed", "edited", "changes-requested"].includes(kind) && signer && post
      ? [{ checklist, signer, postId: post.id, url: post.url, at: post.at, commit: post.commit }]
      : [],
  );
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

  /** Records new sign-off texts and overrides, then the verdict. With no news, it gives the standing record. */
  recordVerdict(
    evaluation: Evaluation,
    exchanges: readonly Exchange[],
    earlier: readonly EarlierText[] = [],
  ): VerdictRecord {
    const state = this.#state();
    const posts = answerTo(exchanges, "posts");
    const signoffs = [...evaluation.signoffs, ...withdrawnSignoffs(evaluation)];
    const seen = posts && { evaluation: { ...evaluation, signoffs }, posts, earlier };
    const noted = seen ? noteSignoffs(this.#chain, state.signoffs, seen) : [];
    for (const { action, at } of noted) {
      state.outcome = null;
      state.unansweredSince = action === "deleted" ? null : at;
    }
    this.#noteOverrides(state, evaluation);

    const pull = answerTo(exchanges, "pull");
    const outcome = sha256(`${outcomeOf(evaluation)} ${pull?.draft}`);
    const standing = this.latestVerdict();
    if (standing && state.outcome === outcome) return standing;

    const { verdict, at } = evaluation;
    const answered = verdict === "APPROVED" || verdict === "REJECTED" ? state.unansweredSince : null;
    const record = this.#chain.append(
      {
        kind: "verdict",
        verdict,
        summary: evaluation.summary,
        head: evaluation.head,
        title: pull?.title ?? standing?.entry.title ?? "",
        author: pull?.author ?? standing?.entry.author ?? null,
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

  /** Records who merged, with the verdict that the merged head had at that moment. */
  recordMerge({ by, at, head }: Merge): void {
    if (this.#latest((record) => record.entry.kind === "merge")) return;
    const before = (record: AuditRecord): record is VerdictRecord =>
      isVerdict(record) && Date.parse(record.entry.at) < Date.parse(at) + CLOCK_STEP_MS;
    const standing = this.#latest(before)?.entry;
    const known = standing?.kind === "verdict" && standing.head === head ? standing : null;
    this.#chain.append(
      { kind: "merge", by, head, verdict: known?.verdict ?? null, blocking: known?.blocking ?? [] },
      at,
    );
  }

  /** Records that it was closed without merging, so that it no longer counts as waiting. */
  recordClose(at: string): void {
    const kind = this.#latest(() => true)?.entry.kind;
    if (kind === undefined || kind === "close" || kind === "merge") return;
    this.#chain.append({ kind: "close" }, at);
    this.#save({ ...this.#state(), outcome: null });
  }

  latestVerdict(): VerdictRecord | undefined {
    const record = this.#latest(isVerdict);
    return record && isVerdict(record) ? record : undefined;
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

  #noteOverrides(state: State, { overrides }: Evaluation): void {
    for (const { at, check, by, reason, postId, url } of overrides) {
      const key = sha256(JSON.stringify([postId, check, reason]));
      if (state.overrides.includes(key)) continue;
      this.#chain.append({ kind: "override", check, by, reason, postId, url }, at);
      state.overrides.push(key);
      state.outcome = null;
    }
  }

  #latest(matches: (record: AuditRecord) => boolean): AuditRecord | undefined {
    for (const record of this.#chain.newestFirst()) if (matches(record)) return record;
    return undefined;
  }

  #state(): State {
    const empty = { outcome: null, signoffs: {}, overrides: [], unansweredSince: null };
    return this.#storage.get<State>("audit:state") ?? empty;
  }

  #save(state: State): void {
    this.#storage.put("audit:state", state);
  }
}
