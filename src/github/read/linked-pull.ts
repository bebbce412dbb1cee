import * as z from "zod";
import type { IssueKind, LinkedPull } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import { oid, pullState, time } from "../fields.ts";
import { onRefusal } from "../github-error.ts";
import { PAGE_INFO, pageOf } from "../graphql-pages.ts";
import { type NodeList, wholeList } from "./later-pages.ts";
import { inRepository, type Source } from "./source.ts";

const MAX_GRAPHQL_INT = 2 ** 31 - 1;

const files: NodeList<string> = {
  what: "files",
  on: "PullRequest",
  field: "files",
  selection: `${PAGE_INFO} nodes { path }`,
  node: z.object({ path: z.string() }).transform(({ path }) => path),
};

const PULL = inRepository(`pullRequest(number: $number) {
  id state mergedAt headRefOid changedFiles mergeCommit { oid } files(first: 100) { ${files.selection} }
}`);
const replySchema = z.object({
  pullRequest: z.object({
    id: z.string(),
    state: pullState,
    mergedAt: time.nullable(),
    headRefOid: z.string(),
    changedFiles: z.number(),
    mergeCommit: oid.nullable(),
    files: pageOf(files.node),
  }),
});

/** GitHub says "not found" of all that is in a private repository, so it is believed only of one that can be read. */
function requireReadable(source: Source): Promise<unknown> {
  return source.batch(inRepository("nameWithOwner"), source.names, z.object({}));
}

const ISSUE = inRepository("found: issueOrPullRequest(number: $number) { __typename }");
const issueSchema = z.object({ found: z.object({ __typename: z.enum(["Issue", "PullRequest"]) }) });

export async function readIssueKind(source: Source, number: number): Promise<IssueKind> {
  if (!Number.isInteger(number) || number > MAX_GRAPHQL_INT) return "nothing";
  const reply = await source
    .batch(ISSUE, { ...source.names, number }, issueSchema)
    .catch(onRefusal([404], null));
  if (!reply) return requireReadable(source).then(() => "nothing");
  return reply.found.__typename === "Issue" ? "issue" : "pull-request";
}

export async function readLinkedPull(source: Source, number: number): Promise<LinkedPull | null> {
  // Such a number would fail the whole query, and the other reads in it.
  if (!Number.isInteger(number) || number > MAX_GRAPHQL_INT) return null;
  const merged = source.cacheOf<LinkedPull>("merged");
  const known = merged.get(String(number));
  if (known) return known;
  const reply = await source
    .batch(PULL, { ...source.names, number }, replySchema)
    .catch(onRefusal([404], null));
  if (!reply) return requireReadable(source).then(() => null);
  const { id, state, mergedAt, headRefOid, mergeCommit, changedFiles, files: firstFiles } = reply.pullRequest;
  const paths = await wholeList(source, id, files, firstFiles);
  if (paths.length < changedFiles) {
    throw new EvidenceError(
      "unreadable",
      `${code(`${source.repository}#${number}`)} changes more files than GitHub lists.`,
    );
  }
  const pull = { state, mergedAt, commit: mergeCommit ?? headRefOid, paths };
  return state === "merged" ? merged.set(String(number), pull) : pull;
}
