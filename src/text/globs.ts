import { LRUCache } from "lru-cache";
import picomatch from "picomatch/posix";
import { BoundedRegExp } from "./regex/index.ts";

/** Tells whether a path, from the repository's root, is one of some set. */
export type PathMatcher = (path: string) => boolean;

const compiled = new LRUCache<string, PathMatcher>({ max: 2000 });

function compile(glob: string): PathMatcher {
  const known = compiled.get(glob);
  if (known) return known;
  // Without the `s` flag, `**` stops at a line break in a path.
  const regex = new BoundedRegExp(picomatch.makeRe(glob, { dot: true, flags: "s" }));
  const matches: PathMatcher = (path) => path !== "" && (path === glob || regex.test(path));
  compiled.set(glob, matches);
  return matches;
}

/** Matches what any pattern matches, less what a pattern that starts with `!` matches. */
export function globMatcher(patterns: readonly string[]): PathMatcher {
  if (patterns.length === 0) return () => false;
  const positive = patterns.filter((pattern) => !pattern.startsWith("!"));
  const included = (positive.length > 0 ? positive : ["**"]).map(compile);
  const excluded = patterns
    .filter((pattern) => pattern.startsWith("!"))
    .map((pattern) => compile(pattern.slice(1)));
  return (path) => included.some((matches) => matches(path)) && !excluded.some((matches) => matches(path));
}
