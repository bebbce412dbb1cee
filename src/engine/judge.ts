import type { PullContext } from "../core/check.ts";
import { isAuthorsChecklist } from "../core/checklist-schema.ts";
import { conclude, type Finding, findingFromError } from "../core/outcome.ts";
import type { Signoff, SignoffSearch } from "../core/signoff.ts";
import type { PackSet } from "../policy/pack-set.ts";
import type { PolicyError } from "../policy/policy-error.ts";
import { findSignoffs } from "../signoff/find/find-signoffs.ts";
import { neededChecklists } from "../signoff/required-checklists.ts";
import { applyOverrides, type Decision, decide } from "./decide.ts";
import type { CheckResult, Evaluation, SignoffSummary } from "./evaluation.ts";
import { awaitOverrides, findOverrides, type OverrideSearch, withoutLateVisitors } from "./overrides.ts";
import { reviewPolicyEdits } from "./policy-edits.ts";
import { exemptionOfPaths, exemptionOfPull, lostExemption } from "./requirement.ts";
import { weigh } from "./run-check.ts";
import { readAhead, runChecks } from "./run-checks.ts";

type Judged = Decision & Partial<Evaluation>;

const NO_SIGNOFFS: SignoffSearch = {
  signoffs: [],
  objections: [],
  unknowns: [],
  hints: [],
  templateDate: null,
};

/** A result for something that the engine itself could not read. */
function obstacle(id: string, title: string, findings: Finding[]): CheckResult {
  return weigh({ id, title, advisory: false, judgement: "blocks" }, conclude(findings, ""));
}

function summarize({ checklist, signer, post }: Signoff): SignoffSummary {
  return { checklist, signer, postId: post.id, url: post.url, at: post.createdAt, commit: post.commit };
}

/** Applies overrides to the results and gives the verdict. */
async function settle(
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
  const checks = awaitOverrides(applyOverrides(results, overrides), found);
  const { signoffs, hints: late } = await withoutLateVisitors(context, search.signoffs, checks);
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
export async function judge(context: PullContext, packs: PackSet, only?: readonly string[]): Promise<Judged> {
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
  const obstacles = search.unknowns.length > 0 ? [obstacle("sign-off", "Sign-off", search.unknowns)] : [];
  const { results: ran, items } = await runChecks(context, search, only);
  const [recheckAt = null] = ran
    .flatMap((result) => result.recheckAt ?? [])
    .filter((time) => time > context.now)
    .sort();
  return {
    ...(await settle(context, search, [...obstacles, ...ran, ...policyEdits], only !== undefined)),
    items,
    recheckAt,
  };
}

/** Without the list of changed files no check can run, and only an override of the whole gate approves. */
export async function judgeUnreadChange(
  context: PullContext,
  error: unknown,
  partial: boolean,
): Promise<Judged> {
  const exemption = partial ? null : await exemptionOfPull(context);
  if (exemption) return { verdict: "NOT REQUIRED", summary: exemption };
  const result = obstacle("change", "Changed files", [findingFromError(error)]);
  const search = await findSignoffs(context).catch(() => NO_SIGNOFFS);
  const judged = await settle(context, search, [result], partial);
  const excused = judged.verdict === "APPROVED" && !judged.overrides?.some(({ check }) => check === "all");
  return excused
    ? {
        ...judged,
        verdict: "REJECTED",
        summary: "No check can run, so only `/signoff override all` approves.",
        checks: [result],
      }
    : judged;
}

/** A broken policy fails every pull request; `/signoff override all` lets the one that fixes it through. */
export async function judgeBrokenPolicy(
  context: PullContext,
  { path, problems }: PolicyError,
): Promise<Judged> {
  const fix =
    "Fix it on the default branch; `signoff validate` checks it, and `/signoff override all REASON` lets that change merge.";
  const commit = context.pull.policyCommit;
  const findings = problems.map(
    ({ message, line }): Finding => ({ level: "unreadable", message, path, line, commit, fix }),
  );
  const result = obstacle("policy", "Policy", findings);
  const judged = await settle(context, NO_SIGNOFFS, [result], false);
  if (judged.verdict === "APPROVED") return judged;
  return {
    ...judged,
    verdict: "REJECTED",
    summary: `The policy is broken at ${path}:${problems[0]?.line}.`,
    checks: [result],
  };
}
