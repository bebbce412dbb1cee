import {
  code,
  differingBlocks,
  EvidenceError,
  oncePerEvaluation,
  type PullContext,
  type SourceFile,
  splitYaml,
  type YamlBlock,
} from "../../../../engine/pack-api.ts";
import { submissionField } from "../../submission/layout-schema.ts";
import { type ChangelogEntry, identityWithoutLink, readEntry } from "./entry.ts";

/** What a change does to the changelog, comparing parsed entries as a multiset. */
export interface ChangelogChange {
  path: string;
  /** The file at the head; null if the change deletes it. */
  file: SourceFile | null;
  added: ChangelogEntry[];
  /** Old entries that are gone or altered, with their lines at the merge base. */
  removed: ChangelogEntry[];
  /** Old entries of which only the link changed. */
  relinked: { before: ChangelogEntry; after: ChangelogEntry }[];
}

export function changelogPlaces(context: PullContext): string[] {
  return submissionField.read(context.policy)?.changelog ?? [];
}

export function changelogBlocks(file: SourceFile | null): YamlBlock[] {
  if (!file) return [];
  const { kind, blocks } = splitYaml(file);
  if (kind === "list" || kind === "empty") return blocks;
  const details = { path: file.path, line: blocks[0]?.line ?? 1, commit: file.commit };
  throw new EvidenceError("unreadable", `${code(file.path)} is not a YAML list of entries.`, details);
}

export function compareChangelogs(old: SourceFile | null, file: SourceFile | null): ChangelogChange {
  const path = (file ?? old)?.path ?? "";
  const blocks = differingBlocks(changelogBlocks(old), changelogBlocks(file));
  const gone = blocks.removed.map((block) => readEntry(old?.path ?? path, block.value()));
  const unpaired = new Map(gone.map((entry) => [identityWithoutLink(entry), entry]));
  const change: ChangelogChange = { path, file, added: [], removed: [], relinked: [] };
  for (const after of blocks.added.map((block) => readEntry(path, block.value()))) {
    const identity = identityWithoutLink(after);
    const before = unpaired.get(identity);
    unpaired.delete(identity);
    if (before) change.relinked.push({ before, after });
    else change.added.push(after);
  }
  const paired = new Set(change.relinked.map(({ before }) => before));
  return { ...change, removed: gone.filter((entry) => !paired.has(entry)) };
}

async function readChange(context: PullContext): Promise<ChangelogChange | null> {
  const places = changelogPlaces(context);
  if (!places.some((place) => context.paths.includes(place))) return null;
  const [old, file] = await Promise.all([context.base.readFirst(places), context.head.readFirst(places)]);
  return compareChangelogs(old, file);
}

/** Null if the change leaves the changelog alone. Throws an `EvidenceError` if it does not parse. */
export const changelogChange = oncePerEvaluation(readChange);

export async function newChangelogEntries(context: PullContext): Promise<ChangelogEntry[]> {
  return (await changelogChange(context))?.added ?? [];
}
