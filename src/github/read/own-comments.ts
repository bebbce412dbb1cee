import * as z from "zod";
import { EvidenceError } from "../../text/evidence-error.ts";
import { PAGE_INFO } from "../graphql-pages.ts";
import { markerOf, type OwnComment, type PublishedState } from "../published-state.ts";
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
  return viewerDidAuthor && (!!author?.endsWith("[bot]") || !!markerOf(body));
}

const madeBySchema = z.object({ performed_via_github_app: z.object({ id: z.number() }).nullish() });

/** Whether a bot that `viewerDidAuthor` does not name is the one that we write as. */
async function isOwnBot(
  { github, names, cacheOf }: Source,
  { author, fullDatabaseId: id }: TextNode,
): Promise<boolean> {
  if (!github.appId) return author === "github-actions[bot]";
  const known = cacheOf<number | null>("app");
  if (known.get(String(author)) === undefined) {
    const comment = await github.restOrNull(
      "GET /repos/{owner}/{repo}/issues/comments/{comment_id}",
      { ...names, comment_id: id },
      madeBySchema,
    );
    if (!comment) throw new EvidenceError("awaited", "A comment changed while it was being read.");
    known.set(String(author), comment.performed_via_github_app?.id ?? null);
  }
  return known.get(String(author)) === github.appId;
}

/** GitHub does not promise that `viewerDidAuthor` is true for an installation. Where it never is, this sets it. */
export async function markOwnComments(source: Source, comments: TextNode[]): Promise<void> {
  if (comments.some(({ viewerDidAuthor }) => viewerDidAuthor)) return;
  const bots = comments.filter(({ author }) => author?.endsWith("[bot]"));
  // Someone else's edit may have removed the marker.
  const marked = bots.filter(({ body, editor, author }) => markerOf(body) || (editor && editor !== author));
  for (const candidate of new Map(marked.map((node) => [node.author, node])).values()) {
    if (!(await isOwnBot(source, candidate))) continue;
    for (const node of bots) node.viewerDidAuthor ||= node.author === candidate.author;
  }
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
