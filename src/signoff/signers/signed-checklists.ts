import type { CheckContext } from "../../core/check.ts";
import type { ChecklistPolicy } from "../../core/checklist-schema.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Signoff } from "../../core/signoff.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { neededChecklists } from "../required-checklists.ts";
import { authorizationOf, ineligibility } from "./authorization.ts";
import { describeSigners, isOpenToWriters, type Requirement } from "./requirements.ts";

export interface SignedChecklist {
  checklist: ChecklistPolicy;
  /** Those that keep the author rule and the rule of approving reviews. */
  signoffs: Signoff[];
  /** About those that do not, and about a `Signed:` line that names someone else. */
  findings: Finding[];
}

function signatureWarning({ signedAs, signer, post }: Signoff): Finding[] {
  const names = signedAs?.match(/[\w-]+/g) ?? [];
  const isSigner =
    names.some((name) => sameLogin(name, signer)) || sameLogin(names.join(""), signer.replaceAll("-", ""));
  if (signedAs === null || isSigner) return [];
  const message = `The sign-off is signed ${code(signedAs)}, but ${code(signer)} posted it, and it counts as theirs.`;
  return [{ level: "warn", message, url: post.url ?? undefined }];
}

/** Each checklist that the change needs, with its sign-offs. */
export function signedChecklists(context: CheckContext): SignedChecklist[] {
  return neededChecklists(context).map(([id, checklist]) => {
    const signoffs: Signoff[] = [];
    const findings: Finding[] = [];
    for (const signoff of context.signoffs.filter((each) => each.checklist === id)) {
      const broken = ineligibility(context, checklist, signoff.post);
      if (broken) {
        const message = `The sign-off by ${code(signoff.signer)} does not count: ${broken.reason}.`;
        findings.push({ level: "fail", message, fix: broken.fix, url: signoff.post.url ?? undefined });
      } else signoffs.push(signoff);
      findings.push(...signatureWarning(signoff));
    }
    return { checklist, signoffs, findings };
  });
}

/**
 * Null where the sign-offs meet a requirement. Otherwise how many do, and a finding if that could be
 * enough but for something that cannot be looked up.
 */
export async function unmetRequirement(
  context: CheckContext,
  requirement: Requirement,
  signoffs: readonly Signoff[],
): Promise<{ signed: number; doubt?: Finding } | null> {
  const answers = await Promise.all(
    signoffs.map(({ signer }) => authorizationOf(context, requirement, signer)),
  );
  const signed = answers.filter((answer) => answer === true).length;
  if (signed >= requirement.count) return null;
  const unknown = answers.filter((answer) => answer instanceof EvidenceError);
  const [error] = unknown;
  const signoff = error && signoffs[answers.indexOf(error)];
  if (!error || !signoff || signed + unknown.length < requirement.count) return { signed };
  // Whoever hands a sign-off to a local run vouches for its signer's access, which only GitHub knows.
  const isVouchedFor = error.details.offline && isOpenToWriters(requirement);
  const doubt: Finding = {
    level: isVouchedFor ? "judgement" : error.kind,
    message: `Could not check whether ${code(signoff.signer)} may sign. Required: ${describeSigners(requirement)}. ${error.message}`,
    ...requirement.rule,
  };
  if (error.kind === "awaited") return { signed, doubt };
  const fix =
    "Have someone sign who is named by login, or fix the name, or let the App read the organization's members.";
  return { signed, doubt: { ...doubt, fix } };
}
