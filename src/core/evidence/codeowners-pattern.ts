/** Stands for any number of characters in a name, or of folders in a path. */
const ANY = Symbol("any");
const ONE_CHARACTER = Symbol("one character");

type NamePattern = string | (string | typeof ONE_CHARACTER | typeof ANY)[];
export type PathPattern = (NamePattern | typeof ANY)[];

/** Goes back only to the latest wildcard, so that no pattern takes exponential time as a regex can. */
function matchesSequence<Part>(
  pattern: readonly (Part | typeof ANY)[],
  values: readonly string[],
  fits: (part: Part, value: string) => boolean,
): boolean {
  let at = 0;
  let wildcard: { at: number; index: number } | null = null;
  for (let index = 0; index < values.length; ) {
    const part = pattern[at];
    if (part === ANY) wildcard = { at: ++at, index };
    else if (part !== undefined && fits(part, values[index] ?? "")) [at, index] = [at + 1, index + 1];
    else if (wildcard) [at, index] = [wildcard.at, ++wildcard.index];
    else return false;
  }
  return pattern.slice(at).every((part) => part === ANY);
}

function matchesName(pattern: NamePattern, name: string): boolean {
  if (typeof pattern === "string") return pattern === name;
  return matchesSequence(pattern, [...name], (part, letter) => part === ONE_CHARACTER || part === letter);
}

function compileName(source: string): NamePattern {
  if (!/[*?\\]/.test(source)) return source;
  return (source.match(/\\?./gu) ?? []).map((part) => {
    if (part === "*") return ANY;
    return part === "?" ? ONE_CHARACTER : part.replace(/^\\(?=.)/, "");
  });
}

/** A CODEOWNERS pattern is like one of gitignore, but brackets are literal and `docs/*` does not descend. */
export function compilePattern(source: string): PathPattern {
  const names = source.split("/").filter(Boolean);
  const isAnchored = source.startsWith("/") || names.length > 1;
  const parts: PathPattern = names.map((name) => (name === "**" ? ANY : compileName(name)));
  if (!isAnchored) parts.unshift(ANY);
  if (source.endsWith("/") || names.at(-1) === "**") return [...parts, [ANY], ANY];
  return names.at(-1) === "*" ? parts : [...parts, ANY];
}

export function matchesPath(pattern: PathPattern, names: readonly string[]): boolean {
  return matchesSequence(pattern, names, matchesName);
}
