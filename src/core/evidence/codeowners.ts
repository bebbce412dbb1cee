import { LRUCache } from "lru-cache";
import { EvidenceError } from "../../text/evidence-error.ts";
import type { SourceFile } from "../../text/source-file.ts";
import type { Snapshot } from "./snapshot.ts";

/** Stands for any number of characters in a name, or of folders in a path. */
const ANY = Symbol("any");
const ONE_CHARACTER = Symbol("one character");

type NamePattern = string | (string | typeof ONE_CHARACTER | typeof ANY)[];
type PathPattern = (NamePattern | typeof ANY)[];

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
function compilePattern(source: string): PathPattern {
  const names = source.split("/").filter(Boolean);
  const isAnchored = source.startsWith("/") || names.length > 1;
  const parts: PathPattern = names.map((name) => (name === "**" ? ANY : compileName(name)));
  if (!isAnchored) parts.unshift(ANY);
  if (source.endsWith("/") || names.at(-1) === "**") return [...parts, [ANY], ANY];
  return names.at(-1) === "*" ? parts : [...parts, ANY];
}

function matchesPath(pattern: PathPattern, names: readonly string[]): boolean {
  return matchesSequence(pattern, names, matchesName);
}

export const CODEOWNERS_PLACES = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
/** GitHub loads no larger file. */
export const MAX_CODEOWNERS_BYTES = 3 * 2 ** 20;

const OWNER = /^(?:@[\w-]+(?:\/[\w.-]+)?|[\w.%+-]+@[\w-]+(?:\.[\w-]+)+)$/;
const UNSUPPORTED_PATTERN = /^!|^\\#|^\/+$|\*{3}/;
const CATCH_ALL = /^(?:\*|\/?\*\*(?:\/\*)?)$/;

export interface OwnerRule {
  /** `@login`, `@org/team` or an e-mail address. None where the line clears ownership. */
  owners: string[];
  line: number;
  isCatchAll: boolean;
}

export interface Codeowners {
  path: string;
  /** Everyone whom a valid line names. */
  owners: string[];
  /** The lines that GitHub skips as invalid. */
  skippedLines: number[];
  /** The last line that matches. */
  ruleFor(path: string): OwnerRule | null;
  /** The skipped lines that would have decided who owns a path. */
  skippedLinesFor(path: string): number[];
}

function fieldsOf(line: string): string[] {
  const fields: string[] = line.match(/(?:\\.|\S)+/g) ?? [];
  const comment = fields.findIndex((field) => field.startsWith("#"));
  return comment < 0 ? fields : fields.slice(0, comment);
}

export function parseCodeowners({ path, text }: Pick<SourceFile, "path" | "text">): Codeowners {
  const rules: { pattern: PathPattern; rule: OwnerRule }[] = [];
  const skipped: { pattern: PathPattern; line: number }[] = [];
  for (const [index, content] of text.split("\n").entries()) {
    const [source, ...owners] = fieldsOf(content);
    if (source === undefined) continue;
    const line = index + 1;
    if (UNSUPPORTED_PATTERN.test(source) || !owners.every((owner) => OWNER.test(owner))) {
      skipped.push({ pattern: compilePattern(source.replace(/^!/, "").replace(/\*{3,}/g, "**")), line });
    } else {
      rules.push({
        pattern: compilePattern(source),
        rule: { owners, line, isCatchAll: CATCH_ALL.test(source) },
      });
    }
  }
  function ruleFor(changed: string): OwnerRule | null {
    const names = changed.split("/");
    return rules.findLast(({ pattern }) => matchesPath(pattern, names))?.rule ?? null;
  }
  return {
    path,
    owners: [...new Set(rules.flatMap(({ rule }) => rule.owners))],
    skippedLines: skipped.map(({ line }) => line),
    ruleFor,
    skippedLinesFor: (changed) =>
      skipped
        .filter(
          ({ pattern, line }) =>
            matchesPath(pattern, changed.split("/")) && line > (ruleFor(changed)?.line ?? 0),
        )
        .map(({ line }) => line),
  };
}

const parsed = new LRUCache<string, Codeowners>({ maxSize: 2 * MAX_CODEOWNERS_BYTES });

/** The CODEOWNERS file that GitHub would use at a commit, or null if there is none. */
export async function readCodeowners(snapshot: Snapshot): Promise<Codeowners | null> {
  const file = await snapshot.readFirst(CODEOWNERS_PLACES);
  if (!file) return null;
  const key = `${file.blob}:${file.path}`;
  const known = parsed.get(key);
  if (known) return known;
  const size = new TextEncoder().encode(file.text).length;
  if (size > MAX_CODEOWNERS_BYTES) {
    const message = `\`${file.path}\` is over ${MAX_CODEOWNERS_BYTES / 2 ** 20} MB, so GitHub does not load it.`;
    throw new EvidenceError("unreadable", message, { path: file.path, commit: file.commit });
  }
  const codeowners = parseCodeowners(file);
  parsed.set(key, codeowners, { size: size + 1 });
  return codeowners;
}
