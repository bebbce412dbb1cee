import type { PullContext } from "../../core/check.ts";
import type { ChecklistPolicy } from "../../core/checklist-schema.ts";
import { atLeast, type Post } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { hasGroups, type Requirement } from "./requirements.ts";

/** Whether someone meets a requirement, or the reason why that cannot be told. */
export type Authorization = boolean | EvidenceError;

function orUnknown(answer: Promise<boolean>): Promise<Authorization> {
  return answer.catch((error: unknown) => {
    if (error instanceof EvidenceError) return error;
    throw error;
  });
}

/** One yes is enough. Of the unknowns, one that may mend itself comes first. */
function anyOf(standings: readonly Authorization[]): Authorization {
  const unknowns = standings.filter((standing) => standing instanceof EvidenceError);
  return (
    standings.includes(true) || (unknowns.find(({ kind }) => kind === "awaited") ?? unknowns[0] ?? false)
  );
}

async function isWithin({ evidence }: PullContext, name: string, login: string): Promise<boolean> {
  if (!name.startsWith("@"))
    throw new EvidenceError("unreadable", `The address ${code(name)} cannot be matched to a login.`);
  const membership = name.includes("/") ? await evidence.membership(name.slice(1), login) : "not-member";
  if (membership === "hidden")
    throw new EvidenceError(
      "unreadable",
      `The team ${code(name)} does not exist, or the App may not read it.`,
    );
  return membership === "member";
}

export function isNamedOutright({ names }: Requirement, login: string): boolean {
  return names.some((name) => sameLogin(name, `@${login}`));
}

export async function standingOf(
  context: PullContext,
  requirement: Requirement,
  login: string,
): Promise<Authorization> {
  const { names, writeAccess } = requirement;
  const canWrite = (): Promise<Authorization> =>
    orUnknown(context.evidence.role(login).then((role) => atLeast(role, "write")));
  const named =
    isNamedOutright(requirement, login) ||
    anyOf(await Promise.all(names.map((name) => orUnknown(isWithin(context, name, login)))));
  if (writeAccess === "enough") return named === true || canWrite();
  return writeAccess === "needed" && named === true ? canWrite() : named;
}

/** A checklist's rule that a post breaks, whoever its signer is: a clause that says so, and the way out. */
export function ineligibility(
  { pull }: PullContext,
  checklist: ChecklistPolicy,
  post: Post,
): { reason: string; fix: string } | null {
  const authorMaySign =
    checklist["author-may-sign"] || (checklist["in-description"] && !hasGroups(checklist));
  if (!authorMaySign && sameLogin(post.author, pull.author))
    return { reason: "the author of a pull request may not sign it", fix: "Ask someone else to sign." };
  if (checklist["approving-review"] && post.reviewState !== "approved")
    return {
      reason: "it is not an approving review",
      fix: "Post the checklist in a review, and choose Approve.",
    };
  return null;
}
