import type { LoadedPolicy, PullContext } from "../core/check.ts";
import type { Evidence } from "../core/evidence/evidence.ts";
import { askingOnce } from "../core/evidence/questions.ts";
import { POLICY_PATH } from "../core/policy-schema.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { PolicyError } from "../policy/policy-error.ts";
import { salvagePolicy } from "../policy/salvage.ts";
import { suggestName } from "../text/nearest.ts";
import { code } from "../text/phrases.ts";
import type { Evaluation } from "./evaluation.ts";
import { judge, judgeBrokenPolicy, judgeUnreadChange } from "./judge.ts";
import { contextWith, openContext, readPolicy, readPolicyFile } from "./open-context.ts";
import { blankEvaluation } from "./unreachable.ts";

export interface EvaluateOptions {
  /** The checks that a policy may use. */
  packs: PackSet;
  /** By default, the repository's own. */
  policy?: LoadedPolicy;
  /** Run just these checks, even where no sign-off is required or they are not yet in effect. */
  only?: readonly string[];
}

function evaluationOf({ pull, policy, now }: PullContext, judged: Partial<Evaluation>): Evaluation {
  const subject = { ...pull, pr: pull.number, mode: policy.mode, checkName: policy["check-name"] };
  return { ...blankEvaluation(subject, now), rulesCommit: pull.rulesCommit, ...judged };
}

function requireKnownChecks(policy: LoadedPolicy, only: readonly string[]): void {
  const ids = policy.checks.map(({ id }) => id);
  const unknown = only.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw new Error(`The policy has no check ${code(unknown)}. ${suggestName(unknown, ids)}`);
}

async function evaluateUnder(
  evidence: Evidence,
  policy: LoadedPolicy,
  { packs, only }: EvaluateOptions,
): Promise<Evaluation> {
  if (only) requireKnownChecks(policy, only);
  const partial = only !== undefined;
  let context: PullContext;
  try {
    context = await openContext(evidence, policy);
  } catch (error) {
    const bare = await contextWith(evidence, policy, []);
    return evaluationOf(bare, { ...(await judgeUnreadChange(bare, error, partial)), partial });
  }
  return evaluationOf(context, { ...(await judge(context, packs, only)), partial });
}

/**
 * Judges a pull request. It does no I/O of its own and reads no clock, so the same evidence gives the same result.
 * It throws an `EvidenceError` only where the pull request or its policy cannot be fetched at all.
 */
export async function evaluate(source: Evidence, options: EvaluateOptions): Promise<Evaluation> {
  const evidence = askingOnce(source);
  let policy: LoadedPolicy | null;
  try {
    policy = options.policy ?? (await readPolicy(evidence, options.packs));
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    const file = await readPolicyFile(evidence).catch(() => null);
    const context = await contextWith(
      evidence,
      salvagePolicy([file?.text ?? "", ...error.sharedTexts], options.packs),
      [],
    );
    return evaluationOf(context, await judgeBrokenPolicy(context, error));
  }
  if (policy) return evaluateUnder(evidence, policy, options);
  const summary = `The repository has no ${code(POLICY_PATH)}.`;
  return evaluationOf(await contextWith(evidence, salvagePolicy([], options.packs), []), {
    verdict: "NOT REQUIRED",
    summary,
    configured: false,
  });
}
