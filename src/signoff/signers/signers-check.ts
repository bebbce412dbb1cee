import * as z from "zod";
import type { CheckContext } from "../../core/check.ts";
import { defineCheck } from "../../core/check.ts";
import { conclude, type Finding } from "../../core/outcome.ts";
import { code, counted, listed } from "../../text/phrases.ts";
import { askToSign } from "./authorization.ts";
import { type Requirement, signerRequirements } from "./requirements.ts";
import { type SignedChecklist, signedChecklists, unmetRequirement } from "./signed-checklists.ts";

async function judge(
  context: CheckContext,
  requirement: Requirement,
  { checklist, signoffs }: SignedChecklist,
): Promise<Finding[]> {
  const unmet = await unmetRequirement(context, requirement, signoffs);
  if (!unmet) return [];
  if (unmet.doubt) return [unmet.doubt];
  const { group, count } = requirement;
  const fix = askToSign(context, checklist, requirement);
  if (group !== undefined) {
    const message = `The group ${code(group)} has given ${unmet.signed} of ${counted(count, "sign-off")}.`;
    return [{ level: "awaited", message, fix }];
  }
  return signoffs.map(({ signer }) => ({
    level: "fail",
    message: `${code(signer)} has no write access.`,
    fix,
  }));
}

export const signers = defineCheck({
  meta: { id: "signers", title: "Signers", needsSignoff: true },
  options: z.strictObject({}),
  async run(context) {
    const findings = await Promise.all(
      signedChecklists(context).map(async (signed) => {
        const requirements = signerRequirements(context, signed.checklist);
        return [
          ...signed.findings,
          ...(await Promise.all(requirements.map((each) => judge(context, each, signed)))).flat(),
        ];
      }),
    );
    const names = listed([...new Set(context.signoffs.map(({ signer }) => code(signer)))]);
    return conclude(findings.flat(), `Signed by ${names}.`);
  },
});
