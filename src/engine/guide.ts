import type { PullContext } from "../core/check.ts";
import { isAuthorsChecklist } from "../core/checklist-schema.ts";
import type { Evidence } from "../core/evidence/evidence.ts";
import { askingOnce } from "../core/evidence/questions.ts";
import type { Guide } from "../core/policy-schema.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { whoCanSign } from "../signoff/signers/who-can-sign.ts";
import { code, shortCommit } from "../text/phrases.ts";
import { exemptionOfPaths, exemptionOfPull } from "./exemptions.ts";
import { openContext, readPolicy } from "./open-context.ts";
import { escapeMarkdown, link } from "./render/escape.ts";

/** After a reuse command or an unrelated label a run skips every job, so the newest run may have no results. */
const MAX_RUNS_INSPECTED = 5;

async function latestResults(
  { evidence }: PullContext,
  { workflow, links, artifact }: Guide,
): Promise<string | null> {
  if (!workflow) return null;
  const runs = await evidence.runsOn(
    workflow,
    (await evidence.commits()).map(({ id }) => id),
  );
  const finished = runs.filter(({ completed, conclusion }) => completed && conclusion !== "skipped");
  const newest = finished
    .sort((one, other) => other.createdAt.localeCompare(one.createdAt))
    .slice(0, MAX_RUNS_INSPECTED);
  for (const run of newest) {
    if (artifact && !(await evidence.artifacts(run.id)).some(({ name }) => artifact.test(name))) continue;
    const results = Object.entries(links).map(([title, url]) => link(title, url.replaceAll("{run}", run.id)));
    return `**Latest run** (${shortCommit(run.commit)}): ${[link("workflow", run.url), ...results].join(" · ")}`;
  }
  return null;
}

/** The guide comment; null where the policy has none or asks no sign-off. */
export async function renderGuide(source: Evidence, packs: PackSet): Promise<string | null> {
  const evidence = askingOnce(source);
  const policy = await readPolicy(evidence, packs);
  if (!policy?.guide) return null;
  const context = await openContext(evidence, policy);
  if ((await exemptionOfPull(context)) ?? (await exemptionOfPaths(context))) return null;
  const { welcome, label } = policy.guide;
  const [signers, results] = await Promise.all([whoCanSign(context), latestResults(context, policy.guide)]);
  return [
    welcome.trim(),
    `**Who can sign**\n${signers.map((line) => `- ${escapeMarkdown(line)}`).join("\n")}`,
    label && `**To start the run,** add the label ${code(label)}.`,
    results,
    Object.values(policy.checklists).every(isAuthorsChecklist)
      ? "Tick the boxes of the description that hold. An ordinary approval then signs it."
      : "Comment `/signoff draft` for the checklist ready to paste, or `/signoff help` for the other commands.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
