import * as z from "zod";
import { hasMarker } from "../comments.ts";
import { PAGE_INFO } from "../graphql-pages.ts";
import type { OwnComment, PublishedState } from "../published-state.ts";
import { type NodeList, wholeList } from "./later-pages.ts";
import { actor, type TextNode } from "./post-nodes.ts";
import type { PullNode } from "./pull-query.ts";
import type { Source } from "./source.ts";

const revisionSchema = z.object({ editor: actor, text: z.string().nullable() });

/** Newest first. Despite its name, `diff` is the whole text; it is null once erased. */
const revisions: NodeList<z.infer<typeof revisionSchema>> = {
  what: "edits",
  on: "Comment",
  field: "userContentEdits",
  selection: `${PAGE_INFO} nodes { editor { __typename login } text: diff }`,
  node: revisionSchema,
};

/** A marker alone proves nothing, since anyone can type one. With a person's token, authorship alone does not either. */
export function isOwn({ viewerDidAuthor, author, body }: TextNode): boolean {
  return viewerDidAuthor && (!!author?.endsWith("[bot]") || hasMarker(body));
}

async function ownComment(source: Source, node: TextNode): Promise<OwnComment> {
  const { fullDatabaseId: id, body, author } = node;
  if (node.lastEditedAt === null || node.editor === author) return { id, body, written: body };
  const ours = (await wholeList(source, node.id, revisions)).find(
    ({ editor, text }) => editor === author && text,
  );
  return { id, body, written: ours?.text ?? body };
}

export async function readPublishedState(source: Source, pull: PullNode): Promise<PublishedState> {
  const last = pull.lastCommit[0]?.commit;
  return {
    head: pull.headRefOid,
    open: pull.state === "open",
    draft: pull.isDraft,
    comments: await Promise.all(pull.comments.filter(isOwn).map((node) => ownComment(source, node))),
    // The last commit listed is not always the head: the list stops at 250.
    checkRuns:
      last?.oid === pull.headRefOid ? last.checkSuites.flatMap((suite) => suite.checkRuns) : undefined,
  };
}
