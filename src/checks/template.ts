import * as z from "zod";
import { EvidenceError } from "../evidence/evidence-error.ts";
import { openForms } from "../signoff/form.ts";
import type { Signoff } from "../signoff/signoff.ts";
import { code } from "../text/phrases.ts";
import { defineCheck } from "./check.ts";
import { conclude, type Finding, findingFromError, notApplicable } from "./outcome.ts";

function attributed({ departures, signer, post }: Signoff, isOneOfSeveral: boolean): Finding[] {
  return departures.map((finding) => ({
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
    const forms = await openForms(context);
    if (forms.length === 0) return notApplicable("The change needs none of the checklists.");
    const findings = [
      ...forms.flatMap(({ current }) =>
        current instanceof EvidenceError ? [findingFromError(current)] : [],
      ),
      ...signoffs.flatMap((signoff) => attributed(signoff, signoffs.length > 1)),
    ];
    if (signoffs.length === 0) findings.push({ level: "awaited", message: "It waits for a sign-off." });
    return conclude(findings, "Every required item is there, and ticked or explained.");
  },
});
