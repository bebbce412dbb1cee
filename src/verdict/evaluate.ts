import type { Evidence } from "../evidence/evidence.ts";
import { askingOnce } from "../evidence/questions.ts";
import type { LoadedPolicy } from "../policy/load.ts";
import { findSignoffs } from "../signoff/find-signoffs.ts";
import type { Evaluation } from "./evaluation.ts";
import { openContext, readPolicy } from "./open-context.ts";
import { runCheck, weigh } from "./run-check.ts";

export interface EvaluateOptions {
  /** By default, the repository's own. */
  policy?: LoadedPolicy;
  /** Run just these checks, even where no sign-off is required or they do not bind yet. */
  only?: readonly string[];
}

export async function evaluate(source: Evidence, options: EvaluateOptions = {}): Promise<Evaluation> {
  const evidence = askingOnce(source);
  const policy = options.policy ?? (await readPolicy(evidence));
  if (!policy) throw new Error("no policy");
  const opened = await openContext(evidence, policy);
  const { signoffs, hints, items, templateDate } = await findSignoffs(opened);
  const context = { ...opened, signoffs };
  const { only } = options;
  const chosen = policy.checks.filter(({ id }) => !only || only.includes(id));
  const checks = await Promise.all(
    chosen.map(async (each) => weigh(each, await runCheck(context, each, !!only))),
  );
  const settled = signoffs.length > 0 && !only && !checks.some((check) => check.awaited);
  const rejected = signoffs.length > 0 && checks.some((check) => check.blocks);
  const { pull } = context;
  return {
    verdict: rejected ? "REJECTED" : settled ? "APPROVED" : "PENDING",
    summary: "",
    repository: pull.repository,
    serverUrl: pull.serverUrl,
    pr: pull.number,
    head: pull.head,
    rulesCommit: pull.rulesCommit,
    at: context.now,
    mode: policy.mode,
    checkName: policy["check-name"],
    configured: true,
    partial: !!only,
    signoffs: signoffs.map(({ checklist, signer, post }) => ({
      checklist,
      signer,
      postId: post.id,
      url: post.url,
      at: post.createdAt,
      commit: post.commit,
    })),
    checks,
    items,
    templateDate,
    overrides: [],
    hints,
    recheckAt: null,
  };
}
