import {
  addedLines,
  code,
  type Finding,
  type NumberedLine,
  type PullContext,
} from "../../../../engine/pack-api.ts";
import type { Submission } from "../../submission/model.ts";

/** The same stretch of a file before and after the change. */
interface Passage {
  path: string;
  before: string[];
  after: string[];
  /** How many lines of the file come before `after`. */
  offset: number;
  /** The comment that opens it speaks of all its values. */
  headed: boolean;
}

interface Assignment extends NumberedLine {
  name: string;
  value: string;
}

const MAX_LINE_LENGTH = 1000;
const COMMENT = /^\s*#/;
const ASSIGNMENT =
  /^(?:- |export |local )?(?:--(?<flag>[\w-]+)[ =]|(?<key>[\w.-]+)(?:: |=))\s*["']?(?<value>[\w./#:@+-]+)["']? ?\\?$/;
/** A comment that tells history means to name the old value. */
const HISTORY =
  /\b(?:was|were|previous(?:ly)?|instead|default|from|since|before|until|than|vs|old|at least)\b|->|→|[<>]=/i;

function assignmentsIn(lines: NumberedLine[]): Assignment[] {
  return lines.flatMap((each) => {
    const statement = each.text.slice(0, MAX_LINE_LENGTH).split(" #")[0]?.trim() ?? "";
    const { flag, key = flag, value } = ASSIGNMENT.exec(statement)?.groups ?? {};
    return key && value ? [{ ...each, name: key, value }] : [];
  });
}

function commentsAbove(lines: string[], line: number): NumberedLine[] {
  const comments: NumberedLine[] = [];
  for (let index = line - 2; COMMENT.test(lines[index] ?? ""); index--)
    comments.unshift({ line: index + 1, text: lines[index] ?? "" });
  return comments;
}

function wordsOf(text: string): string[] {
  return text
    .toLowerCase()
    .split(/[^\w.+-]+/)
    .map((word) => word.replace(/^[.-]+|\.$/g, "").replaceAll("_", "-"));
}

/** An image is known by its tag, and a path by its last part. */
function shortForm(value: string): string {
  return value.split("@")[0]?.split(/[:/]/).at(-1) ?? value;
}

/** A value such as `8` or `true` is too common to count, unless it follows the setting's name. */
function states(comment: string, name: string, value: string): boolean {
  const words = wordsOf(comment.slice(0, MAX_LINE_LENGTH));
  const [wanted = "", label] = [wordsOf(shortForm(value))[0], wordsOf(name)[0]];
  const distinctive = /\d/.test(wanted) && wanted.length >= 4;
  return words.some((word, index) => word === wanted && (distinctive || words[index - 1] === label));
}

function staleIn({ path, before, after, offset, headed }: Passage): Finding[] {
  const [old, now] = [before.join("\n"), after.join("\n")];
  const gone = new Map(assignmentsIn(addedLines(now, old)).map(({ name, value }) => [name, value]));
  const header = headed ? commentsAbove(after, after.findIndex((text) => !COMMENT.test(text)) + 1) : [];
  return assignmentsIn(addedLines(old, now)).flatMap(({ name, value, line, text }): Finding[] => {
    const former = gone.get(name);
    if (former === undefined || shortForm(former) === shortForm(value)) return [];
    const beside = [...header, ...commentsAbove(after, line), { line, text: / #.*/.exec(text)?.[0] ?? "" }];
    if (beside.some((comment) => states(comment.text, name, value))) return [];
    const stale = beside.find(
      (comment) =>
        states(comment.text, name, former) && old.includes(comment.text) && !HISTORY.test(comment.text),
    );
    if (!stale) return [];
    const message = `A comment still says ${code(shortForm(former))}, but ${code(name)} is now ${code(value)}.`;
    return [
      {
        level: "warn",
        message,
        path,
        line: stale.line + offset,
        fix: "Update the comment.",
        related: [{ path, line: line + offset }],
      },
    ];
  });
}

/** An entry's lines, with the comment above it. */
function entryLines(lines: string[], line: number): { lines: string[]; offset: number } {
  const offset = line - 1 - commentsAbove(lines, line).length;
  let end = line;
  while (end < lines.length && !/^[^\s#]/.test(lines[end] ?? "")) end++;
  return { lines: lines.slice(offset, end), offset };
}

export async function staleComments(
  context: PullContext,
  { changedEntries, points, looseFiles }: Submission,
): Promise<Finding[]> {
  const entries = changedEntries.flatMap(({ before, after }) =>
    before && after?.path === before.path ? [{ before, after }] : [],
  );
  const reached = new Set(
    [
      ...points.flatMap(({ causes }) =>
        causes.filter(({ kind }) => kind === "script" || kind === "recipe" || kind === "helper"),
      ),
      ...looseFiles,
    ].map(({ path }) => path),
  );
  const launchFiles = context.files
    .filter(({ path, status }) => status === "modified" && reached.has(path))
    .map(({ path }) => path);
  const read = async (path: string): Promise<[string, string[][]]> => {
    const files = await Promise.all([context.base.read(path), context.head.read(path)]);
    return [path, files.map((file) => file?.text.split("\n") ?? [])];
  };
  const versions = new Map(
    await Promise.all([...new Set([...entries.map(({ after }) => after.path), ...launchFiles])].map(read)),
  );
  const inEntries = entries.map(({ before, after }): Passage => {
    const [old = [], now = []] = versions.get(after.path) ?? [];
    const { lines, offset } = entryLines(now, after.line);
    return {
      path: after.path,
      before: entryLines(old, before.line).lines,
      after: lines,
      offset,
      headed: true,
    };
  });
  const inFiles = launchFiles.map((path): Passage => {
    const [before = [], after = []] = versions.get(path) ?? [];
    return { path, before, after, offset: 0, headed: false };
  });
  return [...inEntries, ...inFiles].flatMap(staleIn);
}
