import pLimit from "p-limit";
import type { LoadedPolicy } from "../../core/check.ts";
import type { Evidence } from "../../core/evidence/evidence.ts";
import type { FileBlob } from "../../core/evidence/facts.ts";
import { askingOnce } from "../../core/evidence/questions.ts";
import { snapshotAt } from "../../core/evidence/snapshot.ts";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { CheckResult, Evaluation } from "../../engine/evaluation.ts";
import type { Clone } from "../../git/clone.ts";
import { gitEvidence } from "../../git/git-evidence.ts";
import { loadPolicy } from "../../policy/load.ts";
import { checkDifferences, type Difference } from "../../records/differences.ts";
import type { SourceFile } from "../../text/source-file.ts";
import { packs } from "../packs.ts";
import { workTreeAt } from "../work-tree.ts";
import { findMerges, type MergedPull, type Span } from "./merges.ts";

export interface AuditOptions extends Span {
  branch: string;
  /** By default, the repository's own at each merge. */
  policy?: LoadedPolicy;
  /** A proposed policy to compare with. */
  against?: LoadedPolicy;
  onProgress?: (done: number, total: number) => void;
}

/** `undecided`: nothing failed, but something that a check needs could not be read, or needs a maintainer. */
export type MergeResult = "flagged" | "undecided" | "clean" | "not required";

export interface AuditedPull extends Omit<MergedPull, "parent"> {
  result: MergeResult;
  checks: CheckResult[];
  /** What `against` would have said otherwise. */
  changes?: Difference[];
}

export interface Audit extends Pick<Evaluation, "repository" | "serverUrl">, Span {
  branch: string;
  compared: boolean;
  pulls: AuditedPull[];
  /** Commits that name no pull request: direct pushes and rebase merges. */
  unnumberedCommits: number;
  /** Merges from before the repository had a policy, which its present one judged. */
  beforePolicy: number;
}

/** Enough to keep git busy while the checks parse, and few enough that neighbouring merges share parses. */
const CONCURRENT_MERGES = 4;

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

/** A result that had nothing to say, and still has nothing, is no change worth listing. */
function changesBetween(present: CheckResult[], proposed: CheckResult[]): Difference[] {
  const spoken = [...present, ...proposed].filter(({ findings }) => findings.length > 0).map(({ id }) => id);
  return checkDifferences(present, proposed).filter(
    ({ check, before, after }) => before !== after && spoken.includes(check ?? ""),
  );
}

/**
 * Judges a merge from before the repository had a policy. The present one is on the branch, or else on disk, where
 * `signoff init` has just written it. Its templates stand in where the merge had none.
 */
async function evaluateByPresentPolicy(
  evidence: Evidence,
  tip: string,
  directory: string,
): Promise<Evaluation> {
  const present = async (path: string): Promise<SourceFile | null> =>
    (await snapshotAt(evidence, tip).read(path)) ?? (await workTreeAt(directory)).readFirst([path]);
  const file = await present(POLICY_PATH);
  if (!file) throw new Error(`The repository has no ${POLICY_PATH}. Give --policy, or run \`signoff init\`.`);
  const policy = await loadPolicy(file.text, packs);
  const places = Object.values(policy.checklists).flatMap(({ template }) => template);
  const { rulesCommit } = await evidence.pull();
  async function read(commit: string, path: string): Promise<FileBlob | null> {
    const then = await evidence.file(commit, path);
    const now = !then && commit === rulesCommit && places.includes(path) && (await present(path));
    return now ? { id: now.blob, text: now.text } : then;
  }
  return evaluate({ ...evidence, file: read }, { packs, policy });
}

/** Judges what each merge changed on the branch, by the rules just before it and at the time of it. */
export async function auditHistory(clone: Clone, options: AuditOptions): Promise<Audit> {
  const { branch, since, until, policy, against, onProgress } = options;
  const tip = await clone.resolve(branch);
  const [{ merges, unnumbered }, origin] = await Promise.all([
    findMerges(clone, tip, options),
    clone.origin(),
  ]);
  const home = { serverUrl: "https://github.com", repository: policy?.repository ?? null, ...origin };
  let [done, beforePolicy] = [0, 0];

  async function judge({ parent, ...merge }: MergedPull): Promise<AuditedPull> {
    const pull = { ...home, number: merge.pr, title: merge.title };
    const change = { base: parent, head: merge.commit, at: merge.mergedAt, pull };
    const evidence = askingOnce(await gitEvidence(clone, change));
    let evaluation = await evaluate(evidence, { packs, policy });
    if (!evaluation.configured) {
      evaluation = await evaluateByPresentPolicy(evidence, tip, clone.directory);
      beforePolicy += 1;
    }
    home.repository ??= evaluation.repository;
    const checks = withoutWaiting(evaluation);
    const proposed = against && withoutWaiting(await evaluate(evidence, { packs, policy: against }));
    onProgress?.(++done, merges.length);
    return {
      ...merge,
      result: resultOf(evaluation),
      checks,
      changes: proposed && changesBetween(checks, proposed),
    };
  }

  const limit = pLimit(CONCURRENT_MERGES);
  const pulls = await Promise.all(merges.map((merge) => limit(judge, merge))).finally(limit.clearQueue);
  const compared = against !== undefined;
  return { ...home, branch, since, until, compared, unnumberedCommits: unnumbered, beforePolicy, pulls };
}
