import type { CheckResult } from "../../engine/evaluation.ts";
import { code, codeList, counted, listed } from "../../text/phrases.ts";
import { type Audit, type AuditedPull, type MergeResult, RESULTS } from "./audit.ts";

export const LABELS: Record<MergeResult, string> = {
  flagged: "Flagged",
  undecided: "Undecided",
  "cannot be known": "Cannot be known",
  overridden: "Overridden",
  approved: "Approved",
  clean: "Nothing found",
  "not required": "Exempt",
};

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

function spanOf({ since, until, from, to }: Audit): string {
  if (from !== undefined) return `from ${from} to ${to ?? "the tip"}`;
  const first = since?.slice(0, 10);
  if (!until) return `since ${first}`;
  // `until` itself is left out.
  const last = new Date(Date.parse(until) - 1).toISOString().slice(0, 10);
  return first === last ? `on ${first}` : `from ${first} to ${last}`;
}

/** Whether no merge got a result that says anything. A clone's `clean` says nothing if every check was waiting. */
export function judgedNothing({ pulls }: Audit): boolean {
  return pulls.every(
    ({ result, checks }) =>
      result === "undecided" ||
      result === "cannot be known" ||
      (result === "clean" && checks.every(({ awaited }) => awaited)),
  );
}

export function headline(audit: Audit): string {
  const { pulls, compared, source } = audit;
  const span = spanOf(audit);
  if (pulls.length === 0) return `No pull request merged ${span}, so nothing was judged.`;
  const all = `${counted(pulls.length, "pull request")} merged ${span}`;
  const changed = pulls.filter(({ changes }) => changes?.length).length;
  if (compared) return `The proposed policy changes a result for ${changed} of the ${all}.`;
  if (judgedNothing(audit)) return `Nothing could be judged of the ${all}.`;
  const flagged = withResult(audit, "flagged").length;
  return `${flagged} of the ${all} ${source === "clone" ? "failed a check" : `${flagged === 1 ? "is" : "are"} flagged`}.`;
}

export function directLabel({ source }: Audit): string {
  return source === "clone" ? "No pull request number" : "Pushed directly";
}

/** Such as "Approved: 3. Pushed directly: 1." */
export function totals(audit: Audit): string {
  const counts = RESULTS.map((result): [string, number] => [
    LABELS[result],
    withResult(audit, result).length,
  ]);
  return [...counts, [directLabel(audit), audit.directPushes.length]]
    .flatMap(([label, count]) => (count ? `${label}: ${count}.` : []))
    .join(" ");
}

/** Who signed, or who overrode and why, or what was wrong. */
export function reasonFor({ result, summary, signers, overrides }: AuditedPull): string {
  if (result === "approved") return `Signed by ${codeList(signers)}. ${summary}`;
  if (result !== "overridden") return summary;
  return overrides
    .map(({ check, by, reason }) => `${code(by)} overrode ${code(check)}: ${reason}`)
    .join("; ");
}

export function policiesUsed({ pulls, release }: Audit): string {
  const names = pulls.flatMap(({ policy: { name, version } }) =>
    version ? `${name}, version ${version}` : [],
  );
  const each = [...new Set(names)].map(
    (name) => `${name} (${counted(names.filter((other) => other === name).length, "merge")})`,
  );
  return `Judged by signoff-bot ${release}${each.length > 0 ? ` under ${each.join("; ")}` : ""}.`;
}

/** What the audit could not see. */
export function caveats(audit: Audit): string[] {
  const { source, unnumberedCommits, beforePolicy, presentTeams } = audit;
  const waiting = pullsByCheck(audit, ({ checks }) => checks.filter(({ awaited }) => awaited)).map(
    ([id]) => id,
  );
  const isClone = source === "clone";
  return [
    isClone &&
      waiting.length > 0 &&
      `A clone holds no sign-offs, runs or other repositories. What needs them was not judged, in: ${listed(waiting, { most: 30 })}.`,
    isClone &&
      unnumberedCommits > 0 &&
      `Left out: ${counted(unnumberedCommits, "commit")} with no pull request number (direct pushes and rebase merges). Give the repository's URL to tell them apart.`,
    !isClone &&
      `Whoever has write access today is taken to have had the same role then${presentTeams ? ", and the same teams" : ""}.`,
    !presentTeams &&
      withResult(audit, "cannot be known").length > 0 &&
      "Where a result depends on past teams, --present-teams takes today's for them.",
    beforePolicy > 0 &&
      `The present policy judged ${counted(beforePolicy, "merge")} from before the repository had one.`,
  ].filter((caveat) => caveat !== false);
}
