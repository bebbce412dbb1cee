import picomatch from "picomatch/posix";

export type PathMatcher = (path: string) => boolean;

/** Matches what any pattern matches, less what a pattern that starts with `!` matches. */
export function globMatcher(patterns: readonly string[]): PathMatcher {
  const included = patterns.filter((pattern) => !pattern.startsWith("!"));
  const ignore = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1));
  if (patterns.length === 0) return () => false;
  // Without the `s` flag, `**` stops at a line break in a path.
  const matches = picomatch(included.length > 0 ? included : ["**"], { dot: true, ignore, flags: "s" });
  return (path) => matches(path);
}
