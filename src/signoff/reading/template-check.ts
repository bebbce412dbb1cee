import * as z from "zod";
import { defineCheck } from "../../core/check.ts";
import { conclude, type Finding, findingFromError, notApplicable } from "../../core/outcome.ts";
import type { Signoff } from "../../core/signoff.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import { requiredChecklists } from "../required-checklists.ts";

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
    const forms = await requiredChecklists(context);
    if (forms.length === 0) return notApplicable("The change needs none of the checklists.");
    const findings = [
      ...forms.flatMap(({ current }) =>
        current instanceof EvidenceError ? [findingFromError(current)] : [],
      ),
      ...signoffs.flatMap((signoff) => attributed(signoff, signoffs.length > 1)),
    ];
    if (signoffs.length === 0) findings.push({ level: "awaited", message: "It waits for a sign-off." });
    return conclude(findings, "Every required item is there, and ticked or excused.");
  },
});
