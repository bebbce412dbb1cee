import type { PullContext } from "../core/check.ts";
import type { Post } from "../core/evidence/facts.ts";
import { findingFromError } from "../core/outcome.ts";
import type { Hint, Signoff } from "../core/signoff.ts";
import { isOwnWords, parseCommands } from "../signoff/commands.ts";
import { hintAbout } from "../signoff/find/statements.ts";
import { changeSince, describeDifferences } from "../signoff/freshness/same-change.ts";
import { authorizationOf } from "../signoff/signers/authorization.ts";
import { ANY_WRITER, requirementsOf } from "../signoff/signers/requirements.ts";
import { suggestName } from "../text/nearest.ts";
import { code, listed, sameLogin } from "../text/phrases.ts";
import type { CheckResult, Override } from "./evaluation.ts";

export interface OverrideSearch {
  overrides: Override[];
  /** The checks whose override may count, once GitHub answers. */
  awaited: string[];
  /** Why the others do not count. */
  hints: Hint[];
}

/** A crowd must not fill the verdict. The newest are shown. */
const MAX_HINTS = 10;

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
  const { roles: usual, "own-pull-request": mayOverrideOwn } = context.policy.overrides;
  const roles = context.policy.checks.find(({ id }) => id === override.check)?.["overridden-by"] ?? usual;
  if (!roles.includes(await context.evidence.role(override.by))) {
    return `it needs the ${listed(roles, { joiner: "or" })} role.`;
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
  const judged = await Promise.all(
    [...newest.values()].map(async (request) => {
      try {
        return { ...request, refusal: await refusalOf(context, request, checkIds), isAwaited: false };
      } catch (error) {
        const { level, message } = findingFromError(error);
        return { ...request, refusal: `it could not be checked. ${message}`, isAwaited: level === "awaited" };
      }
    }),
  );
  const overrides = judged.filter(({ refusal }) => refusal === null).map(({ override }) => override);
  const hints = new Map<string, Hint>();
  for (const {
    post,
    override: { by, check, at },
    refusal,
  } of judged) {
    const isReplaced = overrides.some(
      (accepted) => accepted.at > at && (accepted.by === by || accepted.check === check),
    );
    if (!refusal || isReplaced) continue;
    const message = `The override by ${code(by)} does not count: ${refusal}`;
    hints.set(message, {
      kind: "override",
      message,
      login: by,
      post: { id: post.id, url: post.url, at, commit: post.commit },
    });
  }
  return {
    overrides,
    awaited: judged.filter(({ isAwaited }) => isAwaited).map(({ override }) => override.check),
    hints: [...hints.values()].slice(-MAX_HINTS),
  };
}

/** Marks the checks that are overridden. A check waits, and does not block, while an override of it cannot be checked. */
export function applyOverrides(checks: CheckResult[], { overrides, awaited }: OverrideSearch): CheckResult[] {
  return checks.map((result) => {
    const holdsUp = result.blocks || result.awaited;
    const override = overrides.findLast(({ check }) => (check === "all" ? holdsUp : check === result.id));
    if (override && result.findings.length > 0)
      return { ...result, status: "overridden", cause: undefined, blocks: false, awaited: false, override };
    const mayBeOverridden = awaited.includes(result.id) || awaited.includes("all");
    return result.blocks && mayBeOverridden ? { ...result, blocks: false, awaited: true } : result;
  });
}

/** The checks that decide who may sign. */
const SIGNER_CHECKS = ["codeowner", "signers"];

async function isInsider(context: PullContext, { signer, checklist }: Signoff): Promise<boolean> {
  const policy = context.policy.checklists[checklist];
  const requirements = policy ? await requirementsOf(context, policy).catch(() => []) : [];
  const answers = [ANY_WRITER, ...requirements].map((each) => authorizationOf(context, each, signer));
  return (await Promise.all(answers)).includes(true);
}

/** An override of who may sign accepts the sign-offs that the maintainer could see. It lets no later outsider in. */
export async function withoutLateOutsiders(
  context: PullContext,
  signoffs: Signoff[],
  checks: CheckResult[],
): Promise<{ signoffs: Signoff[]; hints: Hint[] }> {
  const ids = context.policy.checks
    .filter(({ check }) => SIGNER_CHECKS.includes(check.meta.id))
    .map(({ id }) => id);
  const times = checks.flatMap(({ id, override }) =>
    override && override.check === id && ids.includes(id) ? [Date.parse(override.at)] : [],
  );
  const isLate = ({ post }: Signoff): boolean => times.some((time) => Date.parse(post.createdAt) > time);
  const counts = await Promise.all(signoffs.map((each) => !isLate(each) || isInsider(context, each)));
  const why = "they have no write access, and posted it after the override";
  return {
    signoffs: signoffs.filter((_, index) => counts[index]),
    hints: signoffs
      .filter((_, index) => !counts[index])
      .map(({ post, signer, checklist }) => hintAbout(post, signer, checklist, { kind: "not-allowed", why })),
  };
}
