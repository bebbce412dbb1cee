// The audit of a clone, which holds the changes but no sign-offs, runs or comments.
import pLimit from "p-limit";
import { askingOnce } from "../../core/evidence/questions.ts";
import { snapshotAt } from "../../core/evidence/snapshot.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { CheckResult, Evaluation } from "../../engine/evaluation.ts";
import type { Clone } from "../../git/clone.ts";
import { gitEvidence } from "../../git/git-evidence.ts";
import type { OtherRepositories } from "../../git/upstream-clones.ts";
import { packs } from "../packs.ts";
import { workTreeAt } from "../work-tree.ts";
import {
  type Audit,
  type AuditedPull,
  type AuditOptions,
  auditOf,
  changesBetween,
  type DirectPush,
  isWithin,
  judgeMerge,
  type MergeResult,
  type PresentFiles,
  type Span,
} from "./audit.ts";
import { shareOut } from "./processes.ts";

/** Enough to keep git busy while the checks parse, and few enough that neighbouring merges share parses. */
const CONCURRENT_MERGES = 4;

export interface MergedPull {
  pr: number;
  title: string;
  mergedAt: string;
  /** The commit that landed it. */
  commit: string;
  /** The branch just before. */
  parent: string;
}

const TRUE_MERGE = /^Merge pull request #(?<pr>\d{1,10})\b/;
// The last number is its own: a revert quotes another one, and people add tags such as [skip ci] after it.
const SQUASH = /\(#(?<pr>\d{1,10})\)(?:\s?\[[^[\]]*\])*$/;

function mergedPullOf(parent: string, commit: string, mergedAt: string, message: string): MergedPull | null {
  const [subject = "", ...body] = message.split("\n").map((line) => line.trim());
  const merged = TRUE_MERGE.exec(subject);
  const squashed = SQUASH.exec(subject);
  const pr = Number((merged ?? squashed)?.groups?.pr);
  if (!pr || !parent) return null;
  const title = merged ? (body.find(Boolean) ?? subject) : subject.slice(0, squashed?.index).trim();
  return { pr, title, mergedAt, commit, parent };
}

/** What landed on a branch, oldest first. A clone knows a pull request only by its commit's subject. */
export async function findMerges(
  clone: Clone,
  tip: string,
  span: Span,
): Promise<{ merges: MergedPull[]; directPushes: DirectPush[] }> {
  const range = span.from === undefined ? tip : `${await clone.resolve(span.from)}..${tip}`;
  // Git's own --since stops at the first older commit, and commit dates need not be in order.
  const log = await clone.git(
    "log",
    "--first-parent",
    "--reverse",
    "-z",
    "--format=%H %ct %P%n%an%n%B",
    range,
    "--",
  );
  const found = { merges: [] as MergedPull[], directPushes: [] as DirectPush[] };
  for (const [header = "", author = "", ...lines] of log.split("\0").map((text) => text.split("\n"))) {
    const [commit = "", seconds, parent = ""] = header.split(" ");
    const at = seconds && new Date(Number(seconds) * 1000).toISOString();
    if (!at || !isWithin(span, at)) continue;
    const merge = mergedPullOf(parent, commit, at, lines.join("\n"));
    if (merge) found.merges.push(merge);
    else found.directPushes.push({ commit, at, title: lines[0] ?? "", author });
  }
  return found;
}

/** A clone has no sign-offs, runs or comments. A check that lacks them says so once, in its summary. */
function withoutWaiting({ checks }: Evaluation): CheckResult[] {
  return checks.map((check) => ({
    ...check,
    findings: check.findings.filter(({ level }) => level !== "awaited"),
  }));
}

function resultOf({ verdict, checks }: Evaluation): MergeResult {
  if (checks.some(({ status }) => status === "fail")) return "flagged";
  if (checks.some(({ blocks }) => blocks)) return "undecided";
  return verdict === "NOT REQUIRED" ? "not required" : "clean";
}

/** Judges what each merge changed on the branch, by the rules just before it and at the time of it. */
export async function auditClone(
  clone: Clone,
  othersAt: (at: string) => OtherRepositories,
  options: AuditOptions,
): Promise<Audit> {
  const { branch, to = branch, policy, against, onProgress } = options;
  const tip = await clone.resolve(to);
  const [{ merges, directPushes }, origin] = await Promise.all([
    findMerges(clone, tip, options),
    clone.origin(),
  ]);
  const home = { serverUrl: "https://github.com", repository: policy?.policy.repository ?? null, ...origin };

  async function judge({ parent, ...merge }: MergedPull): Promise<AuditedPull> {
    const pull = { ...home, number: merge.pr, title: merge.title };
    const change = {
      base: parent,
      head: merge.commit,
      at: merge.mergedAt,
      pull,
      outside: othersAt(merge.mergedAt),
    };
    const evidence = askingOnce(await gitEvidence(clone, change));
    // Straight after `signoff init`, the policy is only on disk.
    const present: PresentFiles = async (path) =>
      (await snapshotAt(evidence, tip).read(path)) ?? (await workTreeAt(clone.directory)).readFirst([path]);
    const { evaluation, policy: used } = await judgeMerge(evidence, policy, present);
    home.repository ??= evaluation.repository;
    const checks = withoutWaiting(evaluation);
    const proposed = against && withoutWaiting(await evaluate(evidence, { packs, policy: against.policy }));
    const result = resultOf(evaluation);
    return {
      ...merge,
      commits: [merge.commit],
      result,
      summary:
        result === "not required" ? evaluation.summary : (checks.find(({ blocks }) => blocks)?.summary ?? ""),
      signers: [],
      overrides: [],
      policy: used,
      checks,
      changes: proposed && changesBetween(checks, proposed),
    };
  }

  const limit = pLimit(CONCURRENT_MERGES);
  const pulls = await shareOut(merges, (merge) => limit(judge, merge), onProgress).finally(limit.clearQueue);
  return auditOf({ ...home, source: "clone", branch, pulls, directPushes }, options);
}
