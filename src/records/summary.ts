import type { ItemReport } from "../core/signoff.ts";
import type { Evaluation, Verdict } from "../engine/evaluation.ts";
import { sameLogin } from "../text/phrases.ts";
import { sha256 } from "./digest.ts";
import { type Signer, signersOf } from "./post-history.ts";
import { type Entry, type EntryOf, wasCleared } from "./record.ts";

/** An entry with its id in the database. */
export interface StoredEntry<Of extends Entry = Entry> {
  id: number;
  entry: Of;
}

export interface Item {
  id: number;
  checklist: string;
  number: number;
  text: string;
  checks: string[];
}

export interface Answer {
  item: number;
  number: number;
  text: string;
  /** `empty` is any box that is neither ticked nor excused, such as a declined one. */
  state: "ticked" | "excused" | "empty";
  /** At some time it was ticked, and a check that verifies it failed on the commit that was signed. */
  foundFalse: boolean;
  /** The signer's own, on a box that is not ticked. */
  words: string;
}

/** One person's sign-off in one post, however often it was edited or evaluated. */
export interface CountedSignoff {
  id: number;
  recordId: number;
  at: string;
  postId: string;
  signer: string;
  /** The last one while it counted; null if it never did. */
  verdict: Verdict | null;
  blocking: Set<string>;
  overrides: Set<string>;
  secondsToSign: number | null;
  answers: Map<number, Answer>;
}

/** Sign-offs that share a record, as in a description that several people tick, get ids next to one another. */
const SIGNOFFS_PER_RECORD = 1000;

/** The labels that records are looked up by. The triggers of migration 0002 write those of verdicts' own fields. */
export const label = {
  of: (kind: string, field: "verdict" | "signer" | "check", value: string): string =>
    `${kind === "verdict" ? "" : `${kind}/`}${field}:${field === "signer" ? value.toLowerCase() : value}`,
  /** The first time that a sign-off got this verdict, or got it with this check blocking. */
  first: (verdict: Verdict, check?: string): string => `first:${verdict}${check ? `:${check}` : ""}`,
  /** An override as it was first given. */
  firstOverride: "first:override",
};

/** Rewording an item makes a new one. Items with the same words are told apart by their order. */
export function itemsOf(repositoryId: number, reports: readonly ItemReport[]): (Item & ItemReport)[] {
  return reports.map((report, index) => {
    const before = reports.slice(0, index).filter(({ checklist }) => checklist === report.checklist);
    const twins = before.filter(({ text }) => text === report.text).length;
    const digest = sha256(JSON.stringify([repositoryId, report.checklist, report.text, twins]));
    return {
      ...report,
      id: Number.parseInt(digest.slice(0, 12), 16),
      number: report.number ?? before.length + 1,
    };
  });
}

function answerTo(
  item: ItemReport,
  { postId, signer, checklist }: Signer,
  { verdict }: Evaluation,
): Pick<Answer, "state" | "words"> | null {
  if (item.checklist !== checklist) return null;
  // Release 0.1.0 kept one answer for all signers, and no words. An empty box that it approved was excused.
  if (!item.answers) {
    const empty = verdict === "APPROVED" ? "excused" : "empty";
    return { state: item.ticked ? "ticked" : empty, words: "" };
  }
  const answer = item.answers.find((each) => each.postId === postId && sameLogin(each.signer, signer));
  if (!answer) return null;
  const { state, words } = answer;
  return state === "ticked" ? { state, words: "" } : { state: state === "excused" ? state : "empty", words };
}

/** What one pull request's chain adds to the dashboard's lists and figures. Give it the records in order. */
export class Summary {
  readonly signoffs: CountedSignoff[] = [];
  readonly items = new Map<number, Item & { seenAt: string }>();
  readonly checks = new Map<string, { title: string; seenAt: string }>();
  readonly labels: { name: string; record: StoredEntry }[] = [];
  readonly #counted = new Set<string>();
  /** The latest record of each post. */
  readonly #posts = new Map<string, StoredEntry<EntryOf<"signoff">>>();
  /** When each head first got a verdict that asked for a sign-off. */
  readonly #readyAt = new Map<string, string>();
  /** Who signed or withdrew since the last verdict. */
  #recentSigners: string[] = [];
  #recentOverrides: StoredEntry<EntryOf<"override">>[] = [];
  #lastVerdict: EntryOf<"verdict"> | undefined;

  /** A verdict comes with its evaluation, unless that is damaged. */
  add({ id, entry }: StoredEntry, evaluation?: Evaluation): void {
    if (entry.kind === "signoff") this.#addPost({ id, entry });
    if (entry.kind === "override") this.#addOverride({ id, entry });
    if (entry.kind === "merge") this.#addMerge({ id, entry });
    if (entry.kind === "verdict") this.#addVerdict({ id, entry }, evaluation);
  }

  #label(
    record: StoredEntry,
    kind: string,
    fields: Partial<Record<"verdict" | "signer" | "check", string[]>>,
  ): void {
    for (const field of ["verdict", "signer", "check"] as const)
      for (const value of fields[field] ?? [])
        this.labels.push({ name: label.of(kind, field, value), record });
  }

  #addPost(record: StoredEntry<EntryOf<"signoff">>): void {
    const { postId, signer } = record.entry;
    this.#posts.set(postId, record);
    this.#recentSigners.push(signer);
    this.#signoff(postId, signer);
  }

  #signoff(postId: string, signer: string): CountedSignoff | undefined {
    const known = this.signoffs.find((each) => each.postId === postId && sameLogin(each.signer, signer));
    const record = this.#posts.get(postId);
    if (known || !record) return known;
    const { at, commit } = record.entry;
    const readyAt = this.#readyAt.get(commit ?? this.#lastVerdict?.head ?? "");
    const sharing = this.signoffs.filter(({ recordId }) => recordId === record.id).length;
    this.signoffs.push({
      id: record.id * SIGNOFFS_PER_RECORD + sharing,
      recordId: record.id,
      at,
      postId,
      signer,
      verdict: null,
      blocking: new Set(),
      overrides: new Set(),
      secondsToSign:
        readyAt && readyAt <= at ? Math.round((Date.parse(at) - Date.parse(readyAt)) / 1000) : null,
      answers: new Map(),
    });
    return this.signoffs.at(-1);
  }

  #addOverride(record: StoredEntry<EntryOf<"override">>): void {
    const { by, check, postId } = record.entry;
    if (this.#isFirst("override", [`${postId} ${check}`]))
      this.labels.push({ name: label.firstOverride, record });
    this.#label(record, "override", { signer: [by], check: [check] });
    this.#recentOverrides.push(record);
  }

  #addMerge(record: StoredEntry<EntryOf<"merge">>): void {
    const { by, verdict, blocking } = record.entry;
    const signer = [...(by ? [by] : []), ...(this.#lastVerdict?.signers ?? []), ...this.#recentSigners];
    this.labels.push({ name: "merge", record });
    for (const kind of wasCleared(record.entry) ? ["merge"] : ["merge", "unapproved-merge"])
      this.#label(record, kind, { signer, verdict: verdict ? [verdict] : [], check: blocking });
  }

  #addVerdict(record: StoredEntry<EntryOf<"verdict">>, evaluation: Evaluation | undefined): void {
    const { entry } = record;
    const { verdict, signers, blocking, head, at } = entry;
    const subjects = evaluation?.signoffs.map(({ postId }) => postId) ?? signers;
    for (const name of [label.first(verdict), ...blocking.map((check) => label.first(verdict, check))])
      if (this.#isFirst(name, subjects.length > 0 ? subjects : ["unsigned"]))
        this.labels.push({ name, record });

    const withdrawn = this.#recentSigners.splice(0).filter((signer) => !signers.includes(signer));
    this.#label(record, "verdict", { signer: withdrawn });
    for (const override of this.#recentOverrides.splice(0)) {
      const accepted = evaluation?.checks.filter((each) => each.override?.postId === override.entry.postId);
      const check = override.entry.check === "all" ? accepted?.map(({ id }) => id) : [];
      this.#label(override, "override", { signer: signers, verdict: [verdict], check });
    }
    if (evaluation) this.#addEvaluation(entry, evaluation);
    if (!entry.draft && verdict !== "NOT REQUIRED" && !this.#readyAt.has(head)) this.#readyAt.set(head, at);
    this.#lastVerdict = entry;
  }

  #addEvaluation(
    { repositoryId, at: seenAt, blocking, draft }: EntryOf<"verdict">,
    evaluation: Evaluation,
  ): void {
    const { checks, overrides, head } = evaluation;
    const items = itemsOf(repositoryId, evaluation.items);
    for (const { id, title } of checks) this.checks.set(id, { title, seenAt });
    for (const { id, checklist, number, text, checks } of items)
      this.items.set(id, { id, checklist, number, text, checks, seenAt });

    // An override leaves the findings, so a tick that it let through is still false.
    const failed = checks.filter(({ findings }) => findings.some(({ level }) => level === "fail"));
    const used = [
      ...checks.flatMap(({ override }) => override ?? []),
      ...overrides.filter(({ check }) => check === "all"),
    ];
    for (const summary of signersOf(evaluation)) {
      const signoff = this.#signoff(summary.postId, summary.signer);
      if (!signoff) continue;
      signoff.verdict = evaluation.verdict;
      for (const check of blocking) signoff.blocking.add(check);
      for (const { postId, check } of used) signoff.overrides.add(`${postId} ${check}`);
      // What fails after a push says nothing of a reviewer's ticks. A description speaks for every head that is ready.
      const commit = this.#posts.get(summary.postId)?.entry.commit ?? head;
      const vouches = summary.postId === "description" ? !draft : commit === head;
      for (const item of items) {
        const answer = answerTo(item, summary, evaluation);
        if (!answer) continue;
        const { id, number, text } = item;
        const isFalse =
          vouches && answer.state === "ticked" && failed.some((check) => item.checks.includes(check.id));
        const foundFalse = isFalse || (signoff.answers.get(id)?.foundFalse ?? false);
        signoff.answers.set(id, { item: id, number, text, ...answer, foundFalse });
      }
    }
  }

  /** Whether one of the subjects has not been counted under that name before. They all are now. */
  #isFirst(name: string, subjects: readonly string[]): boolean {
    const { size } = this.#counted;
    for (const subject of subjects) this.#counted.add(`${name} ${subject}`);
    return this.#counted.size > size;
  }
}
