import type { CheckResult } from "../../engine/evaluation.ts";
import { counted, listed } from "../../text/phrases.ts";
import type { Audit, AuditedPull, MergeResult } from "./audit-history.ts";

export function withResult({ pulls }: Audit, result: MergeResult): AuditedPull[] {
  return pulls.filter((pull) => pull.result === result);
}

export function failures({ checks }: AuditedPull): CheckResult[] {
  return checks.filter(({ status }) => status === "fail");
}

export function obstacles({ checks }: AuditedPull): CheckResult[] {
  return checks.filter(({ status, blocks }) => blocks && status !== "fail");
}

/** The pull requests that `pick` finds each check in, the most frequent check first. */
export function pullsByCheck(
  { pulls }: Audit,
  pick: (pull: AuditedPull) => CheckResult[],
): [id: string, pulls: AuditedPull[]][] {
  const byCheck = new Map<string, AuditedPull[]>();
  for (const pull of pulls)
    for (const { id } of pick(pull)) (byCheck.get(id) ?? byCheck.set(id, []).get(id))?.push(pull);
  return [...byCheck].sort(([, one], [, other]) => other.length - one.length);
}

function daysCovered({ since, until }: Audit): string {
  const first = since.slice(0, 10);
  if (!until) return `since ${first}`;
  // `until` itself is left out.
  const last = new Date(Date.parse(until) - 1).toISOString().slice(0, 10);
  return first === last ? `on ${first}` : `from ${first} to ${last}`;
}

export function headline(audit: Audit): string {
  const { pulls, compared } = audit;
  const span = daysCovered(audit);
  if (pulls.length === 0) return `No pull request merged ${span}.`;
  const all = `${counted(pulls.length, "pull request")} merged ${span}`;
  const changed = pulls.filter(({ changes }) => changes?.length).length;
  if (compared) return `The proposed policy changes a result for ${changed} of the ${all}.`;
  return `${withResult(audit, "flagged").length} of the ${all} failed a check.`;
}

/** What the audit could not see. */
export function caveats(audit: Audit): string[] {
  const { unnumberedCommits, beforePolicy } = audit;
  const waiting = pullsByCheck(audit, ({ checks }) => checks.filter(({ awaited }) => awaited)).map(
    ([id]) => id,
  );
  return [
    waiting.length > 0 &&
      `A clone holds no sign-offs, runs or other repositories. What needs them was not judged, in: ${listed(waiting, { most: 30 })}.`,
    unnumberedCommits > 0 &&
      `Left out: ${counted(unnumberedCommits, "commit")} with no pull request number (direct pushes and rebase merges).`,
    beforePolicy > 0 &&
      `The present policy judged ${counted(beforePolicy, "merge")} from before the repository had one.`,
  ].filter((caveat) => caveat !== false);
}
