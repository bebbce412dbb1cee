import * as z from "zod";
import { id, time } from "../../github/fields.ts";
import { postIdIn } from "../../github/names.ts";
import { editDigest } from "../../records/post-history.ts";
import type { Wake } from "../messages.ts";

const account = z.object({ login: z.string() });
const text = z.object({ user: account.nullish(), body: z.string().nullish(), updated_at: time.optional() });
const post = text.extend({ id, html_url: z.string().nullish(), created_at: time.optional() });

const actSchema = z.object({
  action: z.string(),
  sender: account,
  changes: z.object({ body: z.unknown().optional() }).optional(),
  comment: post.optional(),
  review: post.optional(),
  pull_request: text.extend({ closed_at: time.nullish() }).optional(),
});

/** Who did what, for the timeline. Its time is left out where the payload has none, as for a deletion. */
export function actIn(event: string, payload: unknown): Wake["act"] {
  const delivery = actSchema.safeParse(payload).data;
  if (!delivery) return undefined;
  const { action, sender, changes, comment, review, pull_request: pull } = delivery;
  const by = sender.login;
  if (action === "closed") return { action, by, at: pull?.closed_at ?? pull?.updated_at };
  if (action === "reopened") return { action, by, at: pull?.updated_at };

  const { user, body, updated_at: at = pull?.updated_at } = comment ?? review ?? pull ?? {};
  // Bots sign nothing.
  if (!user || user.login.endsWith("[bot]")) return undefined;
  const postId = postIdIn(event, delivery);
  if (["opened", "created", "submitted"].includes(action)) return { action: "posted", by, at, postId };
  if (action === "dismissed") return { action, by, at, postId };
  if (action === "edited" && changes?.body) return { action, by, at, postId, digest: editDigest(body ?? "") };
  if (action !== "deleted" || !comment?.created_at) return undefined;
  const deleted = { author: user.login, createdAt: comment.created_at, url: comment.html_url ?? null };
  return { action, by, postId, ...(body?.match(/\[[ x]\]/i) && { deleted: { ...deleted, body } }) };
}
