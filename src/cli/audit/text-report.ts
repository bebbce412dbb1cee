import type { Colors } from "picocolors/types";
import type { CheckResult } from "../../engine/evaluation.ts";
import { oneLine } from "../../engine/render/escape.ts";
import { placeLabel, placesOf } from "../../engine/render/links.ts";
import { differenceLine } from "../../records/replay-report.ts";
import { clip, listed, shortCommit } from "../../text/phrases.ts";
import type { Audit, AuditedPull, MergeResult } from "./audit.ts";
import {
  caveats,
  directLabel,
  failures,
  headline,
  LABELS,
  obstacles,
  policiesUsed,
  pullsByCheck,
  reasonFor,
  totals,
} from "./summary.ts";

function pullLine({ pr, mergedAt, title }: AuditedPull, colors: Colors): string {
  return `${colors.bold(`#${pr}`)}  ${colors.dim(mergedAt.slice(0, 10))}  ${clip(oneLine(title), 90)}`;
}

function failureLines({ id, summary, findings }: CheckResult, colors: Colors): string[] {
  const [place] = findings.slice(0, 1).flatMap(placesOf);
  const where = place ? [`    ${colors.cyan(oneLine(placeLabel(place)))}`] : [];
  return [`  ${colors.red(id)}: ${oneLine(summary)}`, ...where];
}

function tally(title: string, byCheck: [string, AuditedPull[]][]): string {
  const width = Math.max(...byCheck.map(([id]) => id.length));
  const rows = byCheck.map(([id, pulls]) => {
    const numbers = listed(pulls.map(({ pr }) => `#${pr}`).reverse(), { most: 6 });
    return `  ${id.padEnd(width)}  ${String(pulls.length).padStart(4)}  ${numbers}`;
  });
  return rows.length > 0 ? [title, ...rows].join("\n") : "";
}

function pullBlock(audit: Audit, pull: AuditedPull, colors: Colors): string {
  const details = failures(pull).flatMap((check) => failureLines(check, colors));
  const isPlain = audit.source === "clone" && pull.result === "flagged" && audit.from === undefined;
  const commits =
    audit.from === undefined ? [] : [`  ${colors.dim(pull.commits.map(shortCommit).join(" "))}`];
  const result = isPlain
    ? []
    : [`  ${colors.bold(LABELS[pull.result])}. ${oneLine(reasonFor(pull))}`.trimEnd()];
  return [pullLine(pull, colors), ...commits, ...result, ...details].join("\n");
}

function directBlock(audit: Audit, colors: Colors): string {
  const lines = audit.directPushes.map(
    ({ commit, at, title, author }) =>
      `  ${shortCommit(commit)}  ${colors.dim(at.slice(0, 10))}  ${clip(oneLine(title), 70)}${author ? ` (${oneLine(author)})` : ""}`,
  );
  return lines.length > 0 ? [`${directLabel(audit)}:`, ...lines].join("\n") : "";
}

/** Between two refs every merge is listed; over a span of days, only those that need a look. */
function findingsBlocks(audit: Audit, colors: Colors): string[] {
  const notable: MergeResult[] = ["flagged", "overridden", "cannot be known"];
  const shown = audit.pulls.filter(({ result }) => audit.from !== undefined || notable.includes(result));
  return [
    ...shown.map((pull) => pullBlock(audit, pull, colors)),
    directBlock(audit, colors),
    tally("Failed, by check:", pullsByCheck(audit, failures)),
    tally("Could not be decided, by check (--format json says why):", pullsByCheck(audit, obstacles)),
  ];
}

function changeBlocks({ pulls }: Audit, colors: Colors): string[] {
  return pulls.flatMap((pull) => {
    const lines = pull.changes?.map((change) => differenceLine(change, colors)) ?? [];
    return lines.length > 0 ? [pullLine(pull, colors), ...lines].join("\n") : [];
  });
}

export function textReport(audit: Audit, colors: Colors): string {
  const blocks = audit.compared ? changeBlocks(audit, colors) : findingsBlocks(audit, colors);
  const closing = [
    colors.bold(headline(audit)),
    totals(audit),
    ...[policiesUsed(audit), ...caveats(audit)].map(oneLine).map(colors.dim),
  ]
    .filter(Boolean)
    .join("\n");
  return `${[...blocks, closing].filter(Boolean).join("\n\n")}\n`;
}
