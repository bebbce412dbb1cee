import type { Colors, Formatter } from "picocolors/types";
import type { Finding } from "../../core/outcome.ts";
import { shortCommit } from "../../text/phrases.ts";
import type { CheckResult, Evaluation } from "../evaluation.ts";
import { oneLine } from "./escape.ts";
import { placeLabel, placesOf } from "./links.ts";
import { emptyBoxesOf, groupResults, statusLabelOf } from "./results.ts";

const INDENT = "    ";

function paintFor({ blocks, status }: CheckResult, colors: Colors): Formatter {
  if (blocks) return colors.red;
  if (status === "pass") return colors.green;
  return status === "not-applicable" ? colors.dim : colors.yellow;
}

function findingLines(finding: Finding, colors: Colors): string[] {
  const places = [...placesOf(finding).map(placeLabel), ...(finding.url ? [finding.url] : [])];
  const pasted = finding.paste?.trimEnd().split("\n") ?? [];
  return [
    `  - ${oneLine(finding.message)}`,
    ...places.map((place) => INDENT + colors.cyan(oneLine(place))),
    ...(finding.fix ? [`${INDENT}${colors.bold("Fix:")} ${oneLine(finding.fix)}`] : []),
    ...pasted.map((line) => `${INDENT}${INDENT}${line.replace(/\p{Cc}/gu, " ")}`),
  ];
}

export function prominentBlock(result: CheckResult, colors: Colors): string {
  const { override, findings } = result;
  const label = paintFor(result, colors)(statusLabelOf(result).label);
  return [
    `${colors.bold(label)} ${colors.bold(result.id)}`,
    ...(result.claims ?? []).map(({ text }) => `  Ticked: “${oneLine(text)}”`),
    ...findings.flatMap((finding) => findingLines(finding, colors)),
    ...(override ? [`  Accepted by ${oneLine(`${override.by}: ${override.reason}`)}`] : []),
  ].join("\n");
}

export function renderText(evaluation: Evaluation, colors: Colors): string {
  const { verdict, summary, head, templateDate, hints } = evaluation;
  const { prominent, quiet, tally } = groupResults(evaluation);
  const paint = {
    APPROVED: colors.green,
    REJECTED: colors.red,
    PENDING: colors.yellow,
    "NOT REQUIRED": colors.green,
  }[verdict];
  const idWidth = Math.max(...quiet.map(({ id }) => id.length));
  const quietLines = quiet.map((result) => {
    const label = paintFor(result, colors)(statusLabelOf(result).label.padEnd(7));
    return `${label} ${result.id.padEnd(idWidth)}  ${colors.dim(oneLine(result.summary))}`;
  });
  const footer = [
    tally,
    `commit ${shortCommit(head)}`,
    templateDate && `template of ${templateDate.slice(0, 10)}`,
  ];
  return [
    `${colors.bold(paint(verdict))}  ${oneLine(summary)}`,
    ...prominent.map((result) => prominentBlock(result, colors)),
    emptyBoxesOf(evaluation)
      .map(
        ({ item, excuse, words }) =>
          `${colors.bold("Empty box:")} ${oneLine(`${item}: ${excuse}. “${words}”`)}`,
      )
      .join("\n"),
    ...hints.map((hint) => `${colors.bold("Hint:")} ${oneLine(hint)}`),
    quietLines.join("\n"),
    colors.dim(footer.filter(Boolean).join(" · ")),
  ]
    .filter(Boolean)
    .join("\n\n");
}
