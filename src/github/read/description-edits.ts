import * as z from "zod";
import { MAX_DESCRIPTION_EDITS } from "../../core/evidence/evidence.ts";
import type { DescriptionEdit } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { time } from "../fields.ts";
import { ACTOR, actor, GHOST, type TextNode } from "./post-nodes.ts";
import type { Source } from "./source.ts";

/** Despite its name, `diff` is the whole text after the edit. */
const EDITS = `node(id: $id) { ... on Comment {
  userContentEdits(first: ${MAX_DESCRIPTION_EDITS}) { nodes { editedAt deletedAt diff editor ${ACTOR} } }
} }`;

const editSchema = z.object({
  editedAt: time,
  deletedAt: z.string().nullable(),
  diff: z.string().nullable(),
  editor: actor,
});
const editsSchema = z.object({ userContentEdits: z.object({ nodes: z.array(editSchema) }).nullable() });

/** The revisions of a description or a post, with their texts. They are too large to ask for every time. */
export async function readDescriptionEdits(source: Source, pull: TextNode): Promise<DescriptionEdit[]> {
  const { userContentEdits } = await source.batch(EDITS, { id: pull.id }, editsSchema);
  const edits = (userContentEdits?.nodes ?? [])
    .map(({ editor, editedAt: at, deletedAt, diff }) => ({
      by: editor ?? GHOST,
      at,
      body: deletedAt === null ? diff : null,
    }))
    .sort((one, other) => other.at.localeCompare(one.at));
  const [newest] = edits;
  if (
    pull.lastEditedAt !== null &&
    (!newest || (newest.at !== pull.lastEditedAt && newest.body?.trim() !== pull.body.trim()))
  )
    throw new EvidenceError("awaited", "GitHub's history of the description does not match its text yet.");
  return source.budget.hold(edits, "edits of the description");
}
