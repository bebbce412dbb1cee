import type { PullContext } from "../core/check.ts";
import type { Post } from "../core/evidence/facts.ts";
import { isOwnWords, parseCommands } from "../signoff/commands.ts";
import { changeSince, describeDifferences } from "../signoff/freshness/same-change.ts";
import { suggestName } from "../text/nearest.ts";
import { code, listed, sameLogin } from "../text/phrases.ts";

export interface Override {
  /** A check's id, or `all`. */
  check: string;
  by: string;
  reason: string;
  at: string;
  postId: string;
  url: string | null;
}

export interface OverrideSearch {
  overrides: Override[];
  /** Why the others do not count. */
  hints: string[];
}

/** Bounds the look-ups that comments can cause: the newest from each person, for each check. */
const MAX_OVERRIDES = 100;

interface Request {
  post: Post;
  override: Override;
}

function requestsIn(post: Post): Request[] {
  const { author: by, createdAt: at, id: postId, url } = post;
  if (by === null || post.authorIsBot || post.kind === "description" || post.reviewState === "dismissed")
    return [];
  return parseCommands(post.body).flatMap((command) =>
    command.name === "override"
      ? [{ post, override: { check: command.check, by, reason: command.reason, at, postId, url } }]
      : [],
  );
}

async function refusalOf(
  context: PullContext,
  { post, override }: Request,
  checkIds: string[],
): Promise<string | null> {
  const { roles, "own-pull-request": mayOverrideOwn } = context.policy.overrides;
  if (!roles.includes(await context.evidence.role(override.by))) {
    return `it takes the ${listed(roles, { joiner: "or" })} role.`;
  }
  if (!isOwnWords(post)) return "someone else edited the comment. Post it again.";
  if (!mayOverrideOwn && sameLogin(override.by, context.pull.author))
    return "nobody may override on their own pull request.";
  if (!override.reason) return "it gives no reason. Write `/signoff override CHECK REASON`.";
  if (override.check !== "all" && !checkIds.includes(override.check)) {
    return `there is no check ${code(override.check)}. ${suggestName(override.check, [...checkIds, "all"])}`;
  }
  const differences = await changeSince(context, post);
  return differences.length > 0
    ? `${describeDifferences(differences)}. Post it again if it still holds.`
    : null;
}

/** The overrides that are authorized and still cover the change. */
export async function findOverrides(context: PullContext, checkIds: string[]): Promise<OverrideSearch> {
  const written = (await context.evidence.posts()).flatMap(requestsIn);
  const newest = new Map(
    written.map((request) => [`${request.override.by} ${request.override.check}`, request]),
  );
  const requests = [...newest.values()].slice(-MAX_OVERRIDES);
  const refusals = await Promise.all(requests.map((request) => refusalOf(context, request, checkIds)));
  const overrides = requests.filter((_, index) => refusals[index] === null).map(({ override }) => override);
  const hints = requests.flatMap(({ override: { by, check, at } }, index) => {
    const mended = overrides.some(
      (accepted) => accepted.at > at && (accepted.by === by || accepted.check === check),
    );
    return refusals[index] && !mended
      ? [`The override by ${code(by)} does not count: ${refusals[index]}`]
      : [];
  });
  return { overrides, hints };
}
