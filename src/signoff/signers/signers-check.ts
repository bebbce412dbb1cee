import * as z from "zod";
import type { CheckContext } from "../../core/check.ts";
import { defineCheck } from "../../core/check.ts";
import { conclude, type Finding } from "../../core/outcome.ts";
import type { Signoff } from "../../core/signoff.ts";
import { code, counted, listed } from "../../text/phrases.ts";
import { describeSigners, type Requirement, signerRequirements } from "./requirements.ts";
import { signedChecklists } from "./signed-checklists.ts";
import { unmet } from "./unmet.ts";

async function judge(
  context: CheckContext,
  requirement: Requirement,
  signoffs: Signoff[],
): Promise<Finding[]> {
  const unmetRequirement = await unmet(context, requirement, signoffs);
  if (!unmetRequirement) return [];
  if (unmetRequirement.doubt) return [unmetRequirement.doubt];
  const { group, count } = requirement;
  const fix = `Ask ${describeSigners(requirement)} to sign.`;
  if (group !== undefined) {
    const message = `The group ${code(group)} has given ${unmetRequirement.signed} of ${counted(count, "sign-off")}.`;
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
      signedChecklists(context).map(async ({ checklist, signoffs, findings: broken }) => {
        const requirements = signerRequirements(context, checklist);
        return [
          ...broken,
          ...(await Promise.all(requirements.map((each) => judge(context, each, signoffs)))).flat(),
        ];
      }),
    );
    const names = listed([...new Set(context.signoffs.map(({ signer }) => code(signer)))]);
    return conclude(findings.flat(), `Signed by ${names}.`);
  },
});
