import * as z from "zod";
import { describeSigners, type Requirement, signerRequirements } from "../signoff/signers/requirements.ts";
import { signedChecklists } from "../signoff/signers/signed-checklists.ts";
import { unmet } from "../signoff/signers/unmet.ts";
import type { Signoff } from "../signoff/signoff.ts";
import { code, counted, listed } from "../text/phrases.ts";
import { defineCheck } from "./check.ts";
import type { CheckContext } from "./context.ts";
import { conclude, type Finding } from "./outcome.ts";

async function judge(
  context: CheckContext,
  requirement: Requirement,
  signoffs: Signoff[],
): Promise<Finding[]> {
  const shortfall = await unmet(context, requirement, signoffs);
  if (!shortfall) return [];
  if (shortfall.doubt) return [shortfall.doubt];
  const { group, count } = requirement;
  const fix = `Ask ${describeSigners(requirement)} to sign.`;
  if (group !== undefined) {
    const message = `The group ${code(group)} has given ${shortfall.signed} of ${counted(count, "sign-off")}.`;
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
