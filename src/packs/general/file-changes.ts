// What the checks on changed files share: the lines that a file gains, and which files must change with which.
import * as z from "zod";
import {
  addedLines,
  type ChangedFile,
  type CheckContext,
  code,
  codeList,
  EvidenceError,
  type Finding,
  globMatcher,
  groupBy,
  type NumberedLine,
  normalizeText,
  oneOrMany,
  type PathMatcher,
  withoutComments,
} from "../../engine/pack-api.ts";

export const NUMBER = "{number}";
/** Files are read so many at a time, which bounds the memory and lets a search stop early. */
const FILES_AT_ONCE = 25;
const MAX_FOLDER_LENGTH = 1000;

/** Any other file that is not text may hide a line, so it is reported. */
export const IMAGE_OR_ARCHIVE =
  /\.(?:png|jpe?g|gif|webp|avif|ico|pdf|woff2?|[ot]tf|mp[34]|webm|zip|gz|tgz|xz|zst|jar|whl)$/i;

/** Not `globs`, since here `packages/app/` is that folder and not what is in it. */
export const perFolderSchema = oneOrMany(
  z
    .string()
    .min(1)
    .max(MAX_FOLDER_LENGTH)
    .overwrite((glob) => glob.replace(/^(!?)\/|\/+$/g, "$1")),
)
  .default([])
  .describe("Folders, such as packages/*, in each of which a change needs an update of its own");

export interface Addition {
  path: string;
  /** Null where the file is not text, or is too large. */
  lines: NumberedLine[] | null;
}

/** The added and edited files within some paths. A file that moves in from outside counts as added. */
export function filesWithin({ files }: CheckContext, isWithin: PathMatcher): ChangedFile[] {
  return files
    .filter(({ path, status }) => status !== "removed" && isWithin(path))
    .map((file) => (isWithin(file.previousPath ?? file.path) ? file : { ...file, status: "added" }));
}

/** `prepare` takes out of both versions what should not count. It must keep the line breaks. */
export async function* additionsTo(
  { evidence, base, head }: CheckContext,
  files: readonly ChangedFile[],
  prepare = (text: string): string => text,
): AsyncGenerator<Addition> {
  async function read({ path, previousPath = path, status }: ChangedFile): Promise<Addition> {
    const [before, after] = await Promise.all([
      status === "added" ? null : evidence.file(base.commit, previousPath),
      evidence.file(head.commit, path),
    ]);
    if (before?.text === null || after?.text === null) return { path, lines: null };
    const [old = "", now = ""] = [before, after].map((blob) => prepare(normalizeText(blob?.text ?? "")));
    return { path, lines: addedLines(old, now) };
  }
  const written = files.filter(({ status }) => status !== "removed");
  for (let start = 0; start < written.length; start += FILES_AT_ONCE)
    yield* await Promise.all(written.slice(start, start + FILES_AT_ONCE).map(read));
}

function withoutCommentsAndSpaces(text: string): string {
  // In source code, `<!--` may stand in a string and never close.
  return (text.lastIndexOf("-->") > text.lastIndexOf("<!--") ? withoutComments(text) : text).replace(
    /[^\S\n]+/g,
    "",
  );
}

/** The first file that gains text, or else the first that cannot be read as text. */
export async function findNewText(
  context: CheckContext,
  files: readonly ChangedFile[],
): Promise<{ path: string; isText: boolean } | null> {
  let unread: string | undefined;
  for await (const { path, lines } of additionsTo(context, files, withoutCommentsAndSpaces)) {
    if (lines?.some(({ text }) => /[\p{L}\p{N}]/u.test(text))) return { path, isText: true };
    if (!lines) unread ??= path;
  }
  return unread ? { path: unread, isText: false } : null;
}

export function notText(path: string): Finding {
  const message = `${code(path)} changes, but it cannot be read as text.`;
  return { level: "judgement", message, path, fix: "Look whether that is the update." };
}

export function noNewText(path: string): Finding {
  const message = `${code(path)} changes, but gains no text: lines only go, move or change their spacing.`;
  return { level: "fail", message, path, fix: "Write the update in it." };
}

/** Fills in the pull request's number. */
export function withNumber({ pull }: CheckContext, patterns: readonly string[]): string[] {
  if (pull.number === null && patterns.some((glob) => glob.includes(NUMBER)))
    throw new EvidenceError("awaited", "A clone does not hold the pull request's number (--pr).");
  return patterns.map((glob) => glob.replaceAll(NUMBER, String(pull.number)));
}

export function namesOf(patterns: readonly string[], joiner = "or"): string {
  return codeList(
    patterns.filter((glob) => !glob.startsWith("!")),
    { joiner },
  );
}

/** A part of the change that needs an update of its own. */
export interface Part {
  /** Empty for what lies in none of the folders. */
  folder: string;
  /** A changed path in it. */
  trigger: string;
  /** The added and edited files that can be its update. */
  files: ChangedFile[];
}

/** Splits paths by the innermost folder that matches. An update for a path outside those may be anywhere. */
export function splitByFolder({ files }: CheckContext, triggers: string[], folders: string[]): Part[] {
  const isFolder = globMatcher(folders);
  function folderOf(path: string): string {
    const names = path.split("/");
    const above = names.map((_, depth) => names.slice(0, depth).join("/"));
    return above.findLast((folder) => folder && isFolder(folder)) ?? "";
  }
  const written = files.filter(({ status }) => status !== "removed");
  const groups = groupBy(written, ({ path }) => folderOf(path));
  const byFolder = new Map(groups.map((group) => [folderOf(group[0].path), group]));
  return groupBy(triggers, folderOf).map(([trigger]) => {
    const folder = folderOf(trigger);
    return { folder, trigger, files: folder ? (byFolder.get(folder) ?? []) : written };
  });
}
