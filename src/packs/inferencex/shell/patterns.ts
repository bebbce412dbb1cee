import type { Status } from "./shell.ts";
import { UNKNOWN } from "./text.ts";

const STAR = Symbol("*");
type Token = typeof STAR | ((character: string) => boolean);
export type Glob = readonly Token[];

const MAX_REGEX_SUBJECT = 200;
const MAX_REGEX_REPEATS = 3;
const CLASSES: Record<string, string> = {
  alnum: "A-Za-z0-9",
  alpha: "A-Za-z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  space: "\\s",
  upper: "A-Z",
  xdigit: "0-9A-Fa-f",
};

function compileRegex(source: string): RegExp | undefined {
  try {
    return new RegExp(
      source.replace(/\[:(?<name>[a-z]+):\]/g, (whole, name: string) => CLASSES[name] ?? whole),
    );
  } catch {
    return undefined;
  }
}

/** Undefined for a pattern that is partly unknown or uses extended globs. */
export function compileGlob(pattern: string): Glob | undefined {
  if (pattern.includes(UNKNOWN) || /(?<!\\)[?*+@!]\(/.test(pattern)) return undefined;
  const tokens = pattern.match(/\\.|\[[!^]?(?:\[:[a-z]+:\]|[^\]]){1,40}\]|./gs) ?? [];
  return tokens.map((token) => {
    if (token === "*") return STAR;
    if (token === "?") return () => true;
    const set = token.length > 2 && compileRegex(token.replace(/^\[!/, "[^"));
    return set ? (character) => set.test(character) : (character) => character === token.at(-1);
  });
}

/**
 * The lengths of the starts of `subject` that match, shortest first, found without backtracking.
 * A hole matches only a star, unless `generous`, when it matches anything.
 */
export function matchingLengths(glob: Glob, subject: string, generous = false): number[] {
  const lengths: number[] = [];
  let states = new Array<boolean>(glob.length + 1).fill(false);
  let next = [...states];
  states[0] = true;
  for (let at = 0; states.includes(true); at++) {
    for (let index = 0; index < glob.length; index++)
      if (states[index] && glob[index] === STAR) states[index + 1] = true;
    if (states[glob.length]) lengths.push(at);
    const character = subject[at];
    if (character === undefined) break;
    next.fill(false);
    if (character === UNKNOWN && generous) next.fill(true, states.indexOf(true));
    for (let index = 0; index < glob.length; index++) {
      const token = glob[index];
      if (!token || !states[index]) continue;
      if (token === STAR) next[index] = true;
      else if (character !== UNKNOWN && token(character)) next[index + 1] = true;
    }
    [states, next] = [next, states];
  }
  return lengths;
}

export function matchesGlob(pattern: string, subject: string): Status {
  if (!/[*?[(\uE000]/.test(pattern) && !subject.includes(UNKNOWN))
    return pattern.replace(/\\(?<mark>.)/gs, "$<mark>") === subject;
  const glob = compileGlob(pattern);
  if (!glob) return undefined;
  if (matchingLengths(glob, subject).at(-1) === subject.length) return true;
  const mayMatch =
    subject.includes(UNKNOWN) && matchingLengths(glob, subject, true).at(-1) === subject.length;
  return mayMatch ? undefined : false;
}

/** A script's own regular expression is run only if it is too plain to backtrack for long. */
export function matchRegex(pattern: string, subject: string): RegExpExecArray | null | undefined {
  const repeats = pattern.match(/[*+{]/g)?.length ?? 0;
  const choices = pattern.match(/[?(]/g)?.length ?? 0;
  const risky =
    repeats > MAX_REGEX_REPEATS || choices > 2 * MAX_REGEX_REPEATS || /\)[*+{]|\\\d/.test(pattern);
  if (risky || subject.length > MAX_REGEX_SUBJECT || (pattern + subject).includes(UNKNOWN)) return undefined;
  return compileRegex(pattern)?.exec(subject);
}
