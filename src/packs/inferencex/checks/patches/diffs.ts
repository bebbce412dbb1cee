import { fileNameOf } from "../../paths.ts";
import type { Stack, Target } from "./stack.ts";

const HEADER = /^(?:\+\+\+|---) (?:[ab]\/)?(?<path>[^\s]+)/gm;
const SOURCE_FOLDER = /^(?:python|src|lib|bindings)\//;

/** The files that a diff changes. */
export function diffPaths(diff: string): string[] {
  const paths = [...diff.matchAll(HEADER)].map((match) => match.groups?.path ?? "");
  return [...new Set(paths.filter((path) => path !== "/dev/null" && /[./]/.test(path)))];
}

/** Those of them that belong to the stack. The headers decide: a diff's own name may mention an engine either way. */
export function stackTargets(stack: Stack, paths: readonly string[]): Target[] {
  return paths
    .map((path) => stack.installedAt(path) ?? stack.target(path.replace(SOURCE_FOLDER, "")))
    .filter(({ part, path }) => part && path.includes("/"));
}

/** Each with its file's name, but without context and line numbers, which a rebase changes. */
export function changedLines(diff: string): string[] {
  let file = "";
  return diff.split("\n").flatMap((line) => {
    if (/^(?:\+\+\+|---) /.test(line)) file = fileNameOf(diffPaths(line)[0] ?? file);
    return /^[+-](?![+-]{2})\s*\S/.test(line) ? `${file} ${line.replace(/\s+/g, " ").trim()}` : [];
  });
}
