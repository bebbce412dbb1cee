import {
  addedLines,
  type ChangedFile,
  EvidenceError,
  globMatcher,
  normalizeText,
  type Place,
  type PullContext,
} from "../../../engine/pack-api.ts";

const MAX_SEARCHED_FILES = 1000;

/** Where the change uses a name. */
export type UseFinder = (name: string) => Place[];

const WORD = /[\p{L}\p{N}_]/u;

/** A name is a file, a folder or a glob, from the repository's root. */
export function pathUses(files: ChangedFile[]): UseFinder {
  return (name) => {
    const pattern = name.replace(/^\.?\/|\/$/g, "");
    const matches = globMatcher(pattern ? [pattern, `${pattern}/**`] : []);
    return files.filter(({ path }) => matches(path)).map(({ path }) => ({ path }));
  };
}

/** `get` is not used by `getAll`, nor `v1` by `v1.2`. */
function mentions(text: string, name: string): boolean {
  const joins = (own: string | undefined, beside: string | undefined): boolean =>
    WORD.test(own ?? "") && WORD.test(beside ?? "");
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const end = at + name.length;
    const longerVersion = /^\d\.\d$/.test(text.slice(end - 1, end + 2));
    if (!joins(name[0], text[at - 1]) && !joins(name.at(-1), text[end]) && !longerVersion) return true;
  }
  return false;
}

export async function addedLineUses(
  context: PullContext,
  files: ChangedFile[],
): Promise<{ find: UseFinder; unread: string[]; addsNothing: boolean }> {
  if (files.length > MAX_SEARCHED_FILES) {
    throw new EvidenceError(
      "unreadable",
      `The change has ${files.length} files to search, and the limit is ${MAX_SEARCHED_FILES}.`,
    );
  }
  const { evidence, base, head } = context;
  const unread: string[] = [];
  const versions = await Promise.all(
    files.map(({ path, previousPath = path, status }) =>
      Promise.all([
        path,
        status === "added" ? null : evidence.file(base.commit, previousPath),
        evidence.file(head.commit, path),
      ]),
    ),
  );
  const lines = versions.flatMap(([path, before, after]) => {
    if (after?.text === null) unread.push(path);
    return addedLines(normalizeText(before?.text ?? ""), normalizeText(after?.text ?? "")).map((each) => ({
      ...each,
      path,
    }));
  });
  const everything = lines.map(({ text }) => text).join("\n");
  const find: UseFinder = (name) =>
    everything.includes(name)
      ? lines.filter(({ text }) => mentions(text, name)).map(({ path, line }) => ({ path, line }))
      : [];
  return { find, unread, addsNothing: lines.length + unread.length === 0 };
}
