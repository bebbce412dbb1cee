import type { PullContext } from "../../core/check.ts";
import type { ChecklistPolicy } from "../../core/checklist-schema.ts";
import type { Revision } from "../../core/evidence/facts.ts";
import type { Finding } from "../../core/outcome.ts";
import { shortCommit } from "../../text/phrases.ts";
import type { Checklist } from "../checklist/checklist.ts";
import { hasBox, matchChecklist } from "../checklist/match-checklist.ts";
import { dayOf, readRevision, templateHistory } from "../read-template.ts";
import { type TemplateVersion, templateVersionOf } from "../required-checklists.ts";
import { describeShortfalls, nameItems, pasteOf } from "./describe-shortfalls.ts";
import { type Shortfall, shortfalls } from "./shortfalls.ts";

/** How many earlier versions are read to name the one that a stale copy was made from. */
const MAX_VERSIONS_TRIED = 12;
/** A copy of a version has at most this many boxes of its own. */
const MAX_EXTRA_BOXES = 2;

interface Comparison {
  context: PullContext;
  checklist: ChecklistPolicy;
  filled: Checklist;
}

export interface Departures {
  findings: Finding[];
  /** The version that the sign-off was judged by. */
  edition: TemplateVersion;
}

function versionName(revision: Revision): string {
  return `${dayOf(revision)} (${shortCommit(revision.commit)})`;
}

/** Says which of the revisions before the one in force a sign-off is a whole copy of, if any. */
async function staleness({ context, checklist, filled }: Comparison, revisions: Revision[]): Promise<string> {
  const [inForce, ...earlier] = revisions.slice(0, MAX_VERSIONS_TRIED + 1);
  // The sign-off fails whichever version it was, so one that cannot be read is passed over.
  const files = await Promise.all(
    earlier.map((each) => readRevision(context, checklist, each).catch(() => null)),
  );
  const boxes = { ...filled, notes: [], ignored: [] };
  const index = files.findIndex(
    (file) =>
      file !== null &&
      Math.abs(file.template.items.length - filled.items.length) <= MAX_EXTRA_BOXES &&
      matchChecklist(file.template, boxes).answers.every(hasBox),
  );
  if (!inForce || index < 0) return "";
  const source = files[index]?.template.source;
  const changedAt = files.findIndex((file, at) => at > index && file?.template.source !== source);
  const copied = earlier[(changedAt < 0 ? files.length : changedAt) - 1] ?? inForce;
  return `The sign-off copies the template of ${versionName(copied)}; that of ${versionName(inForce)} was in force.`;
}

function laterItems(current: TemplateVersion, found: readonly Shortfall[]): Finding {
  const indexes = found.map(({ index }) => index);
  const { subject, place } = nameItems(current, indexes);
  const message = `${subject} newer than the sign-off, and not attested by it.`;
  return { level: "warn", message, paste: pasteOf(current, indexes), ...place };
}

/**
 * Judges a sign-off by the template in force when it was written. One that satisfies the current template needs
 * no other, so earlier versions are read only for one that does not.
 */
export async function templateFindings(
  comparison: Comparison,
  current: TemplateVersion,
  writtenAt: string,
): Promise<Departures> {
  const { context, checklist, filled } = comparison;
  const fromCurrent = shortfalls(context, checklist, current, filled);
  if (fromCurrent.length === 0) return { findings: [], edition: current };

  const history = await templateHistory(context, checklist);
  const position = history.findIndex(({ committedAt }) => Date.parse(committedAt) <= Date.parse(writtenAt));
  const revisions = history.slice(position);
  const file =
    revisions[0] && revisions[0] !== history[0] && (await readRevision(context, checklist, revisions[0]));
  const edition = file ? templateVersionOf(context, checklist, file) : current;
  const found = file ? shortfalls(context, checklist, edition, filled) : fromCurrent;
  if (found.length === 0) return { findings: [laterItems(current, fromCurrent)], edition };

  const mayBeStale = filled.items.length > 0 && found.some(({ state }) => state === "missing");
  const why = mayBeStale ? await staleness(comparison, revisions) : "";
  return { findings: describeShortfalls(checklist, edition, found, why), edition };
}
