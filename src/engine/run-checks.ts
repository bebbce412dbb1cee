import type { ConfiguredCheck, PullContext } from "../core/check.ts";
import type { ItemReport, SignoffSearch } from "../core/signoff.ts";
import { requiredChecklists } from "../signoff/required-checklists.ts";
import { code } from "../text/phrases.ts";
import { type Applicability, emptyBoxFindings, reportItems, settleBoxes, unvouched } from "./empty-boxes.ts";
import type { CheckResult } from "./evaluation.ts";
import { type Attempt, runCheck, withFindings } from "./run-check.ts";

/**
 * Runs the checks, and then weighs their results against the boxes: a check can excuse an empty box, and an empty
 * box takes the signer's word from behind a check.
 */
export async function runChecks(
  context: PullContext,
  { signoffs, objections }: SignoffSearch,
  only?: readonly string[],
): Promise<{ results: CheckResult[]; items: ItemReport[] }> {
  const attempts = new Map<string, Promise<Attempt>>();
  function attempt(configured: ConfiguredCheck): Promise<Attempt> {
    const started =
      attempts.get(configured.id) ?? runCheck({ ...context, signoffs }, configured, only !== undefined);
    attempts.set(configured.id, started);
    return started;
  }
  // A check that `only` leaves out still runs if an empty box depends on it.
  async function applies(id: string): Promise<Applicability> {
    const configured = context.policy.checks.find((each) => each.id === id);
    return configured ? (await attempt(configured)).applies : true;
  }

  const posts = [...signoffs, ...objections];
  const statements = posts.map((each) => ({
    ...each,
    lead: posts.length > 1 || signoffs.length === 0 ? `In the sign-off by ${code(each.signer)}: ` : "",
  }));
  const chosen = context.policy.checks.filter(({ id }) => !only || only.includes(id));
  const [ran, settled, forms] = await Promise.all([
    Promise.all(chosen.map(async (configured) => ({ configured, ...(await attempt(configured)) }))),
    Promise.all(statements.map((statement) => settleBoxes(statement, applies))),
    // The `template` check reports a failure to read these.
    requiredChecklists(context).catch(() => []),
  ]);

  const results = ran.map(({ configured, result }) => {
    if (configured.check.meta.id === "template" && result.status !== "not-applicable")
      return withFindings(configured, result, settled.flatMap(emptyBoxFindings));
    const leavesToPerson = !configured.advisory && result.findings.some(({ level }) => level === "judgement");
    const lacking = leavesToPerson ? forms.flatMap((form) => unvouched(configured.id, form, signoffs)) : [];
    return withFindings(configured, result, result.blocks ? [] : lacking);
  });
  return { results, items: forms.flatMap((form) => reportItems(form, settled)) };
}
