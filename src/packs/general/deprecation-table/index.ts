import * as z from "zod";
import {
  addDays,
  code,
  codeList,
  conclude,
  counted,
  defineCheck,
  type Finding,
  globMatcher,
  globs,
  hasBegun,
  notApplicable,
  type Place,
  places,
  readDocument,
  readRulesFile,
  type SourceFile,
  startOfEarliest,
} from "../../../engine/pack-api.ts";
import { filesWithin } from "../file-changes.ts";
import { columnsSchema, type Deprecation, readDeprecations } from "./rows.ts";
import { addedLineUses, pathUses } from "./uses.ts";

const MAX_RELATED_USES = 5;

const options = z.strictObject({
  file: places.describe("The Markdown file that holds the table, on the target branch"),
  columns: columnsSchema.describe("The titles of the table's columns"),
  match: z.enum(["paths", "added-lines"]).default("added-lines").describe("What the names are looked for in"),
  in: globs.default(["**"]).describe("The changed files to look at"),
});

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
