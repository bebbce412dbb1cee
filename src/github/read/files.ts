import { Buffer } from "node:buffer";
import * as z from "zod";
import { MAX_REVISIONS } from "../../core/evidence/evidence.ts";
import { type FileBlob, MAX_FILE_BYTES, type Revision } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import { oid, time } from "../fields.ts";
import { inRepository, isCommitId, type Source } from "./source.ts";

export const BLOB_FIELDS = "__typename ... on Blob { oid byteSize isTruncated text }";

/** Null for what is not a file, such as a folder or a submodule. */
export const blobNodeSchema = z.union([
  z.object({ oid: z.string(), byteSize: z.number(), isTruncated: z.boolean(), text: z.string().nullable() }),
  z.object({ __typename: z.enum(["Tree", "Commit", "Tag"]) }).transform(() => null),
  z.null(),
]);
export type BlobNode = z.infer<typeof blobNodeSchema>;

const FILE = inRepository(
  `commit: object(expression: $ref) { oid } file: object(expression: $file) { ${BLOB_FIELDS} }`,
);
const fileSchema = z.object({ commit: oid.nullable(), file: blobNodeSchema });
const encodedSchema = z.object({ content: z.string(), encoding: z.literal("base64") });

export function missingCommit({ repository }: Source, ref: string): EvidenceError {
  return new EvidenceError("unreadable", `${code(repository)} has no commit ${code(ref)}.`);
}

/** Notes which blob is at a path, or that none is, so that a text held under its id need not be read again. */
export function notePlace(source: Source, commit: string, path: string, blob: string | null): void {
  if (isCommitId(commit)) source.cacheOf<string | null>("place").set(`${commit}:${path}`, blob);
}

async function wholeText({ github, names }: Source, node: NonNullable<BlobNode>): Promise<string | null> {
  if (node.byteSize > MAX_FILE_BYTES) return null;
  if (!node.isTruncated) return node.text;
  const { content } = await github.rest(
    "GET /repos/{owner}/{repo}/git/blobs/{file_sha}",
    { ...names, file_sha: node.oid },
    encodedSchema,
  );
  const bytes = Buffer.from(content, "base64");
  return bytes.subarray(0, 8000).includes(0) ? null : bytes.toString("utf8");
}

/** Completes a file that a query returned, and caches it. */
export async function takeFile(
  source: Source,
  ref: string,
  path: string,
  node: BlobNode,
): Promise<FileBlob | null> {
  notePlace(source, ref, path, node?.oid ?? null);
  if (!node) return null;
  if (node.text !== null && node.byteSize <= MAX_FILE_BYTES)
    source.budget.reserveFile(node.oid, node.byteSize);
  return source
    .cacheOf<FileBlob>("blob")
    .through(node.oid, async () => ({ id: node.oid, text: await wholeText(source, node) }));
}

/** The id of the blob at a path, or null if none is there. Undefined if that is not known yet. */
export function knownBlob(source: Source, ref: string, path: string): string | null | undefined {
  return source.cacheOf<string | null>("place").get(`${ref}:${path}`);
}

export async function readFile(
  source: Source,
  ref: string,
  path: string,
  id = knownBlob(source, ref, path),
): Promise<FileBlob | null> {
  const outsideTheTree = path.split("/").some((part) => part === "" || part === "." || part === "..");
  if (id === null || outsideTheTree) return null;
  const cached = id && source.cacheOf<FileBlob>("blob").get(id);
  if (cached) {
    source.budget.reserveFile(cached.id, cached.text?.length ?? 0);
    return cached;
  }
  const { commit, file } = await source.batch(
    FILE,
    { ...source.names, ref, file: `${ref}:${path}` },
    fileSchema,
  );
  // A missing commit must not read as a missing file.
  if (!commit) throw missingCommit(source, ref);
  return takeFile(source, ref, path, file);
}

const HISTORY = inRepository(`object(expression: $commit) {
  ... on Commit { history(first: ${MAX_REVISIONS}, path: $path) { nodes { commit: oid committedAt: committedDate } } }
}`);
const revisionsSchema = z.object({ nodes: z.array(z.object({ commit: z.string(), committedAt: time })) });
const historySchema = z.object({ object: z.object({ history: revisionsSchema }).nullable() });

export function readHistory(source: Source, commit: string, path: string): Promise<Revision[]> {
  const read = async (): Promise<Revision[]> => {
    const { object } = await source.batch(HISTORY, { ...source.names, commit, path }, historySchema);
    if (!object) throw missingCommit(source, commit);
    return object.history.nodes;
  };
  return isCommitId(commit)
    ? source.cacheOf<Revision[]>("history").through(`${commit}:${path}`, read)
    : read();
}
