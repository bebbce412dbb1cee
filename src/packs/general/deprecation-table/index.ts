import * as z from "zod";
import {
  addDays,
  addedLines,
  type ChangedFile,
  code,
  codeList,
  conclude,
  counted,
  defineCheck,
  EvidenceError,
  type Finding,
  globMatcher,
  globs,
  hasBegun,
  normalizeText,
  notApplicable,
  type Place,
  type PullContext,
  places,
  readDocument,
  readRulesFile,
  type SourceFile,
  startOfEarliest,
} from "../../../engine/pack-api.ts";
import { filesWithin } from "../file-changes.ts";
import { columnsSchema, type Deprecation, readDeprecations } from "./rows.ts";

const MAX_RELATED_USES = 5;
const MAX_SEARCHED_FILES = 1000;

const options = z.strictObject({
  file: places.describe("The Markdown file that holds the table, on the target branch"),
  columns: columnsSchema.describe("The titles of the table's columns"),
  match: z.enum(["paths", "added-lines"]).default("added-lines").describe("What the names are looked for in"),
  in: globs.default(["**"]).describe("The changed files to look at"),
});

/** Where the change uses a name. */
type UseFinder = (name: string) => Place[];

const WORD = /[\p{L}\p{N}_]/u;

/** A name is a file, a folder or a glob, from the repository's root. */
function pathUses(files: ChangedFile[]): UseFinder {
  return (name) => {
    const pattern = name.replace(/^\.?\/|\/$/g, "");
    const matches = globMatcher(pattern ? [pattern, `${pattern}/**`] : []);
    return files.filter(({ path }) => matches(path)).map(({ path }) => ({ path }));
  };
}

/** `get` is not used by `getAll`, nor `v1` by `v1.2`. */
function mentions(text: string, name: string): boolean {
  const joins = (own: string | undefined, beside: string | undefined): boolean =>
    WORD.test(own ?? "") && WORD.test(beside ?? "");
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const end = at + name.length;
    const longerVersion = /^\d\.\d$/.test(text.slice(end - 1, end + 2));
    if (!joins(name[0], text[at - 1]) && !joins(name.at(-1), text[end]) && !longerVersion) return true;
  }
  return false;
}

async function addedLineUses(
  context: PullContext,
  files: ChangedFile[],
): Promise<{ find: UseFinder; unread: string[]; addsNothing: boolean }> {
  if (files.length > MAX_SEARCHED_FILES) {
    throw new EvidenceError(
      "unreadable",
      `The change has ${files.length} files to search, and the limit is ${MAX_SEARCHED_FILES}.`,
    );
  }
  const { evidence, base, head } = context;
  const unread: string[] = [];
  const versions = await Promise.all(
    files.map(({ path, previousPath = path, status }) =>
      Promise.all([
        path,
        status === "added" ? null : evidence.file(base.commit, previousPath),
        evidence.file(head.commit, path),
      ]),
    ),
  );
  const lines = versions.flatMap(([path, before, after]) => {
    if (after?.text === null) unread.push(path);
    return addedLines(normalizeText(before?.text ?? ""), normalizeText(after?.text ?? "")).map((each) => ({
      ...each,
      path,
    }));
  });
  const everything = lines.map(({ text }) => text).join("\n");
  const find: UseFinder = (name) =>
    everything.includes(name)
      ? lines.filter(({ text }) => mentions(text, name)).map(({ path, line }) => ({ path, line }))
      : [];
  return { find, unread, addsNothing: lines.length + unread.length === 0 };
}

interface Hit {
  name: string;
  row: Deprecation;
  uses: Place[];
}

function report({ name, row, uses }: Hit, table: SourceFile, now: string, verb: string): Finding {
  const due = hasBegun(row.from, now);
  const lastDay = row.from && addDays(row.from, -1);
  const state = due
    ? `is deprecated${row.from ? ` since ${row.from}` : ""}`
    : `is allowed only until ${lastDay}`;
  const others = uses.length > 1 ? `, here and in ${counted(uses.length - 1, "other place")}` : "";
  return {
    level: due ? "fail" : "warn",
    message: `${code(name)} ${state}, and this pull request ${verb} it${others}.`,
    ...uses[0],
    fix: row.replacement
      ? `Use ${code(row.replacement.replaceAll("`", ""))} instead.`
      : "Leave it out of this pull request.",
    related: [
      { path: table.path, line: row.line, commit: table.commit },
      ...uses.slice(1, 1 + MAX_RELATED_USES),
    ],
  };
}

function unsearched(paths: string[]): Finding[] {
  if (paths.length === 0) return [];
  const message = `${codeList(paths)} could not be searched: not text, or too large.`;
  return [
    { level: "judgement", message, path: paths[0], fix: "Look by hand, or leave such files out with `in`." },
  ];
}

export const deprecationTable = defineCheck({
  meta: { id: "deprecation-table", title: "Deprecations" },
  options,
  async run(context, { file, columns, match, in: scope }) {
    const files = filesWithin(context, globMatcher(scope)).filter(({ path }) => !file.includes(path));
    if (files.length === 0)
      return notApplicable("The change adds to none of the files that the table covers.");
    const [table, { find, unread, addsNothing }] = await Promise.all([
      readRulesFile(context, file, "deprecation table"),
      match === "paths"
        ? { find: pathUses(files), unread: [], addsNothing: false }
        : addedLineUses(context, files),
    ]);
    const rows = readDocument(table, (blocks) => readDeprecations(blocks, columns));
    if (addsNothing) return notApplicable("The change adds no line to the files that the table covers.");
    const hits = rows
      .flatMap((row) => row.names.map((name) => ({ name, row, uses: find(name) })))
      .filter(({ uses }) => uses.length > 0);
    const findings = hits.map((hit) =>
      report(hit, table, context.now, match === "paths" ? "changes" : "uses"),
    );
    const ahead = hits.flatMap(({ row }) => (row.from && !hasBegun(row.from, context.now) ? [row.from] : []));
    return {
      ...conclude(
        [...findings, ...unsearched(unread)],
        `The change uses nothing that ${code(table.path)} deprecates.`,
      ),
      recheckAt: startOfEarliest(ahead),
    };
  },
});
