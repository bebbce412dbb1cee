import type { Evidence, Question } from "../../core/evidence/evidence.ts";
import { atLeast, type Role } from "../../core/evidence/facts.ts";
import { ask, askingOnce, evidenceFrom, questionKey } from "../../core/evidence/questions.ts";
import { snapshotAt } from "../../core/evidence/snapshot.ts";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { CheckResult, Evaluation } from "../../engine/evaluation.ts";
import type { GitHubClient } from "../../github/client.ts";
import { GitHubError } from "../../github/github-error.ts";
import { type Merge, mergedEvidence } from "../../github/read/as-merged.ts";
import { ReadCache } from "../../github/read/read-cache.ts";
import { gitHubFiles } from "../../github/read/repository.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code, listed } from "../../text/phrases.ts";
import { packs } from "../packs.ts";
import {
  type AuditedPull,
  type AuditOptions,
  changesBetween,
  judgeMerge,
  type MergeResult,
  type PresentFiles,
} from "./audit.ts";

/** Without these results, it is not known who signed what. */
const FOUNDATIONS = ["sign-off", "change", "policy", "freshness"];

export interface GitHubAuditOptions extends AuditOptions {
  presentTeams?: boolean;
  /** Tells the user why the audit waits. */
  onNotice(message: string): void;
}

type Judged = Omit<AuditedPull, "pr" | "title" | "mergedAt" | "mergedBy" | "commit" | "commits">;

/** A call that may succeed later. GitHub's other refusals are facts about the pull request. */
export function isTemporary(error: unknown): error is GitHubError {
  return error instanceof GitHubError && error.kind === "awaited";
}

function resultOf(
  { verdict, checks, overrides, signoffs, summary }: Evaluation,
  hasLaterResults: boolean,
): Pick<Judged, "result" | "summary"> {
  if (verdict === "NOT REQUIRED") return { result: "not required", summary };
  const isOverridden =
    overrides.some(({ check }) => check === "all") || checks.some(({ status }) => status === "overridden");
  if (verdict === "APPROVED") return { result: isOverridden ? "overridden" : "approved", summary };
  const open = checks.filter(({ blocks, awaited, needsSignoff }) => (blocks || awaited) && !needsSignoff);
  const isUnknown = ({ id, status, cause }: CheckResult): boolean =>
    status !== "fail" &&
    (cause === "unreadable" || (cause === "awaited" && (hasLaterResults || FOUNDATIONS.includes(id))));
  const unknown = open.find(isUnknown);
  const isUnsigned =
    signoffs.length === 0 && !open.some((check) => FOUNDATIONS.includes(check.id) && isUnknown(check));
  const isBroken = open.some((check) => check.blocks && !isUnknown(check));
  return unknown && !isUnsigned && !isBroken
    ? { result: "cannot be known", summary: `${unknown.title}: ${unknown.summary}` }
    : { result: "flagged", summary: `At the merge, the verdict would have been ${verdict}. ${summary}` };
}

/** Evidence that gives the best or the worst answer wherever GitHub has only today's, and names what it assumed. */
function assuming(evidence: Evidence, best: boolean, presentTeams: boolean, assumed: Set<string>): Evidence {
  return {
    ...evidence,
    async role(login): Promise<Role> {
      const role = await evidence.role(login);
      if (atLeast(role, "write")) return role;
      assumed.add(`what access ${code(login)} had`);
      return best ? "admin" : role;
    },
    membership: async (team, login) => {
      if (presentTeams) return evidence.membership(team, login);
      assumed.add(`whether ${code(login)} was in ${code(`@${team}`)}`);
      return best ? "member" : "not-member";
    },
  };
}

/** Judges merges, and remembers across them what saves calls. */
export class MergeJudge {
  readonly #github: GitHubClient;
  readonly #options: GitHubAuditOptions;
  readonly #cache = new ReadCache();
  readonly #people = new Map<string, Promise<unknown>>();
  /** What earlier merges read of their rules. */
  readonly #ruleReads = new Map<string, ["file" | "history", path: string]>([["", ["file", POLICY_PATH]]]);
  readonly #repository: string;
  readonly #present: PresentFiles;

  constructor(github: GitHubClient, repository: string, tip: string, options: GitHubAuditOptions) {
    this.#github = github;
    this.#options = options;
    this.#repository = repository;
    this.#present = (path) => snapshotAt(gitHubFiles(github, repository, this.#cache), tip).read(path);
  }

  /** Reads the rules of several merges in one query. A read that fails is made again by its own merge. */
  async readAhead(merges: Merge[]): Promise<void> {
    const files = gitHubFiles(this.#github, this.#repository, this.#cache);
    const reads = [...this.#ruleReads.values()];
    await Promise.allSettled(
      merges.flatMap(({ parent }) => reads.map(([question, path]) => files[question](parent, path))),
    );
  }

  async judge(merge: Merge): Promise<Judged> {
    const { policy: given, against, presentTeams = false } = this.#options;
    const merged = mergedEvidence(this.#github, merge, this.#cache);
    let failure: GitHubError | undefined;
    let isUnanswered = false;
    const evidence = askingOnce(
      evidenceFrom((question, args) =>
        this.#ask(merged.evidence, merge, question, args).catch((error: unknown) => {
          if (isTemporary(error)) failure ??= error;
          else isUnanswered ||= error instanceof EvidenceError && error.kind === "awaited";
          throw error;
        }),
      ),
    );
    const assumed = new Set<string>();
    const judgeAssuming = async (best: boolean): Promise<Judged> => {
      const world = assuming(evidence, best, presentTeams, assumed);
      const { evaluation, policy } = await judgeMerge(world, given, this.#present);
      const proposed = against && (await evaluate(world, { packs, policy: against.policy }));
      const { checks, overrides, signoffs } = evaluation;
      const signers = [...new Set(signoffs.map(({ signer }) => signer))];
      const changes = proposed && changesBetween(checks, proposed.checks);
      return {
        ...resultOf(evaluation, isUnanswered || merged.hasLaterResults()),
        signers,
        overrides,
        policy,
        checks,
        changes,
      };
    };
    try {
      const best = await judgeAssuming(true);
      const worst = assumed.size > 0 ? await judgeAssuming(false) : best;
      if (failure) throw failure;
      // Only what holds either way is reported as found.
      const isSame = (check: CheckResult): boolean =>
        worst.checks.some(({ id, status }) => id === check.id && status === check.status);
      const checks = best.checks.filter(isSame);
      if (best.result === worst.result)
        return best.result === "flagged" ? { ...best, checks, overrides: worst.overrides } : worst;
      return {
        ...best,
        checks,
        overrides: worst.overrides,
        ...unknown(`GitHub does not say ${listed([...assumed], { joiner: "or" })} at the time.`),
      };
    } catch (error) {
      if (!(error instanceof EvidenceError) || isTemporary(error)) throw error;
      const policy = {
        name: given?.name ?? POLICY_PATH,
        version: given?.policy.version ?? null,
        isLater: false,
      };
      return { ...unknown(error.message), signers: [], overrides: [], policy, checks: [] };
    }
  }

  #ask(evidence: Evidence, { parent }: Merge, question: Question, args: unknown[]): Promise<unknown> {
    if ((question === "file" || question === "history") && args[0] === parent)
      this.#ruleReads.set(questionKey(question, args.slice(1)), [question, String(args[1])]);
    if (question !== "role" && question !== "membership") return ask(evidence, question, args);
    const key = questionKey(question, args);
    const answer = this.#people.get(key) ?? ask(evidence, question, args);
    this.#people.set(key, answer);
    answer.catch((error: unknown) => isTemporary(error) && this.#people.delete(key));
    return answer;
  }
}

function unknown(summary: string): { result: MergeResult; summary: string } {
  return { result: "cannot be known", summary };
}
