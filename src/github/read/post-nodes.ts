import * as z from "zod";
import { id, oid, time } from "../fields.ts";
import { gaplessPageOf, PAGE_INFO, pageOf } from "../graphql-pages.ts";

export const ACTOR = "{ __typename login }";

/** GraphQL leaves out the `[bot]` that REST, deliveries and policies have. Null for a deleted account. */
export const actor = z
  .object({ __typename: z.string(), login: z.string() })
  .transform(({ __typename, login }) => (__typename === "Bot" ? `${login}[bot]` : login))
  .nullable();

export const EDITS = `${PAGE_INFO} nodes { id editedAt editor ${ACTOR} }`;
export const editSchema = z.object({ id: z.string(), editedAt: time, editor: actor });
export type EditNode = z.infer<typeof editSchema>;

/** GitHub's name for a deleted account. An act of one is still somebody else's act. */
export const GHOST = "ghost";

const TEXT = `id fullDatabaseId url body createdAt lastEditedAt viewerDidAuthor author ${ACTOR} editor ${ACTOR}`;
export const TEXT_WITH_EDITS = `${TEXT} userContentEdits(first: 20) { ${EDITS} }`;

export const textSchema = z.object({
  id: z.string(),
  fullDatabaseId: id,
  url: z.string(),
  body: z.string(),
  createdAt: time,
  lastEditedAt: time.nullable(),
  viewerDidAuthor: z.boolean(),
  author: actor,
  editor: actor,
  userContentEdits: gaplessPageOf(editSchema).nullish(),
});
/** A comment, a review, an inline comment or the description. */
export type TextNode = z.infer<typeof textSchema>;

// Edit histories a level further down would cost fifty times the rate-limit points, so those are read on demand.
export const INLINE_COMMENTS = `${PAGE_INFO} nodes { ${TEXT} }`;
export const COMMENTS = `${PAGE_INFO} nodes { ${TEXT_WITH_EDITS} }`;
export const REVIEWS = `${PAGE_INFO} nodes {
  ${TEXT_WITH_EDITS} state submittedAt commit { oid } comments(first: 50) { ${INLINE_COMMENTS} }
}`;

export const reviewSchema = textSchema.extend({
  state: z.enum(["PENDING", "APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED"]),
  submittedAt: time.nullable(),
  commit: oid.nullable(),
  comments: pageOf(textSchema),
});
export type ReviewNode = z.infer<typeof reviewSchema>;
