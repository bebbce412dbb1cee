import type { ChecklistPolicy } from "../core/checklist-schema.ts";
import { mentions } from "./checklist/opener.ts";
import { GENERATED_PREFIX } from "./checklist/own-notes.ts";
import type { TemplateVersion } from "./required-checklists.ts";

const BOX_LINE = /^(?<indent>\s*(?:(?:[-*+]|\d+[.)])\s+)?)\[[^\]]{0,3}\]/;
const SIGNED_LINE = /^(?<label>.*?[:：][*_]*).*$/;

export interface DraftFacts {
  /** One line of Markdown for each check that has something to say, by the check's id. */
  results: ReadonlyMap<string, string>;
  signer?: string;
}

/** A template with every box empty, and with what the checks found written under the items that they verify. */
export function renderDraft(
  checklist: ChecklistPolicy,
  { template, items }: TemplateVersion,
  { results, signer }: DraftFacts,
): string {
  const lines = template.source.split("\n");
  const rewrite = (line: number, change: (text: string) => string): void => {
    lines[line - 1] = change(lines[line - 1] ?? "");
  };
  for (const [index, { line, endLine }] of template.items.entries()) {
    const indent = " ".repeat(BOX_LINE.exec(lines[line - 1] ?? "")?.groups?.indent?.length ?? 0);
    const found = items[index]?.checks.flatMap(({ id }) => results.get(id) ?? []) ?? [];
    rewrite(line, (text) => text.replace(BOX_LINE, "$<indent>[ ]"));
    rewrite(endLine, (text) =>
      [text, ...found.map((result) => `${indent}- ${GENERATED_PREFIX} ${result}`)].join("\n"),
    );
  }
  if (signer && template.signature)
    rewrite(
      template.signature.line,
      (text) => `${SIGNED_LINE.exec(text)?.groups?.label ?? "Signed:"} \`${signer}\``,
    );
  const { opener } = checklist;
  const lead = opener === undefined || mentions(template.source, opener) ? [] : [opener, ""];
  return `${[...lead, ...lines].join("\n")}\n`;
}
