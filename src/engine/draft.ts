import type { LoadedPolicy } from "../core/check.ts";
import { isAuthorsChecklist } from "../core/checklist-schema.ts";
import type { Evidence } from "../core/evidence/evidence.ts";
import { askingOnce } from "../core/evidence/questions.ts";
import { POLICY_PATH } from "../core/policy-schema.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { renderDraft } from "../signoff/render-draft.ts";
import { requiredChecklists } from "../signoff/required-checklists.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import { code } from "../text/phrases.ts";
import type { CheckResult } from "./evaluation.ts";
import { openContext, readPolicy } from "./open-context.ts";
import { escapeMarkdown } from "./render/escape.ts";
import { runCheck } from "./run-check.ts";

export interface DraftOptions {
  /** The checks that a policy may use. */
  packs: PackSet;
  /** By default, the repository's own. */
  policy?: LoadedPolicy;
  /** The login for the `Signed:` line. */
  signer?: string;
}

const LEADS: Partial<Record<CheckResult["status"], string>> = {
  pass: "verified.",
  warn: "worth a look.",
  fail: "this does not hold.",
  "not-applicable": "not applicable.",
};

function resultLine({ status, cause, summary, url }: CheckResult): string | undefined {
  const lead = cause === "judgement" ? "left to you." : LEADS[status];
  const link = status !== "fail" && url ? ` ${url}` : "";
  return lead && `${lead} ${escapeMarkdown(summary.replace(/\s+/g, " "))}${link}`;
}

/**
 * The templates that a change needs, as Markdown ready to paste, with what the checks found written in.
 * Throws an `EvidenceError` that says why if there is nothing to draft.
 */
export async function draftSignoff(source: Evidence, options: DraftOptions): Promise<string> {
  const evidence = askingOnce(source);
  const policy = options.policy ?? (await readPolicy(evidence, options.packs));
  if (!policy) throw new EvidenceError("unreadable", `The repository has no ${code(POLICY_PATH)}.`);
  const context = { ...(await openContext(evidence, policy)), signoffs: [] };
  const verifying = policy.checks.filter(({ verifies }) => verifies.length > 0);
  const [needed, ran] = await Promise.all([
    requiredChecklists(context),
    Promise.all(verifying.map((configured) => runCheck(context, configured, false))),
  ]);
  if (needed.length === 0) throw new EvidenceError("unreadable", "The change needs none of the checklists.");
  const forms = needed.filter(({ checklist }) => !isAuthorsChecklist(checklist));
  if (forms.length === 0)
    throw new EvidenceError(
      "unreadable",
      "The author ticks the description, and an ordinary approval signs it.",
    );

  const results = new Map<string, string>();
  for (const { result } of ran) {
    const line = resultLine(result);
    if (line) results.set(result.id, line);
  }
  const drafts = forms.map(({ checklist, current }) => {
    if (current instanceof EvidenceError) throw current;
    return renderDraft(checklist, current, { results, signer: options.signer });
  });
  return drafts.join("\n");
}
