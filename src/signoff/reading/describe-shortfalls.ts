import type { ChecklistPolicy } from "../../core/checklist-schema.ts";
import type { Finding } from "../../core/outcome.ts";
import { code, listed } from "../../text/phrases.ts";
import { itemSource } from "../checklist/template.ts";
import type { TemplateVersion } from "../required-checklists.ts";
import type { Shortfall } from "./shortfalls.ts";

const QUOTED_LENGTH = 110;

const WORDING: Record<Shortfall["state"], { fault: string; fix: string }> = {
  missing: { fault: "missing", fix: "Edit the sign-off: paste this in, and tick what you have verified." },
  unticked: { fault: "not ticked", fix: "Tick what you have verified." },
  struck: { fault: "struck through, and so not attested", fix: "Remove the strike-through." },
  reversed: {
    fault: "reworded to say something else",
    fix: "Restore this wording. If the claim does not hold, leave its box empty.",
  },
  "no-box": {
    fault: "pasted without a box to tick",
    fix: "Copy the template's Markdown, not the rendered page, so that each item starts with `- [x]`.",
  },
  quote: { fault: "inside a quote, where boxes count for nothing", fix: "Remove the `>` marks." },
  code: {
    fault: "inside a code block, where boxes count for nothing",
    fix: "Remove the code fence, or the indent of four spaces.",
  },
  comment: {
    fault: "inside an HTML comment, where boxes count for nothing",
    fix: "Remove `<!--` and `-->`.",
  },
  html: {
    fault: "inside an HTML block, where boxes count for nothing",
    fix: "Remove the tag before it, or put a blank line after that tag.",
  },
};

/** "Item 3 (`text`) is", with the place of the first in the template. */
export function nameItems(
  { items, path, commit }: TemplateVersion,
  indexes: readonly number[],
): { subject: string; place: Pick<Finding, "path" | "line" | "commit"> } {
  const names = listed(
    indexes.map((index) => `${index + 1} (${code(items[index]?.text ?? "", QUOTED_LENGTH)})`),
  );
  const several = indexes.length === items.length ? `All ${items.length} items are` : `Items ${names} are`;
  return {
    subject: indexes.length === 1 ? `Item ${names} is` : several,
    place: { path, commit, line: items[indexes[0] ?? 0]?.line },
  };
}

export function pasteOf({ template }: TemplateVersion, indexes: readonly number[]): string {
  return indexes.map((index) => itemSource(template, index)).join("\n");
}

/** One finding for each kind of shortfall. `staleness` is a sentence that says why items are missing. */
export function describeShortfalls(
  checklist: ChecklistPolicy,
  edition: TemplateVersion,
  found: readonly Shortfall[],
  staleness = "",
): Finding[] {
  return [...new Set(found.map(({ state }) => state))].map((state) => {
    const indexes = found.filter((each) => each.state === state).map(({ index }) => index);
    const { subject, place } = nameItems(edition, indexes);
    const { fault, fix } = WORDING[state];
    const finding: Finding = { level: "fail", message: `${subject} ${fault}.`, fix, ...place };
    if (state === "missing")
      return {
        ...finding,
        message: `${finding.message} ${staleness}`.trim(),
        paste: pasteOf(edition, indexes),
      };
    if (state === "reversed") return { ...finding, paste: pasteOf(edition, indexes) };
    if (checklist.unticked === "fail" || (state !== "unticked" && state !== "struck")) return finding;
    return {
      ...finding,
      message: `${subject} ${fault}, and no reason is given.`,
      fix: `${fix} Otherwise give the reason on the item, or in a note that names it.`,
    };
  });
}
