// What an audit is, and the step that both kinds share: judging one merge by the policy of its time.
import { version as release } from "../../../package.json";
import type { LoadedPolicy } from "../../core/check.ts";
import type { Evidence } from "../../core/evidence/evidence.ts";
import type { FileBlob } from "../../core/evidence/facts.ts";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { CheckResult, Evaluation, Override } from "../../engine/evaluation.ts";
import { readPolicy, sharedSourceOf } from "../../engine/open-context.ts";
import { loadPolicy } from "../../policy/load.ts";
import { PolicyError } from "../../policy/policy-error.ts";
import { checkDifferences, type Difference } from "../../records/differences.ts";
import type { SourceFile } from "../../text/source-file.ts";
import { packs } from "../packs.ts";

export { release };

export interface Span {
  /** From this moment, and before `until`. */
  since?: string;
  until?: string;
  /** What `to` has and `from` lacks. */
  from?: string;
  to?: string;
}

export interface NamedPolicy {
  name: string;
  policy: LoadedPolicy;
}

export interface AuditOptions extends Span {
  branch: string;
  /** By default, the repository's own at each merge. */
  policy?: NamedPolicy;
  /** A proposed policy to compare with. */
  against?: NamedPolicy;
  onProgress(done: number, total: number): void;
}

/** A clone has no sign-offs, so it gives `clean` and `undecided`. GitHub gives `approved`, `overridden` and `cannot be known`. */
export const RESULTS = [
  "flagged",
  "undecided",
  "cannot be known",
  "overridden",
  "approved",
  "clean",
  "not required",
] as const;
export type MergeResult = (typeof RESULTS)[number];

export interface PolicyUsed {
  name: string;
  /** Changes whenever its text, or that of a shared policy, does. Null where it could not be read. */
  version: string | null;
  /** The merge is from before the repository had a policy, so the present one judged it. */
  isLater: boolean;
}

export interface AuditedPull {
  pr: number;
  title: string;
  mergedAt: string;
  mergedBy?: string | null;
  /** The commit that landed it. */
  commit: string;
  /** All that it put on the branch, oldest first. A rebase merge has several. */
  commits: string[];
  result: MergeResult;
  /** One sentence that says why. */
  summary: string;
  signers: string[];
  overrides: Override[];
  policy: PolicyUsed;
  checks: CheckResult[];
  /** What `against` would have said otherwise. */
  changes?: Difference[];
}

/** A commit that no pull request brought. A clone cannot tell it from a rebase merge. */
export interface DirectPush {
  commit: string;
  at: string;
  title: string;
  /** As the commit states it. */
  author: string | null;
}

export interface Audit extends Pick<Evaluation, "repository" | "serverUrl">, Span {
  source: "clone" | "github";
  /** The version of signoff-bot. */
  release: string;
  branch: string;
  compared: boolean;
  pulls: AuditedPull[];
  directPushes: DirectPush[];
  /** The number of `directPushes`. */
  unnumberedCommits: number;
  /** Merges from before the repository had a policy, which its present one judged. */
  beforePolicy: number;
  /** Present team membership was taken for that of the past. */
  presentTeams?: boolean;
}

export function isWithin({ since = "", until }: Span, at: string): boolean {
  return at >= since && (until === undefined || at < until);
}

export function auditOf(
  about: Pick<
    Audit,
    "source" | "repository" | "serverUrl" | "branch" | "pulls" | "directPushes" | "presentTeams"
  >,
  { since, until, from, to, against }: AuditOptions,
): Audit {
  const beforePolicy = about.pulls.filter(({ policy }) => policy.isLater).length;
  const counts = { unnumberedCommits: about.directPushes.length, beforePolicy };
  return { release, since, until, from, to, compared: against !== undefined, ...counts, ...about };
}

/** A result that had nothing to say, and still has nothing, is no change worth listing. */
export function changesBetween(present: CheckResult[], proposed: CheckResult[]): Difference[] {
  const spoken = [...present, ...proposed].filter(({ findings }) => findings.length > 0).map(({ id }) => id);
  return checkDifferences(present, proposed).filter(
    ({ check, before, after }) => before !== after && spoken.includes(check ?? ""),
  );
}

/** Reads a file as the repository has it today. */
export type PresentFiles = (path: string) => Promise<SourceFile | null>;

/** The present policy's templates stand in where a merge had none. */
async function withPresentTemplates(
  evidence: Evidence,
  policy: LoadedPolicy,
  present: PresentFiles,
): Promise<Evidence> {
  const places = Object.values(policy.checklists).flatMap(({ template }) => template);
  const { rulesCommit } = await evidence.pull();
  async function file(commit: string, path: string): Promise<FileBlob | null> {
    const then = await evidence.file(commit, path);
    const now = !then && commit === rulesCommit && places.includes(path) && (await present(path));
    return now ? { id: now.blob, text: now.text } : then;
  }
  return { ...evidence, file };
}

/** Judges a merge by the given policy, else by the one in force then, else by the present one. */
export async function judgeMerge(
  evidence: Evidence,
  given: NamedPolicy | undefined,
  present: PresentFiles,
): Promise<{ evaluation: Evaluation; policy: PolicyUsed }> {
  const name = given?.name ?? POLICY_PATH;
  // `evaluate` reports a policy that was broken at the time.
  const then =
    given?.policy ??
    (await readPolicy(evidence, packs).catch((error: unknown) => {
      if (error instanceof PolicyError) return undefined;
      throw error;
    }));
  if (then !== null)
    return {
      evaluation: await evaluate(evidence, { packs, policy: then }),
      policy: { name, version: then?.version ?? null, isLater: false },
    };
  const file = await present(POLICY_PATH);
  if (!file) throw new Error(`The repository has no ${POLICY_PATH}. Give --policy, or run \`signoff init\`.`);
  const policy = await loadPolicy(file.text, packs, POLICY_PATH, await sharedSourceOf(evidence));
  const evaluation = await evaluate(await withPresentTemplates(evidence, policy, present), { packs, policy });
  return { evaluation, policy: { name, version: policy.version, isLater: true } };
}
