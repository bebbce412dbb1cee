import type { PullContext } from "../../core/check.ts";
import type { ChecklistPolicy } from "../../core/checklist-schema.ts";
import { atLeast, type Post } from "../../core/evidence/facts.ts";
import type { Hint } from "../../core/signoff.ts";
import { EvidenceError, keepEvidenceError } from "../../text/evidence-error.ts";
import { code, codeList, sameLogin } from "../../text/phrases.ts";
import { describeSigners, hasGroups, isOpenToWriters, type Requirement } from "./requirements.ts";

/** Whether someone meets a requirement, or the reason why that could not be checked. */
export type Authorization = boolean | EvidenceError;

/** One yes is enough. Of the unknowns, one that may pass by itself comes first. */
export function anyOf(answers: readonly Authorization[]): Authorization {
  const unknowns = answers.filter((answer) => answer instanceof EvidenceError);
  return answers.includes(true) || (unknowns.find(({ kind }) => kind === "awaited") ?? unknowns[0] ?? false);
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

export async function authorizationOf(
  context: PullContext,
  { names, writeAccess }: Requirement,
  login: string,
): Promise<Authorization> {
  const named =
    names.some((name) => sameLogin(name, `@${login}`)) ||
    anyOf(await Promise.all(names.map((name) => isWithin(context, name, login).catch(keepEvidenceError))));
  if (!writeAccess || (writeAccess === "enough" && named === true)) return named;
  if (writeAccess === "needed" && named === false) return false;
  const canWrite = await context.evidence
    .role(login)
    .then((role) => atLeast(role, "write"), keepEvidenceError);
  // Only GitHub knows who has access. Whoever runs the command on a clone vouches for an owner's.
  if (canWrite instanceof EvidenceError && canWrite.details.offline && named === true) return true;
  if (writeAccess !== "needed" || canWrite === false) return canWrite;
  return canWrite === true ? named : anyOf([canWrite, named !== true && named]);
}

/** Whether this is the pull request's author, where the author may not sign. */
export function isExcludedAuthor(
  { pull }: PullContext,
  checklist: ChecklistPolicy,
  login: string | null,
): boolean {
  const authorMaySign =
    checklist["author-may-sign"] || (checklist["in-description"] && !hasGroups(checklist));
  return !authorMaySign && sameLogin(login, pull.author);
}

/** The requirement without the author, where the author may not sign. */
export function withoutAuthor(
  context: PullContext,
  checklist: ChecklistPolicy,
  requirement: Requirement,
): Requirement {
  const names = requirement.names.filter((name) => !isExcludedAuthor(context, checklist, name.slice(1)));
  return { ...requirement, names };
}

/** What to do where only the author could meet a requirement; null if someone else can. */
export function adviceIfOnlyAuthor(
  context: PullContext,
  checklist: ChecklistPolicy,
  requirement: Requirement,
): string | null {
  const { names, count, group, paths } = withoutAuthor(context, checklist, requirement);
  const othersCan =
    isOpenToWriters(requirement) || names.length >= count || names.some((name) => name.includes("/"));
  if (othersCan || names.length === requirement.names.length) return null;
  const [subject, place] =
    group === undefined
      ? [
          `The only owner of ${codeList(paths ?? [], { most: 2 })} is the author`,
          "CODEOWNERS on the target branch",
        ]
      : [`The group ${code(group)} is too small without the author`, "the group"];
  return `${subject}, who may not sign. Add someone to ${place}, set \`author-may-sign: true\` in the policy, or ask a maintainer for \`/signoff override all REASON\`.`;
}

/** That advice, as a hint for each requirement that needs it. */
export function noSignerHints(
  context: PullContext,
  checklist: ChecklistPolicy,
  requirements: readonly Requirement[],
): Hint[] {
  return requirements
    .flatMap((each) => adviceIfOnlyAuthor(context, checklist, each) ?? [])
    .map((message) => ({ kind: "no-signer", message }));
}

/** The next step for a requirement that is not met. */
export function askToSign(
  context: PullContext,
  checklist: ChecklistPolicy,
  requirement: Requirement,
): string {
  return (
    adviceIfOnlyAuthor(context, checklist, requirement) ??
    `Ask ${describeSigners(withoutAuthor(context, checklist, requirement))} to sign.`
  );
}

/** A checklist's rule that a post breaks, whoever its signer is: a clause that says so, and the way out. */
export function ineligibility(
  context: PullContext,
  checklist: ChecklistPolicy,
  post: Post,
): { reason: string; fix: string } | null {
  if (isExcludedAuthor(context, checklist, post.author))
    return { reason: "the author of a pull request may not sign it", fix: "Ask someone else to sign." };
  if (checklist["approving-review"] && post.reviewState !== "approved")
    return {
      reason: "it is not an approving review",
      fix: "Post the checklist in a review, and choose Approve.",
    };
  return null;
}
