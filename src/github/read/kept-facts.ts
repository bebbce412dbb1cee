import * as z from "zod";
import type { Pull } from "../../core/evidence/facts.ts";
import { boxInSource } from "../../signoff/checklist/box.ts";
import { id, time } from "../fields.ts";
import { postIdIn } from "../names.ts";

const MAX_SIGHTINGS = 100;
const MAX_DELETIONS = 100;
/** A deletion's time in the timeline may be this much earlier than the times in its delivery. */
const DELETION_SLACK_MS = 5000;
const MAX_IMAGES = 200;

const sightingSchema = z.object({
  /** The pull request's head at `at`, by GitHub's clock. */
  commit: z.string(),
  at: z.string(),
  /** The head that it replaced at that moment, where a delivery said so. */
  before: z.string().optional(),
  /** Who pushed it, or opened the pull request with it, where a delivery said so. */
  by: z.string().optional(),
});
export type Sighting = z.infer<typeof sightingSchema>;

/** A comment that someone other than its author deleted. Its text is not kept, since it may be a leaked secret. */
const deletionSchema = z.object({
  author: z.string(),
  by: z.string(),
  notBefore: z.string(),
  /** It had no box, and was never edited. */
  wasRemark: z.boolean(),
});

/** What was learnt about one pull request that GitHub may not tell again. Keys are post ids. */
export const keptFactsSchema = z.object({
  /** Oldest first. */
  heads: z.array(sightingSchema),
  /** Null where GitHub's own times cannot tell. */
  bindings: z.record(z.string(), z.string().nullable()),
  /** The merge base when a post was first read. */
  bases: z.record(z.string(), z.string()).optional(),
  /** Who edited a post besides its author, whose login may change. */
  editors: z.record(z.string(), z.array(z.string())),
  deletions: z.record(z.string(), deletionSchema).optional(),
  /** A registry's latest answer, by image. */
  images: z.record(z.string(), z.object({ exists: z.boolean(), at: z.string() })).optional(),
});
export type KeptFacts = z.infer<typeof keptFactsSchema>;

export const NO_FACTS: KeptFacts = { heads: [], bindings: {}, editors: {} };

/** Everything that either knows. A binding never changes once it is made. */
export function mergeFacts(earlier: KeptFacts, later: Partial<KeptFacts>): KeptFacts {
  const sightings = [...earlier.heads, ...(later.heads ?? [])];
  const distinct = new Map(
    sightings.map((each) => [`${each.at} ${each.commit} ${each.before} ${each.by}`, each]),
  );
  const editors = { ...earlier.editors };
  for (const [post, logins] of Object.entries(later.editors ?? {})) {
    editors[post] = [...new Set([...(editors[post] ?? []), ...logins])];
  }
  const images = [...Object.entries(earlier.images ?? {}), ...Object.entries(later.images ?? {})];
  images.sort(([, one], [, other]) => one.at.localeCompare(other.at));
  const deletions = Object.entries({ ...earlier.deletions, ...later.deletions }).slice(-MAX_DELETIONS);
  return {
    ...(images.length > 0 && { images: Object.fromEntries(images.slice(-MAX_IMAGES)) }),
    heads: [...distinct.values()].sort((one, other) => one.at.localeCompare(other.at)).slice(-MAX_SIGHTINGS),
    bindings: { ...later.bindings, ...earlier.bindings },
    bases: { ...later.bases, ...earlier.bases },
    editors,
    ...(deletions.length > 0 && { deletions: Object.fromEntries(deletions) }),
  };
}

type Deletions = NonNullable<Pull["deletions"]>;

/**
 * The timeline's deletions, less those of comments that a delivery showed to be no checklist. The timeline does not
 * say which comment went, so the earliest deletion that fits is taken out: a later one can only hold more back.
 */
export function withoutRemarks(timeline: Deletions, { deletions = {}, editors }: KeptFacts): Deletions {
  const heard = Object.entries(deletions);
  const left = [...timeline];
  for (const [postId, { author, by, notBefore, wasRemark }] of heard) {
    const isAlike = (each: { author: string; by: string }): boolean =>
      each.author === author && each.by === by;
    const lags = timeline.filter(isAlike).length < heard.filter(([, each]) => isAlike(each)).length;
    const earliest = Date.parse(notBefore) - DELETION_SLACK_MS;
    const index = left.findIndex((each) => isAlike(each) && Date.parse(each.at) >= earliest);
    if (wasRemark && !editors[postId] && !lags && index >= 0) left.splice(index, 1);
  }
  return left;
}

const user = z.object({ login: z.string() }).nullish();
const deliverySchema = z.object({
  action: z.string(),
  before: z.string().optional(),
  sender: z.object({ login: z.string() }),
  changes: z.object({ body: z.unknown().optional() }).optional(),
  comment: z
    .object({
      id,
      user,
      body: z.string().nullish(),
      created_at: time.optional(),
      updated_at: time.optional(),
    })
    .optional(),
  issue: z.object({ updated_at: time }).optional(),
  review: z.object({ id, user, commit_id: z.string().nullish() }).optional(),
  pull_request: z.object({ user, updated_at: time, head: z.object({ sha: z.string() }) }).optional(),
});
type Delivery = z.infer<typeof deliverySchema>;

function deletionIn({ sender, comment, issue }: Delivery): KeptFacts["deletions"] {
  if (!issue || !comment?.user || comment.user.login === sender.login) return {};
  const { body, created_at: createdAt, updated_at: updatedAt } = comment;
  const hasNoBox =
    typeof body === "string" && !/\[[ x]\]/i.test(body) && !body.split(/[\r\n]+/).some(boxInSource);
  const wasRemark = hasNoBox && createdAt !== undefined && createdAt === updatedAt;
  const deletion = { author: comment.user.login, by: sender.login, notBefore: issue.updated_at, wasRemark };
  return { [`comment-${comment.id}`]: deletion };
}

/** Takes from a delivery who edited or deleted a post, and when the head was what. Order and repeats do not matter. */
export function noteDelivery(kept: KeptFacts, event: string, payload: unknown): KeptFacts {
  const delivery = deliverySchema.safeParse(payload).data;
  if (!delivery) return kept;
  const { action, before, sender, changes, comment, review, pull_request: pull } = delivery;
  // GitHub also sends `edited`, with no changes, for a review that was only just submitted.
  const edited = action === "edited" && changes?.body !== undefined && postIdIn(event, delivery);
  const isOwn = (comment ?? review ?? pull)?.user?.login === sender.login;
  if (edited) return mergeFacts(kept, { editors: { [edited]: isOwn ? [] : [sender.login] } });
  if (action === "deleted") return mergeFacts(kept, { deletions: deletionIn(delivery) });
  if (action === "submitted" && review?.commit_id)
    return mergeFacts(kept, { bindings: { [`review-${review.id}`]: review.commit_id } });
  if (event !== "pull_request" || !pull || !["opened", "synchronize"].includes(action)) return kept;
  const commit = pull.head.sha;
  const heads = [{ commit, at: pull.updated_at, by: sender.login, ...(before && { before }) }];
  return mergeFacts(kept, { heads, bindings: action === "opened" ? { description: commit } : {} });
}
