import * as z from "zod";
import {
  code,
  columnOf,
  conclude,
  defineCheck,
  EvidenceError,
  type Finding,
  fitsWildcard,
  groupBy,
  listed,
  notApplicable,
  oneOrMany,
  readDocument,
} from "../../../engine/pack-api.ts";
import { bitsOf } from "../number-formats.ts";
import type { Entry } from "../submission/model.ts";
import { editedPoints, submissionOf } from "../submission/submission.ts";
import { hardwareOf } from "../sweep/published.ts";

const optionsSchema = z.strictObject({
  page: z
    .url()
    .describe("A Markdown page with tables of models by engine; `lookups.sites` must list its host"),
  hardware: oneOrMany(z.string().min(1)).describe("The vendor's hardware; * is a wildcard"),
  engines: oneOrMany(z.string().min(1)).describe("The engines to look for, as the columns name them"),
});

const EMPTY_CELL = /^(?:[-–—❌✗✖]*|n\/?a|no)$/iu;

/** The words of a model's name, without its owner and its number format. */
function nameWords(model: string): string[] {
  return model
    .toLowerCase()
    .replace(/^[\w-]+\/(?=[a-z])/, "")
    .split(/[^a-z0-9.]+/)
    .filter((word) => word !== "" && word !== "quark" && bitsOf(word) === null);
}

/** The models that have a filled cell in one of the engine's columns. */
function listedModels(text: string, page: string, engine: string): string[] {
  const tables = readDocument({ path: page, text }, (blocks) =>
    blocks.filter((block) => block.kind === "table"),
  );
  const columns = tables.flatMap((table) => {
    const model = columnOf(table, "Model");
    const own = table.header.flatMap((title, index) =>
      title.toLowerCase().includes(engine.toLowerCase()) ? [index] : [],
    );
    return model < 0 ? [] : own.map((column) => ({ table, model, column }));
  });
  if (columns.length === 0)
    throw new EvidenceError(
      "unreadable",
      `${code(page)} has no table of models with a column for ${code(engine)}. A maintainer must check that page in the policy.`,
    );
  return columns.flatMap(({ table, model, column }) =>
    table.rows
      .filter(({ cells }) => !EMPTY_CELL.test(cells[column] ?? ""))
      .map(({ cells }) => cells[model] ?? ""),
  );
}

function judgePair(entries: [Entry, ...Entry[]], rows: string[], url: string): Finding[] {
  const [{ model, engine, path, line }] = entries;
  const words = nameWords(model);
  const starts = words.map((_, index) => words.slice(0, index + 1).join(""));
  const joined = (row: string): string => nameWords(row).join("");
  if (rows.some((row) => joined(row) === starts.at(-1))) return [];
  const hardware = listed([...new Set(entries.map(({ runner }) => hardwareOf(runner).toUpperCase()))]);
  const pair = `${code(model)} with ${code(engine)} (${hardware})`;
  const family = rows.find((row) => starts.includes(joined(row)));
  return [
    family
      ? {
          level: "judgement",
          message: `The overview lists ${code(family)}, which may not cover ${pair}.`,
          fix: "Follow that row's link, and confirm that it covers this model.",
          path,
          line,
          url,
        }
      : {
          level: "warn",
          message: `The overview does not list ${pair}.`,
          fix: "Ask the vendor to add it, once its recipe is published.",
          path,
          line,
          url,
        },
  ];
}

export const overview = defineCheck({
  meta: { id: "overview", title: "Vendor overview" },
  options: optionsSchema,
  async run(context, { page, hardware, engines }) {
    const entries = editedPoints(await submissionOf(context))
      .map(({ entry }) => entry)
      .filter(
        ({ engine, runner }) =>
          engines.includes(engine) && hardware.some((each) => fitsWildcard(each, hardwareOf(runner))),
      );
    if (entries.length === 0)
      return notApplicable(
        `The change edits no ${listed(engines, { joiner: "or" })} config on this vendor's hardware.`,
      );
    const text = await context.evidence.publishedPage(page);
    const pairs = groupBy(entries, ({ model, engine }) => `${nameWords(model).join("")} ${engine}`);
    const findings = pairs.flatMap((pair) => judgePair(pair, listedModels(text, page, pair[0].engine), page));
    const names = pairs.map(([{ model, engine }]) => `${code(model)} with ${code(engine)}`);
    return { ...conclude(findings, `The overview lists ${listed(names)}.`), url: page };
  },
});
