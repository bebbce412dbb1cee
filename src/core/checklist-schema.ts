import * as z from "zod";
import { globs, oneOrMany, places } from "./fields.ts";

const itemSchema = z.strictObject({
  match: oneOrMany(z.string().min(1)).describe("Words that pick this item out of the template"),
  topics: oneOrMany(z.string().min(1)).default([]).describe("Phrases by which a note may refer to it"),
  optional: z.boolean().default(false).describe("The box may stay empty"),
  paths: globs.optional().describe("Required only when one of these paths changes"),
});

const groupSchema = z.strictObject({
  members: oneOrMany(z.string().regex(/^@[\w.-]+(\/[\w.-]+)?$/, "expected @login or @org/team")),
  count: z.int().min(1).default(1).describe("How many of them must sign"),
});

export const checklistSchema = z.strictObject({
  template: places.describe("The Markdown file that holds the template"),
  heading: z.string().optional().describe("The heading that the template stands under"),
  opener: z.string().min(1).optional().describe("The phrase that marks a post as a sign-off"),
  paths: globs.optional().describe("Needed only when one of these paths changes"),
  items: z.record(z.string(), itemSchema).default({}),
  unticked: z.enum(["explain", "fail"]).default("explain").describe("Whether a reason excuses an empty box"),
  signers: z.record(z.string(), groupSchema).default({}).describe("Groups that must each sign"),
  "author-may-sign": z.boolean().default(false),
  "approving-review": z.boolean().default(false).describe("The sign-off must be an approving review"),
  "in-description": z.boolean().default(false).describe("It lives in the pull request's description"),
});
export type ItemPolicy = z.infer<typeof itemSchema>;
export type ChecklistPolicy = z.infer<typeof checklistSchema>;
