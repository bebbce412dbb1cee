import type { CheckContext } from "../../core/check.ts";
import type { ChecklistPolicy } from "../../core/checklist-schema.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Signoff } from "../../core/signoff.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { neededChecklists } from "../required-checklists.ts";
import { ineligibility } from "./authorization.ts";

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
