import type { PullContext } from "../../core/check.ts";
import type { Post } from "../../core/evidence/facts.ts";
import type { Finding } from "../../core/outcome.ts";
import type { Hint, SignoffSearch } from "../../core/signoff.ts";
import { code } from "../../text/phrases.ts";
import { changeSinceSigned, describeDifferences } from "../freshness/same-change.ts";
import { readApproval } from "../reading/read-signoff.ts";
import type { RequiredChecklist } from "../required-checklists.ts";
import { anyOf, authorizationOf, isExcludedAuthor, noSignerHints } from "../signers/authorization.ts";
import type { Requirement } from "../signers/requirements.ts";
import { type Candidate, chooseSignoffs } from "./choose-signoffs.ts";

type Review = Post & { author: string };

/** As on GitHub, a review that only comments changes nothing, and a dismissal brings no older review back. */
function newestReviews(posts: readonly Post[]): Review[] {
  const reviews = posts.filter(
    (post): post is Review =>
      post.kind === "review" && post.author !== null && !post.authorIsBot && post.reviewState !== "commented",
  );
  return [...new Map(reviews.map((review) => [review.author.toLowerCase(), review])).values()];
}

function requestFinding({ author, url }: Review): Finding {
  const fix = `Ask ${code(author)} to approve, or dismiss that review.`;
  return { level: "awaited", message: `${code(author)} has requested changes.`, fix, url: url ?? undefined };
}

/**
 * The ordinary approvals that sign an author's checklist. One that is stale or an outsider's is no mistake, as a
 * faulty sign-off is. So it is passed over, and the verdict waits.
 */
export async function findApprovals(
  context: PullContext,
  required: RequiredChecklist,
  posts: readonly Post[],
  requirements: readonly Requirement[],
): Promise<Omit<SignoffSearch, "templateDate">> {
  const { checklist } = required;
  const reviews = newestReviews(posts).filter(
    ({ author, reviewState }) => reviewState !== "dismissed" && !isExcludedAuthor(context, checklist, author),
  );
  const judged = await Promise.all(
    reviews.map(async (review): Promise<{ candidate?: Candidate; hint?: Hint; request?: Finding }> => {
      const { id, url, author: login, createdAt: at, commit } = review;
      const authorizations = await Promise.all(
        requirements.map((each) => authorizationOf(context, each, login)),
      );
      // With no requirement that can be read, an approval is kept, so that `codeowner` says what is wrong.
      if (requirements.length > 0 && anyOf(authorizations) === false) return {};
      if (review.reviewState === "changes-requested") return { request: requestFinding(review) };
      // The `freshness` check reports a failure to compare.
      const differences = await changeSinceSigned(context, review).catch(() => null);
      if (differences?.length) {
        const message = `The approval by ${code(login)} no longer counts: ${describeDifferences(differences)}. It needs a new approval.`;
        return {
          hint: { kind: "stale", message, login, checklist: required.id, post: { id, url, at, commit } },
        };
      }
      const signoff = await readApproval(context, required, review, login);
      return {
        candidate: {
          signoff,
          authorizations,
          isEligible: true,
          isFresh: differences !== null,
          isComplete: true,
        },
      };
    }),
  );
  const chosen = chooseSignoffs(
    judged.flatMap(({ candidate }) => candidate ?? []),
    requirements,
  );
  return {
    signoffs: chosen.map(({ signoff }) => signoff),
    objections: [],
    unknowns: judged.flatMap(({ request }) => request ?? []),
    hints: [
      ...judged.flatMap(({ hint }) => hint ?? []),
      ...(chosen.length > 0 ? [] : noSignerHints(context, checklist, requirements)),
    ],
  };
}
