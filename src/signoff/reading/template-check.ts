import * as z from "zod";
import { defineCheck } from "../../core/check.ts";
import { isAuthorsChecklist } from "../../core/checklist-schema.ts";
import { conclude, type Finding, findingFromError, notApplicable } from "../../core/outcome.ts";
import type { Signoff } from "../../core/signoff.ts";
import { WAITS_FOR_SIGNOFF } from "../../core/signoff.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import { requiredChecklists } from "../required-checklists.ts";
import { mismatchWarnings } from "../template-outline.ts";
import { readDescription } from "./description.ts";

function attributed({ templateFindings, signer, post }: Signoff, isOneOfSeveral: boolean): Finding[] {
  return templateFindings.map((finding) => ({
    ...finding,
    message: isOneOfSeveral ? `In the sign-off by ${code(signer)}: ${finding.message}` : finding.message,
    url: post.url ?? undefined,
  }));
}

export const template = defineCheck({
  meta: { id: "template", title: "Template" },
  options: z.strictObject({}),
  async run(context) {
    const { signoffs } = context;
    const needed = await requiredChecklists(context);
    if (needed.length === 0) return notApplicable("The change needs none of the checklists.");
    const ofTemplates = needed.flatMap(({ checklist, current }): Finding[] => {
      if (current instanceof EvidenceError) return [findingFromError(current)];
      // In a reviewer's checklist, an item that the policy cannot find is required all the same.
      const outline = isAuthorsChecklist(checklist) ? current : { ...current, unmatched: [] };
      return mismatchWarnings({ ...outline, ambiguous: [] }, current.path).map((each) => ({
        ...each,
        commit: current.commit,
      }));
    });
    const ofDescription = await readDescription(context).then(
      (descriptions) => descriptions.flatMap(({ findings }) => findings),
      (error: unknown) => [findingFromError(error)],
    );
    const findings = [
      ...ofTemplates,
      ...ofDescription,
      ...signoffs.flatMap((signoff) => attributed(signoff, signoffs.length > 1)),
    ];
    if (needed.every(({ checklist }) => isAuthorsChecklist(checklist)))
      return conclude(findings, "The description follows the template.");
    if (signoffs.length === 0) findings.push(WAITS_FOR_SIGNOFF);
    return conclude(findings, "Every required item is there, and ticked or excused.");
  },
});
