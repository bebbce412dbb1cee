import type { CheckContext } from "../../core/check.ts";
import { defineCheck } from "../../core/check.ts";
import { conclude, type Finding, notApplicable } from "../../core/outcome.ts";
import type { Signoff } from "../../core/signoff.ts";
import { code, listed } from "../../text/phrases.ts";
import {
  describeSigners,
  isForOwners,
  ownerRequirements,
  ownershipSchema,
  type Requirement,
} from "./requirements.ts";
import { signedChecklists } from "./signed-checklists.ts";
import { unmet } from "./unmet.ts";

function signersOf(signoffs: readonly Signoff[]): string {
  return listed([...new Set(signoffs.map(({ signer }) => code(signer)))]);
}

async function judge(
  context: CheckContext,
  requirement: Requirement,
  signoffs: Signoff[],
): Promise<Finding[]> {
  const unmetRequirement = await unmet(context, requirement, signoffs);
  if (!unmetRequirement) return [];
  if (unmetRequirement.doubt) return [unmetRequirement.doubt];
  const paths = listed(requirement.paths?.map((path) => code(path)) ?? ["this change"]);
  const message = requirement.rule
    ? `No code owner of ${paths} has signed; only ${signersOf(signoffs)} did.`
    : `Nobody owns ${paths}, and nobody with write access has signed; only ${signersOf(signoffs)} did.`;
  return [
    { level: "fail", message, fix: `Ask ${describeSigners(requirement)} to sign.`, ...requirement.rule },
  ];
}

export const codeowner = defineCheck({
  meta: { id: "codeowner", title: "Code owner", needsSignoff: true },
  options: ownershipSchema,
  async run(context, options) {
    const governed = signedChecklists(context).filter(({ checklist }) => isForOwners(context, checklist));
    if (governed.length === 0) return notApplicable("The change needs no checklist that code owners sign.");
    const findings = await Promise.all(
      governed.map(async ({ checklist, signoffs, findings: broken }): Promise<Finding[]> => {
        if (signoffs.length === 0)
          return broken.length > 0
            ? broken
            : [{ level: "awaited", message: "It waits for a code owner's sign-off." }];
        const requirements = await ownerRequirements(context, checklist, options);
        return [
          ...broken,
          ...(await Promise.all(requirements.map((each) => judge(context, each, signoffs)))).flat(),
        ];
      }),
    );
    const signers = signersOf(governed.flatMap(({ signoffs }) => signoffs));
    return conclude(findings.flat(), `Every changed path is covered by ${signers}.`);
  },
});
