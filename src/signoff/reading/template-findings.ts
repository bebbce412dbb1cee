import type { PullContext } from "../../core/check.ts";
import type { ChecklistPolicy } from "../../core/checklist-schema.ts";
import type { Revision } from "../../core/evidence/facts.ts";
import type { Finding } from "../../core/outcome.ts";
import type { FilledBox } from "../../core/signoff.ts";
import { shortCommit } from "../../text/phrases.ts";
import type { Checklist } from "../checklist/checklist.ts";
import { hasBox, matchChecklist } from "../checklist/match-checklist.ts";
import { dayOf, readRevision, templateHistory } from "../read-template.ts";
import { type TemplateVersion, templateVersionOf } from "../required-checklists.ts";
import { absenceFindings, absentBoxes, nameItems, pasteOf, tickFindings } from "./box-findings.ts";
import { matchPost } from "./parse-post.ts";
import { readBoxes, type TemplateCopy } from "./read-boxes.ts";

/** How many earlier versions are read to name the one that a stale copy was made from. */
const MAX_VERSIONS_TRIED = 12;
/** A copy of a version has at most this many boxes of its own. */
const MAX_EXTRA_BOXES = 2;

interface Comparison {
  context: PullContext;
  checklist: ChecklistPolicy;
  filled: Checklist;
}

/** A sign-off as one version of the template sees it. */
export interface Compared extends TemplateCopy {
  boxes: FilledBox[];
  /** The boxes that the copy lacks or has reworded, as it would if it copied another version. */
  differing: FilledBox[];
}

function readAgainst({ context, checklist, filled }: Comparison, version: TemplateVersion): Compared {
  const copy = { context, checklist, version, match: matchPost(version.template, filled) };
  const boxes = readBoxes(copy);
  const absent = absentBoxes(copy, boxes);
  const differing = boxes.filter((box) => absent.includes(box) || (box.state === "reversed" && box.required));
  return { ...copy, boxes, differing };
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

function laterItems({ differing }: Compared): Finding {
  const message = `${nameItems(differing)} newer than the sign-off, and not attested by it.`;
  return { level: "warn", message, paste: pasteOf(differing), ...differing[0]?.place };
}

/**
 * Judges a sign-off by the template in force when it was written. A whole copy of the current template needs
 * no other, so earlier versions are read only for one that is not.
 */
export async function compareWithTemplate(
  comparison: Comparison,
  current: TemplateVersion,
  writtenAt: string,
): Promise<Compared & { findings: Finding[] }> {
  const { context, checklist, filled } = comparison;
  const judged = (compared: Compared, findings: Finding[]): Compared & { findings: Finding[] } => ({
    ...compared,
    findings: [...findings, ...tickFindings(compared, compared.boxes)],
  });
  const today = readAgainst(comparison, current);
  if (today.differing.length === 0) return judged(today, []);

  const history = await templateHistory(context, checklist);
  const position = history.findIndex(({ committedAt }) => Date.parse(committedAt) <= Date.parse(writtenAt));
  const revisions = history.slice(position);
  const file =
    revisions[0] && revisions[0] !== history[0] && (await readRevision(context, checklist, revisions[0]));
  const then = file ? readAgainst(comparison, templateVersionOf(context, checklist, file)) : today;
  if (then.differing.length === 0) return judged(then, [laterItems(today)]);

  const mayBeStale = filled.items.length > 0 && then.match.answers.some(({ state }) => state === "missing");
  const why = mayBeStale ? await staleness(comparison, revisions) : "";
  return judged(then, absenceFindings(then, then.boxes, why));
}
