import type { CheckContext } from "../checks/context.ts";
import type { Finding } from "../checks/outcome.ts";
import { EvidenceError } from "../evidence/evidence-error.ts";
import type { ChecklistPolicy } from "../policy/checklist-schema.ts";
import { code, sameLogin } from "../text/phrases.ts";
import { neededChecklists } from "./form.ts";
import { describeSigners, type Requirement } from "./requirements.ts";
import type { Signoff } from "./signoff.ts";
import { ineligibility, standingOf } from "./standing.ts";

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
export async function unmet(
  context: CheckContext,
  requirement: Requirement,
  signoffs: readonly Signoff[],
): Promise<{ signed: number; doubt?: Finding } | null> {
  const standings = await Promise.all(signoffs.map(({ signer }) => standingOf(context, requirement, signer)));
  const signed = standings.filter((standing) => standing === true).length;
  if (signed >= requirement.count) return null;
  const unknown = standings.filter((standing) => standing instanceof EvidenceError);
  const [error] = unknown;
  const signoff = error && signoffs[standings.indexOf(error)];
  if (!error || !signoff || signed + unknown.length < requirement.count) return { signed };
  // Whoever hands a sign-off to a local run vouches for its signer's access, which only GitHub knows.
  const isVouchedFor =
    signoff.post.declaredSignoff && requirement.writeAccess === "enough" && error.kind === "awaited";
  const doubt: Finding = {
    level: isVouchedFor ? "judgement" : error.kind,
    message: `It cannot be told whether ${code(signoff.signer)} may sign, as ${describeSigners(requirement)} may. ${error.message}`,
    ...requirement.rule,
  };
  if (error.kind === "awaited") return { signed, doubt };
  const fix =
    "Have someone sign who is named by login, or mend the name, or let the App read the organization's members.";
  return { signed, doubt: { ...doubt, fix } };
}
