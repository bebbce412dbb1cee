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

/** Without context and line numbers, which a rebase changes. */
export function changedLines(diff: string): string[] {
  return diff
    .split("\n")
    .filter((line) => /^[+-](?![+-]{2})\s*\S/.test(line))
    .map((line) => line.replace(/\s+/g, " ").trim());
}
