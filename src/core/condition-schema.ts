import * as z from "zod";
import { roleSchema } from "./evidence/facts.ts";
import { oneOrMany, pattern } from "./fields.ts";

const someOf = <Value>(value: z.ZodType<Value>): z.ZodType<Value[]> =>
  oneOrMany(value).refine((values) => values.length > 0, "expected at least one");

/** Facts about the pull request. All that are given must hold. */
export const conditionSchema = z
  .strictObject({
    label: someOf(z.string().min(1)).optional().describe("It has one of these labels; * is a wildcard"),
    role: roleSchema.optional().describe("The least role of whoever added that label"),
    title: someOf(pattern).optional().describe("Its title matches one of these"),
    draft: z.boolean().optional().describe("Whether it is a draft"),
    author: someOf(z.string().min(1)).optional().describe("One of these logins opened it"),
  })
  .refine(
    ({ label, title, draft, author }) => label || title || author || draft !== undefined,
    "expected `label`, `title`, `draft` or `author`",
  )
  .refine(({ label, role }) => label || !role, "expected a `label` beside `role`");
export type Condition = z.infer<typeof conditionSchema>;

/** A condition that switches a rule off. */
export const exemptionSchema = conditionSchema.refine(
  ({ label, role }) => !label || role,
  "expected a `role`, such as `write`, to say whose label counts",
);
