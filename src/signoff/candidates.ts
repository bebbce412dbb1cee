import type { PullContext } from "../checks/context.ts";
import type { Post } from "../evidence/facts.ts";
import type { Form } from "./form.ts";
import { mayBeSignoff } from "./recognize.ts";
import type { Requirement } from "./requirements.ts";
import { isNamedOutright, type Standing, standingOf } from "./standing.ts";
import { otherEditors } from "./withdrawal.ts";

/** People whose teams or role are looked up for one checklist, in the order in which they posted. */
export const MAX_PEOPLE_LOOKED_UP = 30;

/** Someone who posted what may be a sign-off. */
export interface Candidate {
  login: string;
  /** Newest first. */
  posts: Post[];
  /** For each of the checklist's requirements. */
  standings: Standing[];
}

function isRightPlace(
  { checklist }: Form,
  post: Post,
  context: PullContext,
  description: Post | undefined,
): boolean {
  if (post.declaredSignoff) return true;
  if (!checklist["in-description"]) return post.kind !== "description";
  // A group cannot write in the description, and its author needs another place once someone else has edited it.
  const isSpoilt = description !== undefined && otherEditors(description).length > 0;
  const hasGroups = Object.keys(checklist.signers).length > 0;
  return post.kind === "description" || hasGroups || (isSpoilt && post.author === context.pull.author);
}

/** Sorts out who posted what, with no parsing, so that the work spent on a post can depend on its author. */
export async function findCandidates(
  context: PullContext,
  form: Form,
  posts: readonly Post[],
  requirements: readonly Requirement[],
): Promise<{ candidates: Candidate[]; passedOver: number }> {
  const description = posts.find(({ kind }) => kind === "description");
  const people = new Map<string, Omit<Candidate, "standings">>();
  for (const post of posts) {
    const { author: login } = post;
    if (login === null || post.authorIsBot) continue;
    if (!isRightPlace(form, post, context, description) || !mayBeSignoff(post, form)) continue;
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
