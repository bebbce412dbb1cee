import type { PullContext } from "../../core/check.ts";
import type { Post } from "../../core/evidence/facts.ts";
import { sameLogin } from "../../text/phrases.ts";
import type { RequiredChecklist } from "../required-checklists.ts";
import { type Authorization, isNamedOutright, standingOf } from "../signers/authorization.ts";
import type { Requirement } from "../signers/requirements.ts";
import { mayBeSignoff } from "./recognize.ts";
import { otherEditors } from "./withdrawal.ts";

/** People whose teams or role are looked up for one checklist, in the order in which they posted. */
const MAX_PEOPLE_LOOKED_UP = 30;

/** Someone who posted what may be a sign-off. */
export interface Candidate {
  login: string;
  /** Newest first. */
  posts: Post[];
  /** For each of the checklist's requirements. */
  standings: Authorization[];
}

/** Gives a test for whether a post stands where a checklist belongs. */
function placeTest(
  { checklist }: RequiredChecklist,
  posts: readonly Post[],
  needsOthers: boolean,
): (post: Post) => boolean {
  if (!checklist["in-description"]) return ({ kind }) => kind !== "description";
  // Others cannot write in the description, and its author needs another place once someone else has edited it.
  const spoilt = posts.find((post) => post.kind === "description" && otherEditors(post).length > 0);
  return ({ kind, author }) =>
    kind === "description" || needsOthers || sameLogin(author, spoilt?.author ?? null);
}

/** Sorts out who posted what, with no parsing, so that the work spent on a post can depend on its author. */
export async function findCandidates(
  context: PullContext,
  form: RequiredChecklist,
  posts: readonly Post[],
  requirements: readonly Requirement[],
): Promise<{ candidates: Candidate[]; passedOver: number }> {
  const isInPlace = placeTest(form, posts, requirements.length > 0);
  const people = new Map<string, Omit<Candidate, "standings">>();
  for (const post of posts) {
    const { author: login } = post;
    if (login === null || post.authorIsBot) continue;
    if (!(post.declaredSignoff || isInPlace(post)) || !mayBeSignoff(post, form)) continue;
    const known = people.get(login.toLowerCase());
    if (known) known.posts.unshift(post);
    else people.set(login.toLowerCase(), { login, posts: [post] });
  }
  const considered = [...people.values()].filter(
    ({ login }, index) =>
      index < MAX_PEOPLE_LOOKED_UP || requirements.some((each) => isNamedOutright(each, login)),
  );
  const candidates = await Promise.all(
    considered.map(async (person) => ({
      ...person,
      standings: await Promise.all(requirements.map((each) => standingOf(context, each, person.login))),
    })),
  );
  return { candidates, passedOver: people.size - considered.length };
}
