import * as z from "zod";
import type { LinkedPull } from "../../core/evidence/facts.ts";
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

export async function readLinkedPull(source: Source, number: number): Promise<LinkedPull | null> {
  // Such a number would fail the whole query, and the other reads in it.
  if (!Number.isInteger(number) || number > MAX_GRAPHQL_INT) return null;
  const merged = source.shelf<LinkedPull>("merged");
  const known = merged.get(String(number));
  if (known) return known;
  const reply = await source
    .batch(PULL, { ...source.names, number }, replySchema)
    .catch(onRefusal([404], null));
  // GitHub says the same of a repository that is private, so it is believed only of one that can be read.
  if (!reply) return source.batch(inRepository("nameWithOwner"), source.names, z.object({})).then(() => null);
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
