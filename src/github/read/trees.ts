import * as z from "zod";
import type { TreeEntry } from "../../core/evidence/facts.ts";
import { modesByFolder } from "../../core/evidence/snapshot.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import { oid } from "../fields.ts";
import { missingCommit } from "./files.ts";
import { inRepository, isCommitId, type Source } from "./source.ts";

const listingSchema = z.object({
  truncated: z.boolean(),
  tree: z.array(z.object({ path: z.string(), type: z.string(), mode: z.string(), sha: z.string() })),
});
export type Listed = z.infer<typeof listingSchema>["tree"][number];

/** Every file and submodule below a tree or a commit, in one call. */
export async function listRecursively({ github, names, repository }: Source, sha: string): Promise<Listed[]> {
  const route = "GET /repos/{owner}/{repo}/git/trees/{tree_sha}";
  const { tree, truncated } = await github.rest(
    route,
    { ...names, tree_sha: sha, recursive: 1 },
    listingSchema,
  );
  if (truncated) {
    throw new EvidenceError(
      "unreadable",
      `${code(repository)} has more files than GitHub lists (100,000, or 7 MB).`,
    );
  }
  return tree.filter(({ type }) => type !== "tree");
}

/** GraphQL cannot recurse. Most folders are this shallow, and then share a query with other reads. */
const LEVELS = 3;

function treeFields(levels: number): string {
  return `... on Tree { entries { name type oid ${levels > 1 ? `object { ${treeFields(levels - 1)} }` : ""} } }`;
}

interface Entry {
  name: string;
  type: string;
  oid: string;
  object?: { entries?: Entry[] } | null;
}

const entrySchema: z.ZodType<Entry> = z.object({
  name: z.string(),
  type: z.string(),
  oid: z.string(),
  object: z.lazy(() => z.object({ entries: z.array(entrySchema).optional() }).nullish()),
});

const FOLDER = inRepository(
  `commit: object(expression: $ref) { oid } folder: object(expression: $folder) { oid ${treeFields(LEVELS)} }`,
);
const folderSchema = z.object({
  commit: oid.nullable(),
  folder: z.object({ oid: z.string(), entries: z.array(entrySchema).optional() }).nullable(),
});

/** Folders stay in the list where the query stopped short of their contents. */
function flatten(entries: Entry[], prefix: string): Omit<Listed, "mode">[] {
  return entries.flatMap(({ name, type, oid: sha, object }) =>
    object?.entries ? flatten(object.entries, `${prefix}${name}/`) : [{ path: prefix + name, type, sha }],
  );
}

async function listFolder(source: Source, ref: string, path: string): Promise<Omit<Listed, "mode">[]> {
  if (path === "" && isCommitId(ref)) return listRecursively(source, ref);
  const { commit, folder } = await source.batch(
    FOLDER,
    { ...source.names, ref, folder: `${ref}:${path}` },
    folderSchema,
  );
  if (!commit) throw missingCommit(source, ref);
  const entries = flatten(folder?.entries ?? [], "");
  return folder && entries.some(({ type }) => type === "tree")
    ? listRecursively(source, folder.oid)
    : entries;
}

export function readTree(source: Source, ref: string, folder: string): Promise<TreeEntry[]> {
  const path = folder.replace(/\/$/, "");
  async function read(): Promise<TreeEntry[]> {
    return (await listFolder(source, ref, path))
      .filter(({ type }) => type === "blob")
      .map((entry) => ({ path: path ? `${path}/${entry.path}` : entry.path, blob: entry.sha }));
  }
  return isCommitId(ref) ? source.cacheOf<TreeEntry[]>("tree").through(`${ref}:${path}`, read) : read();
}

const MODES = inRepository(
  "commit: object(expression: $ref) { oid } folder: object(expression: $folder) { ... on Tree { entries { name type mode } } }",
);
const modesSchema = z.object({
  commit: oid.nullable(),
  folder: z
    .object({
      entries: z.array(z.object({ name: z.string(), type: z.string(), mode: z.number() })).default([]),
    })
    .nullable(),
});

/** A comparison does not give modes, so they come from the folders' entries. */
export function readModes(source: Source, ref: string, paths: string[]): Promise<(string | null)[]> {
  async function list(path: string): Promise<[string, string][]> {
    const { commit, folder } = await source.batch(
      MODES,
      { ...source.names, ref, folder: `${ref}:${path}` },
      modesSchema,
    );
    if (!commit) throw missingCommit(source, ref);
    return (folder?.entries ?? [])
      .filter(({ type }) => type !== "tree")
      .map(({ name, mode }) => [name, mode.toString(8)]);
  }
  const listings = source.cacheOf<[string, string][]>("modes");
  return modesByFolder(
    paths,
    async (path) => new Map(await listings.through(`${ref}:${path}`, () => list(path))),
  );
}
