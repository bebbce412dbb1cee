import type { LoadedPolicy } from "../core/check.ts";
import type { ChecklistPolicy } from "../core/checklist-schema.ts";
import type { Snapshot } from "../core/evidence/snapshot.ts";
import { type Finding, findingFromError } from "../core/outcome.ts";
import { templateIn } from "../signoff/read-template.ts";
import { mismatchWarnings, outlineTemplate } from "../signoff/template-outline.ts";
import { code, codeList } from "../text/phrases.ts";

export interface CoveredItem {
  text: string;
  path: string;
  line: number;
  /** The policy's ids for it. */
  ids: string[];
  /** Empty for an item that is attested only. */
  checks: string[];
}

/** Which items of a checklist's template the policy verifies, and where the two do not fit. */
export interface Coverage {
  checklist: string;
  items: CoveredItem[];
  findings: Finding[];
}

type Files = Pick<Snapshot, "readFirst">;

async function cover(
  files: Files,
  policy: LoadedPolicy,
  id: string,
  checklist: ChecklistPolicy,
): Promise<Coverage> {
  const file = await files.readFirst(checklist.template);
  if (!file) {
    const places = codeList(checklist.template, { joiner: "or" });
    return {
      checklist: id,
      items: [],
      findings: [{ level: "fail", message: `The template of ${code(id)} is not at ${places}.` }],
    };
  }
  const { path } = file;
  const outline = outlineTemplate(templateIn(file, checklist), checklist, policy.checks);
  return {
    checklist: id,
    items: outline.items.map(({ text, line, entries, checks }) => ({
      text,
      path,
      line,
      ids: [...entries.keys()],
      checks: checks.map((check) => check.id),
    })),
    findings: mismatchWarnings(outline, path),
  };
}

export function coverageOf(files: Files, policy: LoadedPolicy): Promise<Coverage[]> {
  return Promise.all(
    Object.entries(policy.checklists).map(([id, checklist]) =>
      cover(files, policy, id, checklist).catch((error: unknown) => ({
        checklist: id,
        items: [],
        findings: [findingFromError(error)],
      })),
    ),
  );
}
