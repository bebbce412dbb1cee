import type { LoadedPolicy, PullContext } from "../core/check.ts";
import { isAuthorsChecklist } from "../core/checklist-schema.ts";
import type { Evidence } from "../core/evidence/evidence.ts";
import { askingOnce } from "../core/evidence/questions.ts";
import { conclude, type Finding, findingFromError } from "../core/outcome.ts";
import { POLICY_PATH } from "../core/policy-schema.ts";
import type { Signoff, SignoffSearch } from "../core/signoff.ts";
import { fallbackPolicy } from "../policy/fallback.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { PolicyError } from "../policy/policy-error.ts";
import { findSignoffs } from "../signoff/find/find-signoffs.ts";
import { neededChecklists } from "../signoff/required-checklists.ts";
import { suggestName } from "../text/nearest.ts";
import { code } from "../text/phrases.ts";
import { type Decision, decide } from "./decide.ts";
import type { CheckResult, Evaluation, SignoffSummary } from "./evaluation.ts";
import { exemptionOfPaths, exemptionOfPull, lostExemption } from "./exemptions.ts";
import { contextWith, openContext, readPolicy, readPolicyFile } from "./open-context.ts";
import { applyOverrides, findOverrides, type OverrideSearch, withoutLateOutsiders } from "./overrides.ts";
import { reviewPolicyEdits } from "./policy-edits.ts";
import { readAhead, runChecks } from "./run-checks.ts";
import { blankEvaluation } from "./unreachable.ts";
import { weigh } from "./weigh.ts";

export interface EvaluateOptions {
  /** The checks that a policy may use. */
  packs: PackSet;
  /** By default, the repository's own. */
  policy?: LoadedPolicy;
  /** Run just these checks, even where no sign-off is required or they are not yet in effect. */
  only?: readonly string[];
}

type Judged = Decision & Partial<Evaluation>;

const NO_SIGNOFFS: SignoffSearch = {
  signoffs: [],
  objections: [],
  unknowns: [],
  hints: [],
  templateDate: null,
};

/** A result for something that the engine itself could not read. */
function engineResult(id: string, title: string, findings: Finding[]): CheckResult {
  return weigh({ id, title, advisory: false, judgement: "blocks" }, conclude(findings, ""));
}

function summarize({ checklist, signer, post }: Signoff): SignoffSummary {
  return { checklist, signer, postId: post.id, url: post.url, at: post.createdAt, commit: post.commit };
}

/** Applies overrides to the results and gives the verdict. */
async function giveVerdict(
  context: PullContext,
  search: SignoffSearch,
  results: CheckResult[],
  partial: boolean,
): Promise<Judged> {
  const ids = [...context.policy.checks, ...results].map(({ id }) => id);
  const found = await findOverrides(context, [...new Set(ids)]).catch(
    (error: unknown): OverrideSearch => ({
      overrides: [],
      awaited: [],
      hints: [
        { kind: "override", message: `Overrides could not be read. ${findingFromError(error).message}` },
      ],
    }),
  );
  const { overrides } = found;
  const exemption = partial ? null : await lostExemption(context);
  const checks = applyOverrides(results, found);
  const { signoffs, hints: late } = await withoutLateOutsiders(context, search.signoffs, checks);
  const hints = [...(exemption ? [exemption] : []), ...search.hints, ...late, ...found.hints];
  const needed = neededChecklists(context);
  const unsigned = needed
    .map(([id]) => id)
    .filter((id) => !signoffs.some(({ checklist }) => checklist === id));
  const signature =
    needed.length > 0 && needed.every(([, each]) => isAuthorsChecklist(each)) ? "approval" : "sign-off";
  const withoutTick = signoffs.filter(({ ticksNothing }) => ticksNothing).map(({ signer }) => signer);
  return {
    ...decide({ checks, overrides, signed: signoffs.length > 0, signature, unsigned, withoutTick, partial }),
    signoffs: signoffs.map(summarize),
    checks,
    templateDate: search.templateDate,
    overrides,
    hints: [...new Set(hints.filter(({ kind }) => kind !== "replaced").map(({ message }) => message))],
    hintDetails: hints,
  };
}

/** Finds the sign-offs, runs the checks and gives the verdict. */
async function judge(context: PullContext, packs: PackSet, only?: readonly string[]): Promise<Judged> {
  const policyEdits = only ? [] : await reviewPolicyEdits(context, packs);
  const exemption = only
    ? null
    : ((await exemptionOfPull(context)) ?? (await exemptionOfPaths(context).catch(() => null)));
  if (exemption) return { verdict: "NOT REQUIRED", summary: exemption, checks: policyEdits };

  const [search] = await Promise.all([
    findSignoffs(context).catch((error: unknown) => ({
      ...NO_SIGNOFFS,
      unknowns: [findingFromError(error)],
    })),
    readAhead(context, only),
  ]);
  const unknowns = search.unknowns.length > 0 ? [engineResult("sign-off", "Sign-off", search.unknowns)] : [];
  const { results: ran, items } = await runChecks(context, search, only);
  const [recheckAt = null] = ran
    .flatMap((result) => result.recheckAt ?? [])
    .filter((time) => time > context.now)
    .sort();
  return {
    ...(await giveVerdict(context, search, [...unknowns, ...ran, ...policyEdits], only !== undefined)),
    items,
    recheckAt,
  };
}

/** Without the list of changed files no check can run, and only an override of the whole gate approves. */
async function judgeUnreadChange(context: PullContext, error: unknown, partial: boolean): Promise<Judged> {
  const exemption = partial ? null : await exemptionOfPull(context);
  if (exemption) return { verdict: "NOT REQUIRED", summary: exemption };
  const result = engineResult("change", "Changed files", [findingFromError(error)]);
  const search = await findSignoffs(context).catch(() => NO_SIGNOFFS);
  const judged = await giveVerdict(context, search, [result], partial);
  const isOverriddenByName =
    judged.verdict === "APPROVED" && !judged.overrides?.some(({ check }) => check === "all");
  return isOverriddenByName
    ? {
        ...judged,
        verdict: "REJECTED",
        summary: "No check can run, so only `/signoff override all` approves.",
        checks: [result],
      }
    : judged;
}

/** A broken policy fails every pull request; `/signoff override all` lets the one that fixes it through. */
async function judgeBrokenPolicy(context: PullContext, { path, problems }: PolicyError): Promise<Judged> {
  const fix =
    "Fix it on the default branch; `signoff validate` checks it, and `/signoff override all REASON` lets that change merge.";
  const commit = context.pull.policyCommit;
  const findings = problems.map(
    ({ message, line }): Finding => ({ level: "unreadable", message, path, line, commit, fix }),
  );
  const result = engineResult("policy", "Policy", findings);
  const judged = await giveVerdict(context, NO_SIGNOFFS, [result], false);
  if (judged.verdict === "APPROVED") return judged;
  return {
    ...judged,
    verdict: "REJECTED",
    summary: `The policy is broken at ${path}:${problems[0]?.line}.`,
    checks: [result],
  };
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
      fallbackPolicy([file?.text ?? "", ...error.sharedTexts], options.packs),
      [],
    );
    return evaluationOf(context, await judgeBrokenPolicy(context, error));
  }
  if (policy) return evaluateUnder(evidence, policy, options);
  const summary = `The repository has no ${code(POLICY_PATH)}.`;
  return evaluationOf(await contextWith(evidence, fallbackPolicy([], options.packs), []), {
    verdict: "NOT REQUIRED",
    summary,
    configured: false,
  });
}
