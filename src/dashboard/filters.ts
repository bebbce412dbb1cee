import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { VERDICTS } from "../engine/evaluation.ts";
import { code, listed } from "../text/phrases.ts";

export const KINDS = ["verdict", "signoff", "override", "merge", "unapproved-merge"] as const;
export type Kind = (typeof KINDS)[number];

/** What a sign-off may have, on any item or on the one that `item` names. */
export const TRAITS = ["tick", "false-tick", "excuse", "empty-box", "override"] as const;
export type Trait = (typeof TRAITS)[number];

export const SPANS = ["7", "30", "90", "365"] as const;

/** Sites add these to the links that people follow. */
const TRACKING = /^(?:utm_\w+|\w+clid)$/;

function oneOf<const Values extends readonly string[]>(values: Values): z.ZodType<Values[number], string> {
  return z.enum(values, { error: `Use ${listed(values, { joiner: "or", most: values.length })}.` });
}

const name = z.string().max(200, "It is too long.").optional();
const signer = name.transform((login) => login?.replace(/^@/, "")).optional();
const day = z.iso.date({ error: "Use a date such as 2026-08-03." }).optional();
const number = (what: string): z.ZodOptional<z.ZodType<number, string>> =>
  z
    .string()
    .regex(/^\d{1,15}$/, `Use ${what}.`)
    .transform(Number)
    .optional();
const item = number("the number in the address of an item's page");

const listFilterSchema = z.object({
  repository: name,
  kind: oneOf(KINDS).optional(),
  verdict: z.string().toUpperCase().pipe(oneOf(VERDICTS)).optional(),
  signer,
  /** An id or a title. */
  check: name,
  from: day,
  to: day,
  repeats: oneOf(["hide"]).optional(),
  item,
  with: oneOf(TRAITS).optional(),
  /** Where the page before ended: a time and a row's id. */
  before: z
    .string()
    .regex(/^[\dT:.Z-]{24}_\d{1,15}$/, "Use the value in the link to the next page.")
    .optional(),
});
export type ListFilter = z.infer<typeof listFilterSchema>;

export const overviewFilterSchema = z.object({ repository: name, days: oneOf(SPANS).default("30") });
export type OverviewFilter = z.infer<typeof overviewFilterSchema>;

export const figuresFilterSchema = overviewFilterSchema.extend({ signer, item });
export type FiguresFilter = z.infer<typeof figuresFilterSchema>;

export const pullFilterSchema = z.object({ record: number("the number of a record") });

export interface Query<Filter> {
  /** Without the fields that are wrong. */
  filter: Filter;
  /** A sentence for each of those. */
  problems: string[];
  /** The names of parameters that are no filter here. */
  unknown: string[];
}

/** A form sends its empty fields too; they filter nothing. */
export function parseQuery<Schema extends z.ZodObject>(
  schema: Schema,
  query: Record<string, string>,
): Query<z.infer<Schema>> {
  const given = new Map(Object.entries(query).map(([field, value]) => [field, value.trim()]));
  for (const [field, value] of given) if (!value) given.delete(field);
  const problems: string[] = [];
  for (const { path, message } of schema.safeParse(Object.fromEntries(given)).error?.issues ?? []) {
    const field = String(path[0]);
    problems.push(`The filter ${code(field)} cannot be ${code(given.get(field) ?? "", 40)}. ${message}`);
    given.delete(field);
  }
  const unknown = [...given.keys()].filter(
    (field) => !Object.hasOwn(schema.shape, field) && !TRACKING.test(field),
  );
  return { filter: schema.parse(Object.fromEntries(given)), problems, unknown };
}

export function parseListQuery(query: Record<string, string>): Query<ListFilter> {
  const parsed = parseQuery(listFilterSchema, query);
  const { filter, problems } = parsed;
  if (filter.from && filter.to && filter.from > filter.to)
    problems.push(`The dates are reversed: \`from\` (${filter.from}) is after \`to\` (${filter.to}).`);
  if (filter.item || filter.with) {
    filter.kind ??= "signoff";
    if (filter.kind !== "signoff") problems.push("The filters `item` and `with` need `kind=signoff`.");
  }
  return parsed;
}

export function unknownFilters(names: readonly string[]): string {
  return `There is no filter ${listed(
    names.map((each) => code(each, 40)),
    { joiner: "or" },
  )}.`;
}

export function refuseProblems(problems: readonly string[]): void {
  if (problems.length > 0) throw new HTTPException(400, { message: problems.join(" ") });
}
