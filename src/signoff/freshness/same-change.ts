import { oncePerEvaluation, type PullContext } from "../../core/check.ts";
import type { Post } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { listed, sameLogin, shortCommit } from "../../text/phrases.ts";
import { isOwnWords, parseCommands } from "../commands.ts";
import { type Difference, differencesFrom } from "./file-edits.ts";

const comparisons = oncePerEvaluation((_context: PullContext) => new Map<string, Promise<Difference[]>>());

async function compareWith(context: PullContext, commit: string, base?: string): Promise<Difference[]> {
  // Not `context.files`: that is empty where the policy is broken or the list could not be read.
  const { files } = await context.evidence.change(context.pull.head);
  try {
    return await differencesFrom(context, files, commit, base);
  } catch (error) {
    if (!(error instanceof EvidenceError) || error.kind === "awaited") throw error;
    return [
      {
        what: `the change at ${shortCommit(commit)} can no longer be read (${error.message.replace(/\.$/, "")})`,
      },
    ];
  }
}

/** How the change differs now from the one that a post was written against; empty if it is the same. */
export async function changeSince(
  context: PullContext,
  { commit, base, createdAt }: Post,
): Promise<Difference[]> {
  const { head, retargetedAt } = context.pull;
  if (retargetedAt && Date.parse(createdAt) <= Date.parse(retargetedAt)) {
    return [{ what: "the pull request now targets another branch" }];
  }
  if (commit === null)
    return [{ what: "the commit that it was written against is not known", isCommitUnknown: true }];
  if (base === null) return [{ what: "the target branch was rewritten" }];
  if (commit === head && base === undefined) return [];
  const key = `${base}...${commit}`;
  const comparison = comparisons(context).get(key) ?? compareWith(context, commit, base);
  comparisons(context).set(key, comparison);
  return comparison;
}

/** The same for a sign-off, which its signer may have renewed with `/signoff confirm`. */
export async function changeSinceSigned(context: PullContext, signoff: Post): Promise<Difference[]> {
  const confirmation = (await context.evidence.posts()).findLast(
    (post) =>
      sameLogin(post.author, signoff.author) &&
      post.createdAt >= signoff.createdAt &&
      post.reviewState !== "dismissed" &&
      isOwnWords(post) &&
      parseCommands(post.body).some(({ name }) => name === "confirm"),
  );
  if (!confirmation) return changeSince(context, signoff);
  const sinceConfirmed = await changeSince(context, confirmation);
  // A change that went back to what was first signed is covered again.
  return sinceConfirmed.length > 0 && (await changeSince(context, signoff)).length > 0 ? sinceConfirmed : [];
}

export function describeDifferences(differences: Difference[]): string {
  return listed(differences.map(({ what }) => what));
}
