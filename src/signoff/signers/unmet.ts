import type { CheckContext } from "../../core/check.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Signoff } from "../../core/signoff.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import { standingOf } from "./authorization.ts";
import { describeSigners, type Requirement } from "./requirements.ts";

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
    message: `It cannot be told whether ${code(signoff.signer)} may sign; it takes ${describeSigners(requirement)}. ${error.message}`,
    ...requirement.rule,
  };
  if (error.kind === "awaited") return { signed, doubt };
  const fix =
    "Have someone sign who is named by login, or mend the name, or let the App read the organization's members.";
  return { signed, doubt: { ...doubt, fix } };
}
