import * as z from "zod";
import { id, time } from "../fields.ts";

const MAX_SIGHTINGS = 100;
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
  return {
    ...(images.length > 0 && { images: Object.fromEntries(images.slice(-MAX_IMAGES)) }),
    heads: [...distinct.values()].sort((one, other) => one.at.localeCompare(other.at)).slice(-MAX_SIGHTINGS),
    bindings: { ...later.bindings, ...earlier.bindings },
    bases: { ...later.bases, ...earlier.bases },
    editors,
  };
}

const user = z.object({ login: z.string() }).nullish();
const deliverySchema = z.object({
  action: z.string(),
  before: z.string().optional(),
  sender: z.object({ login: z.string() }),
  changes: z.object({ body: z.unknown().optional() }).optional(),
  comment: z.object({ id, user }).optional(),
  review: z.object({ id, user, commit_id: z.string().nullish() }).optional(),
  pull_request: z.object({ user, updated_at: time, head: z.object({ sha: z.string() }) }).optional(),
});
type Delivery = z.infer<typeof deliverySchema>;

function postIdIn(event: string, { comment, review }: Delivery): string | undefined {
  if (event === "pull_request") return "description";
  if (event === "pull_request_review") return review && `review-${review.id}`;
  return comment && `${event === "issue_comment" ? "comment" : "inline"}-${comment.id}`;
}

/** Takes from a delivery who edited a post, and when the head was what. Order and repeats do not matter. */
export function noteDelivery(kept: KeptFacts, event: string, payload: unknown): KeptFacts {
  const delivery = deliverySchema.safeParse(payload).data;
  if (!delivery) return kept;
  const { action, before, sender, changes, comment, review, pull_request: pull } = delivery;
  // GitHub also sends `edited`, with no changes, for a review that was only just submitted.
  const edited = action === "edited" && changes?.body !== undefined && postIdIn(event, delivery);
  const isOwn = (comment ?? review ?? pull)?.user?.login === sender.login;
  if (edited) return mergeFacts(kept, { editors: { [edited]: isOwn ? [] : [sender.login] } });
  if (action === "submitted" && review?.commit_id)
    return mergeFacts(kept, { bindings: { [`review-${review.id}`]: review.commit_id } });
  if (event !== "pull_request" || !pull || !["opened", "synchronize"].includes(action)) return kept;
  const commit = pull.head.sha;
  const heads = [{ commit, at: pull.updated_at, by: sender.login, ...(before && { before }) }];
  return mergeFacts(kept, { heads, bindings: action === "opened" ? { description: commit } : {} });
}
