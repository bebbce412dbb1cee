import type { LoadedPolicy } from "../core/check.ts";
import type { ChecklistPolicy } from "../core/checklist-schema.ts";
import { isAuthorsChecklist } from "../core/checklist-schema.ts";
import type { Evidence } from "../core/evidence/evidence.ts";
import { askingOnce } from "../core/evidence/questions.ts";
import { POLICY_PATH } from "../core/policy-schema.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { mentions } from "../signoff/checklist/opener.ts";
import { GENERATED_PREFIX } from "../signoff/checklist/own-notes.ts";
import type { TemplateVersion } from "../signoff/required-checklists.ts";
import { requiredChecklists } from "../signoff/required-checklists.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import { code } from "../text/phrases.ts";
import type { CheckResult } from "./evaluation.ts";
import { openContext, readPolicy } from "./open-context.ts";
import { escapeMarkdown } from "./render/escape.ts";
import { runCheck } from "./run-check.ts";

const BOX_LINE = /^(?<indent>\s*(?:(?:[-*+]|\d+[.)])\s+)?)\[[^\]]{0,3}\]/;
const SIGNED_LINE = /^(?<label>.*?[:：][*_]*).*$/;

interface DraftFacts {
  /** One line of Markdown for each check that has something to say, by the check's id. */
  results: ReadonlyMap<string, string>;
  signer?: string;
}

/** A template with every box empty, and with what the checks found written under the items that they verify. */
function renderDraft(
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

export interface DraftOptions {
  /** The checks that a policy may use. */
  packs: PackSet;
  /** By default, the repository's own. */
  policy?: LoadedPolicy;
  /** The login for the `Signed:` line. */
  signer?: string;
}

const LEADS: Partial<Record<CheckResult["status"], string>> = {
  pass: "verified.",
  warn: "worth a look.",
  fail: "this does not hold.",
  "not-applicable": "not applicable.",
};

function resultLine({ status, cause, summary, url }: CheckResult): string | undefined {
  const lead = cause === "judgement" ? "left to you." : LEADS[status];
  const link = status !== "fail" && url ? ` ${url}` : "";
  return lead && `${lead} ${escapeMarkdown(summary.replace(/\s+/g, " "))}${link}`;
}

/**
 * The templates that a change needs, as Markdown ready to paste, with what the checks found written in.
 * Throws an `EvidenceError` that says why if there is nothing to draft.
 */
export async function draftSignoff(source: Evidence, options: DraftOptions): Promise<string> {
  const evidence = askingOnce(source);
  const policy = options.policy ?? (await readPolicy(evidence, options.packs));
  if (!policy) throw new EvidenceError("unreadable", `The repository has no ${code(POLICY_PATH)}.`);
  const context = { ...(await openContext(evidence, policy)), signoffs: [] };
  const verifying = policy.checks.filter(({ verifies }) => verifies.length > 0);
  const [needed, ran] = await Promise.all([
    requiredChecklists(context),
    Promise.all(verifying.map((configured) => runCheck(context, configured, false))),
  ]);
  if (needed.length === 0) throw new EvidenceError("unreadable", "The change needs none of the checklists.");
  const posted = needed.filter(({ checklist }) => !isAuthorsChecklist(checklist));
  if (posted.length === 0)
    throw new EvidenceError(
      "unreadable",
      "The author ticks the description, and an ordinary approval signs it.",
    );

  const results = new Map<string, string>();
  for (const { result } of ran) {
    const line = resultLine(result);
    if (line) results.set(result.id, line);
  }
  const drafts = posted.map(({ checklist, current }) => {
    if (current instanceof EvidenceError) throw current;
    return renderDraft(checklist, current, { results, signer: options.signer });
  });
  return drafts.join("\n");
}
