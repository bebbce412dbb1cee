import {
  code,
  EvidenceError,
  type Finding,
  findingFromError,
  globMatcher,
  isUnreadable,
  type RepeatedKey,
  splitYaml,
  type YamlBlock,
} from "../../../engine/pack-api.ts";
import { folderOf } from "../paths.ts";
import type { Repository } from "./repository.ts";

export interface MasterBlock {
  path: string;
  block: YamlBlock;
}

/** The master configs of one commit, cut into entries that are not yet parsed. */
export interface Masters {
  blocks: Map<string, MasterBlock>;
  repeated: (RepeatedKey & { path: string })[];
  /** Files that could not be cut, so that their entries are unknown. */
  broken: Map<string, Finding>;
}

/** Bad input becomes a finding. Evidence that is merely late is still thrown, since it may yet come. */
export function problemFrom(error: unknown): Finding {
  if (isUnreadable(error)) return findingFromError(error);
  throw error;
}

export async function masterPaths(repository: Repository): Promise<string[]> {
  const { masters } = repository.layout;
  const isMaster = globMatcher(masters);
  const listings = await Promise.all([...new Set(masters.map(folderOf))].map(repository.list));
  const paths = listings.flatMap((listing) => [...listing]);
  return paths.filter((path) => isMaster(path) && !repository.isRetired(path)).sort();
}

async function cut(repository: Repository, path: string): Promise<ReturnType<typeof splitYaml> | null> {
  const file = await repository.read(path);
  const split = file && splitYaml(file);
  if (split?.kind === "list" || split?.kind === "scalar") {
    const message = `${code(path)} is a ${split.kind}; expected a map of config keys.`;
    throw new EvidenceError("unreadable", message, { path, line: 1, commit: repository.commit });
  }
  return split;
}

/** `sourceOf` says where to read a path, so that a file which two commits share is read once. */
export async function readMasters(paths: string[], sourceOf: (path: string) => Repository): Promise<Masters> {
  const masters: Masters = { blocks: new Map(), repeated: [], broken: new Map() };
  const splits = await Promise.all(
    paths.map((path) =>
      cut(sourceOf(path), path).catch((error: unknown) => {
        masters.broken.set(path, problemFrom(error));
        return null;
      }),
    ),
  );
  for (const [index, path] of paths.entries()) {
    masters.repeated.push(...(splits[index]?.repeated ?? []).map((repeat) => ({ ...repeat, path })));
    for (const block of splits[index]?.blocks ?? []) {
      const key = block.key ?? "";
      if (masters.blocks.has(key)) masters.repeated.push({ key, line: block.line, path });
      masters.blocks.set(key, { path, block });
    }
  }
  return masters;
}
