import { folderOf } from "../paths.ts";
import { concat, literal, slice, type Text, UNKNOWN } from "./text.ts";

/** Drops `.`, `..` and doubled slashes, as far as the known parts allow. */
function normalize(path: Text): Text {
  if (!/\/\/|(?:^|\/)\.\.?(?:\/|$)|.\/$/.test(path.text)) return path;
  const kept: Text[] = [];
  for (const { 0: part, index } of path.text.matchAll(/\/?[^/]+/g)) {
    const last = kept.at(-1)?.text;
    if (part === "/.." && last && last !== "/.." && !last.includes(UNKNOWN)) kept.pop();
    else if (part !== "/.") kept.push(slice(path, index, index + part.length));
  }
  return kept.length > 0 ? concat(kept) : slice(path, 0, 1);
}

/** A path that starts with something unknown, or with `~`, is taken to be absolute. */
export function resolvePath(directory: Text, path: Text): Text {
  const [start] = path.fragments;
  if (!start || ["/", "~", UNKNOWN].includes(path.text.charAt(0))) return normalize(path);
  return normalize(concat([directory, literal("/", start), path]));
}

/**
 * The repository paths that an absolute path may mean. Below an unknown folder or one that is not a root,
 * such as a container's mount point, the rest is tried beside the file that names it and from the top.
 */
export function repositoryPaths(path: Text, roots: readonly string[], namedIn: string): string[] {
  const root = roots.find((each) => path.text.startsWith(`${each}/`));
  const hole = path.text.lastIndexOf(UNKNOWN);
  if (hole < 0) return root === undefined ? [] : [path.text.slice(root.length + 1)];
  if (path.text[hole + 1] !== "/") return [];
  const origin = { path: namedIn, line: 1 };
  const rest = path.text.slice(hole + 1);
  const guesses = [`/${folderOf(namedIn)}${rest}`, rest].map(
    (guess) => normalize(literal(guess, origin)).text,
  );
  return [...new Set(guesses.filter((guess) => !guess.startsWith("/..")).map((guess) => guess.slice(1)))];
}
