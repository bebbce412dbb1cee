import { HTTPException } from "hono/http-exception";
import * as z from "zod";
import { VERDICTS } from "../engine/evaluation.ts";

export const KINDS = ["verdict", "unapproved-merge", "override"] as const;
export type Kind = (typeof KINDS)[number];

export const SPANS = ["7", "30", "90", "365"] as const;

const name = z.string().max(200).optional();
const day = z.iso.date({ error: "expected a date such as 2026-08-03" }).optional();

export const listFilterSchema = z.strictObject({
  repository: name,
  kind: z.enum(KINDS).optional(),
  verdict: z.string().toUpperCase().pipe(z.enum(VERDICTS)).optional(),
  signer: z
    .string()
    .max(200)
    .transform((login) => login.replace(/^@/, ""))
    .optional(),
  check: name,
  from: day,
  to: day,
  /** Where the page before ended: a time and a record's id. */
  before: z
    .string()
    .regex(/^[\dT:.Z-]{24}_\d{1,15}$/, "expected the value of a next-page link")
    .optional(),
});
export type ListFilter = z.infer<typeof listFilterSchema>;

export const overviewFilterSchema = z.object({ repository: name, days: z.enum(SPANS).default("30") });
export type OverviewFilter = z.infer<typeof overviewFilterSchema>;

export const pullFilterSchema = z.object({ record: z.coerce.number().int().min(1).optional() });

/** A form sends its empty fields too; they filter nothing. */
export function parseQuery<Filter>(schema: z.ZodType<Filter>, query: Record<string, string>): Filter {
  const given = Object.entries(query).flatMap(([field, value]) =>
    value.trim() ? [[field, value.trim()]] : [],
  );
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new HTTPException(400, {
    message: `The address has a filter that cannot be used. ${problems.join("; ")}.`,
  });
}
