import { type ConfiguredCheck, type PullContext, touches } from "../core/check.ts";
import { isAuthorsChecklist } from "../core/checklist-schema.ts";
import type { ItemReport, Signoff, SignoffSearch } from "../core/signoff.ts";
import { readDescription } from "../signoff/reading/description.ts";
import { requiredChecklists } from "../signoff/required-checklists.ts";
import { code } from "../text/phrases.ts";
import {
  type Applicability,
  decideBoxes,
  emptyBoxFindings,
  type FilledPost,
  missingTickFindings,
  reportItems,
} from "./empty-boxes.ts";
import type { CheckResult } from "./evaluation.ts";
import { type RanCheck, runOnClaims } from "./run-check.ts";
import { withFindings } from "./weigh.ts";

/** Lets the checks that are sure to run, whatever is signed or ticked, start their reads. */
export async function readAhead(context: PullContext, only?: readonly string[]): Promise<void> {
  const isSureToRun = (configured: ConfiguredCheck): boolean =>
    (only?.includes(configured.id) ?? context.now >= (configured.since ?? "")) &&
    touches(context, configured.paths) &&
    !(
      configured.if ||
      configured.unless ||
      configured["only-if-ticked"] ||
      configured.check.meta.needsSignoff
    );
  await Promise.allSettled(
    context.policy.checks
      .filter(isSureToRun)
      .map(async ({ check, options }) => check.readAhead?.(context, options)),
  );
}

/** The posts that have boxes: the description, the sign-offs that count, and then the objections. */
async function filledPosts(
  context: PullContext,
  signoffs: Signoff[],
  objections: Signoff[],
): Promise<FilledPost[]> {
  // The `template` check reports a description that cannot be read.
  const descriptions = await readDescription(context).catch(() => []);
  const post = { id: "description", url: null };
  const withBoxes = [...signoffs, ...objections].filter(({ boxes }) => boxes.length > 0);
  const isPlain = withBoxes.length === 1 && objections.length === 0 && descriptions.length === 0;
  return [
    ...descriptions.map(({ id, boxes }) => ({
      checklist: id,
      boxes,
      signer: context.pull.author,
      post,
      lead: "",
    })),
    ...withBoxes.map((each) => ({
      ...each,
      lead: isPlain ? "" : `In the sign-off by ${code(each.signer)}: `,
    })),
  ];
}

/**
 * Runs the checks, and then weighs their results against the boxes: a check can excuse an empty box, and an empty
 * box takes the signer's word from behind a check.
 */
export async function runChecks(
  context: PullContext,
  { signoffs, objections }: SignoffSearch,
  only?: readonly string[],
): Promise<{ results: CheckResult[]; items: ItemReport[] }> {
  const runs = new Map<string, Promise<RanCheck>>();
  function runOnce(configured: ConfiguredCheck): Promise<RanCheck> {
    const started =
      runs.get(configured.id) ?? runOnClaims({ ...context, signoffs }, configured, only !== undefined);
    runs.set(configured.id, started);
    return started;
  }
  // A check that `only` leaves out still runs if an empty box depends on it.
  async function applies(id: string): Promise<Applicability> {
    const configured = context.policy.checks.find((each) => each.id === id);
    return configured ? (await runOnce(configured)).applies : true;
  }

  const chosen = context.policy.checks.filter(({ id }) => !only || only.includes(id));
  const [ran, decided, needed] = await Promise.all([
    Promise.all(chosen.map(async (configured) => ({ configured, ...(await runOnce(configured)) }))),
    filledPosts(context, signoffs, objections).then((posts) =>
      Promise.all(posts.map((filled) => decideBoxes(filled, applies))),
    ),
    // The `template` check reports a failure to read these.
    requiredChecklists(context).catch(() => []),
  ]);

  const results = ran.map(({ configured, result }) => {
    if (configured.check.meta.id === "template" && result.status !== "not-applicable")
      return withFindings(configured, result, decided.flatMap(emptyBoxFindings));
    const leavesToPerson = !configured.advisory && result.findings.some(({ level }) => level === "judgement");
    const lacking = leavesToPerson
      ? needed.flatMap((required) => missingTickFindings(configured.id, required, signoffs))
      : [];
    return withFindings(configured, result, result.blocks ? [] : lacking);
  });
  // Of an author's several templates, only those that the description copies are listed.
  const listed = needed.filter(
    ({ id, checklist }) => !isAuthorsChecklist(checklist) || decided.some((each) => each.checklist === id),
  );
  return { results, items: listed.flatMap((required) => reportItems(required, decided)) };
}
