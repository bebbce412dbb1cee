import type { CheckContext } from "../../core/check.ts";
import { defineCheck } from "../../core/check.ts";
import { isAuthorsChecklist } from "../../core/checklist-schema.ts";
import { readCodeowners } from "../../core/evidence/codeowners.ts";
import { conclude, type Finding, notApplicable } from "../../core/outcome.ts";
import type { Signoff } from "../../core/signoff.ts";
import { groupBy } from "../../text/group-by.ts";
import { code, listed } from "../../text/phrases.ts";
import { adviceIfOnlyAuthor, askToSign } from "./authorization.ts";
import { isForOwners, ownerRequirements, ownershipSchema, type Requirement } from "./requirements.ts";
import { type SignedChecklist, signedChecklists, unmetRequirement } from "./signed-checklists.ts";

function signersOf(signoffs: readonly Signoff[]): string {
  return listed([...new Set(signoffs.map(({ signer }) => code(signer)))]);
}

async function judge(
  context: CheckContext,
  requirement: Requirement,
  { checklist, signoffs }: SignedChecklist,
): Promise<Finding[]> {
  const unmet = await unmetRequirement(context, requirement, signoffs);
  if (!unmet) return [];
  if (unmet.doubt) return [unmet.doubt];
  const paths = listed(requirement.paths?.map((path) => code(path)) ?? ["this change"]);
  const message = requirement.rule
    ? `No code owner of ${paths} has signed; only ${signersOf(signoffs)} did.`
    : `Nobody owns ${paths}, and nobody with write access has signed; only ${signersOf(signoffs)} did.`;
  const fix = askToSign(context, checklist, requirement);
  // Owners approve one after another, so nobody has made a mistake.
  if (isAuthorsChecklist(checklist))
    return [
      { level: "awaited", message: `No code owner of ${paths} has approved yet.`, fix, ...requirement.rule },
    ];
  const byName = await unmetRequirement(context, { ...requirement, writeAccess: undefined }, signoffs);
  if (byName || !requirement.rule) return [{ level: "fail", message, fix, ...requirement.rule }];
  return [
    {
      level: "fail",
      message: `No code owner of ${paths} who has write access has signed. As on GitHub, an owner without it does not count.`,
      fix: "Give the owner write access, or ask another owner to sign, or set `write-access: false` in the policy.",
      ...requirement.rule,
    },
  ];
}

/** GitHub skips a line that is not valid, and its paths silently get other owners, or none. */
async function skippedLineWarnings({ rules, paths }: CheckContext): Promise<Finding[]> {
  const codeowners = await readCodeowners(rules);
  if (!codeowners) return [];
  const affected = paths.flatMap((path) => codeowners.skippedLinesFor(path).map((line) => ({ path, line })));
  return groupBy(affected, ({ line }) => String(line)).map((group) => ({
    level: "warn",
    message: `GitHub skips this line of ${code(codeowners.path)}, since it is not valid. So the owners that it names do not own ${listed(group.map(({ path }) => code(path)))}.`,
    fix: "Fix the line on the target branch.",
    path: codeowners.path,
    line: group[0].line,
    commit: rules.commit,
  }));
}

export const codeowner = defineCheck({
  meta: { id: "codeowner", title: "Code owner", needsSignoff: true },
  options: ownershipSchema,
  async run(context, options) {
    const governed = signedChecklists(context).filter(({ checklist }) => isForOwners(context, checklist));
    if (governed.length === 0) return notApplicable("The change needs no checklist that code owners sign.");
    const findings = await Promise.all(
      governed.map(async (signed): Promise<Finding[]> => {
        const { checklist, signoffs, findings: broken } = signed;
        if (signoffs.length + broken.length === 0)
          return [{ level: "awaited", message: "It waits for a code owner's sign-off." }];
        const requirements = await ownerRequirements(context, checklist, options);
        if (signoffs.length === 0) {
          const [fix] = requirements.flatMap((each) => adviceIfOnlyAuthor(context, checklist, each) ?? []);
          return broken.map((finding) => (fix && finding.level === "fail" ? { ...finding, fix } : finding));
        }
        return [
          ...broken,
          ...(await Promise.all(requirements.map((each) => judge(context, each, signed)))).flat(),
        ];
      }),
    );
    const signers = signersOf(governed.flatMap(({ signoffs }) => signoffs));
    return conclude(
      [...findings.flat(), ...(await skippedLineWarnings(context))],
      `Every changed path is covered by ${signers}.`,
    );
  },
});
