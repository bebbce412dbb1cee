import type { Colors } from "picocolors/types";
import type { CheckResult } from "../../engine/evaluation.ts";
import { oneLine } from "../../engine/render/escape.ts";
import { placeLabel, placesOf } from "../../engine/render/links.ts";
import { clip } from "../../engine/render/status-label.ts";
import { differenceLine } from "../../records/replay-report.ts";
import { counted, listed } from "../../text/phrases.ts";
import type { Audit, AuditedPull } from "./audit-history.ts";
import { caveats, failures, headline, obstacles, pullsByCheck, withResult } from "./summary.ts";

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

function findingsBlocks(audit: Audit, colors: Colors): string[] {
  const exempt = withResult(audit, "not required").length;
  return [
    ...withResult(audit, "flagged").map((pull) =>
      [pullLine(pull, colors), ...failures(pull).flatMap((check) => failureLines(check, colors))].join("\n"),
    ),
    tally("Failed, by check:", pullsByCheck(audit, failures)),
    tally("Could not be decided, by check (--format json says why):", pullsByCheck(audit, obstacles)),
    exempt > 0 ? `${counted(exempt, "pull request")} needed no sign-off.` : "",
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
  const closing = [colors.bold(headline(audit)), ...caveats(audit).map(colors.dim)].join("\n");
  return `${[...blocks, closing].filter(Boolean).join("\n\n")}\n`;
}
