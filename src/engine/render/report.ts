import type { Finding } from "../../core/outcome.ts";
import { clip, code, counted, shortCommit } from "../../text/phrases.ts";
import type { CheckResult, Evaluation } from "../evaluation.ts";
import { escapeMarkdown, fenced, link } from "./escape.ts";
import { placeLabel, placesOf, placeUrl } from "./links.ts";
import { checkName, emptyBoxesOf, groupResults, statusLabelOf } from "./results.ts";

export interface RecordLink {
  /** The pull request's page on the dashboard. */
  url?: string;
  digest?: string;
}

/** Under GitHub's 65,535, with room for a heading and for what the publisher adds. */
const MAX_REPORT_BYTES = 60_000;

interface Detail {
  findings: number;
  messageLength: number;
  pasteLength: number;
}

/** Tried in turn until the report fits. */
const DETAILS: Detail[] = [
  { findings: 8, messageLength: 1500, pasteLength: 20_000 },
  { findings: 3, messageLength: 600, pasteLength: 12_000 },
  { findings: 1, messageLength: 200, pasteLength: 0 },
];

function renderFinding(evaluation: Evaluation, finding: Finding, detail: Detail): string {
  const places = placesOf(finding)
    .slice(0, 4)
    .map((place) => link(placeLabel(place), placeUrl(evaluation, place)));
  const links = [...places, ...(finding.url ? [link("link", finding.url)] : [])];
  const { fix, paste = "" } = finding;
  const isPhrase = paste !== "" && !/[\n`]/.test(paste) && paste.length <= 200;
  const sentence = [
    escapeMarkdown(clip(finding.message, detail.messageLength)),
    links.length > 0 && `(${links.join(", ")})`,
    fix && escapeMarkdown(clip(fix, detail.messageLength)),
    isPhrase && escapeMarkdown(`\`${paste}\``),
  ]
    .filter(Boolean)
    .join(" ");
  const hasBlock = paste !== "" && !isPhrase && paste.length <= detail.pasteLength;
  return hasBlock ? `${sentence}\n\n${fenced(paste)}\n` : sentence;
}

function remarkOn({ override, cause, blocks, id }: CheckResult): string | null {
  if (override)
    return `Accepted by ${link(override.by, override.url)}: ${escapeMarkdown(clip(override.reason, 500))}`;
  if (cause !== "judgement") return null;
  return blocks
    ? `A maintainer can accept this with ${code(`/signoff override ${id} REASON`)}.`
    : "On this, the reviewer's word stands.";
}

function renderRow(evaluation: Evaluation, result: CheckResult, detail: Detail, record: RecordLink): string {
  const { emoji, label } = statusLabelOf(result);
  const lead = `${emoji} ${escapeMarkdown(checkName(result))}: ${label} —`;
  const shown = result.findings
    .slice(0, detail.findings)
    .map((finding) => renderFinding(evaluation, finding, detail));
  const hidden = result.findings.length - shown.length;
  if (hidden > 0)
    shown.push(
      record.url
        ? link(`${hidden} more in the record`, record.url)
        : `${hidden} more, which \`signoff check\` lists.`,
    );
  const body =
    shown.length > 1
      ? [
          `${lead} ${counted(result.findings.length, "finding")}:`,
          ...shown.map((text) => `- ${text.replaceAll("\n", "\n  ")}`),
          "",
        ]
      : [`${lead} ${shown[0] ?? escapeMarkdown(clip(result.summary, detail.messageLength))}`];
  const claims = (result.claims ?? []).slice(0, detail.findings).map(({ text, by }) => {
    const ticker = by === null ? "" : ` (ticked by ${code(by)})`;
    return `> ☑ ${escapeMarkdown(clip(text, 300) + ticker)}\n`;
  });
  return [...body, ...claims, remarkOn(result)]
    .filter((line) => line !== null)
    .join("\n")
    .trimEnd();
}

function renderQuietRow(result: CheckResult, detail: Detail): string {
  const { emoji, label } = statusLabelOf(result);
  const evidence = result.url ? ` (${link("link", result.url)})` : "";
  return `- ${emoji} ${escapeMarkdown(checkName(result))}: ${label} — ${escapeMarkdown(clip(result.summary, detail.messageLength))}${evidence}`;
}

function renderEmptyBoxes(evaluation: Evaluation, detail: Detail): string[] {
  const rows = emptyBoxesOf(evaluation).map(
    ({ item, excuse, words }) =>
      `- ${escapeMarkdown(`${item}: ${excuse}.`)} “${escapeMarkdown(clip(words, detail.messageLength))}”`,
  );
  return rows.length > 0
    ? [[`⬜ ${counted(rows.length, "empty box", "empty boxes")}:`, ...rows].join("\n")]
    : [];
}

function renderFooter({ head, templateDate }: Evaluation, { url, digest }: RecordLink): string {
  const parts = [
    `Commit ${shortCommit(head)}`,
    templateDate && `template of ${templateDate.slice(0, 10)}`,
    (url || digest) && [link("record", url), digest && code(digest)].filter(Boolean).join(" "),
    url || digest ? "re-checked by itself when anything changes" : null,
  ];
  return `<sub>${parts.filter(Boolean).join(" · ")}</sub>`;
}

function renderBody(evaluation: Evaluation, detail: Detail, record: RecordLink): string {
  const { prominent, quiet, attestedOnly, tally } = groupResults(evaluation);
  const folded = [
    ...quiet.map((result) => renderQuietRow(result, detail)),
    ...attestedOnly.map((text) => `- ✍️ Attested only — ${escapeMarkdown(clip(text, 140))}`),
  ];
  return [
    ...prominent.map((result) => renderRow(evaluation, result, detail, record)),
    ...renderEmptyBoxes(evaluation, detail),
    ...evaluation.hints
      .slice(-detail.findings)
      .map((hint) => `💡 ${escapeMarkdown(clip(hint, detail.messageLength))}`),
    ...(tally ? [`<details><summary>${tally}</summary>\n\n${folded.join("\n")}\n\n</details>`] : []),
  ].join("\n\n");
}

/** The rows and the footer that the comment and the check run share, shortened to fit GitHub's cap. */
export function renderReport(evaluation: Evaluation, record: RecordLink): string {
  const footer = renderFooter(evaluation, record);
  for (const detail of DETAILS) {
    const report = `${renderBody(evaluation, detail, record)}\n\n${footer}`.trimStart();
    if (new TextEncoder().encode(report).length <= MAX_REPORT_BYTES) return report;
  }
  return `The findings do not fit here; the record and \`signoff check\` list them.\n\n${footer}`;
}
