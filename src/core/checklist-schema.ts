import * as z from "zod";
import { code } from "../text/phrases.ts";
import { globs, oneOrMany, places } from "./fields.ts";

const phrases = oneOrMany(z.string().trim().min(1));
const under = phrases
  .optional()
  .describe("Words of the heading, summary, lead-in or bullet above it; several go from outer to inner");
const unticked = z.enum(["explain", "warn", "fail"]);

const itemSchema = z.strictObject({
  match: oneOrMany(z.string().min(1)).describe("Words that pick this item out of the template"),
  under,
  topics: oneOrMany(z.string().min(1)).default([]).describe("Phrases by which a note may refer to it"),
  optional: z.boolean().default(false).describe("The box may stay empty"),
  required: z.boolean().default(false).describe("In an author's checklist, the box must be ticked"),
  conditional: z.boolean().default(false).describe("It says `if needed`, so a false tick only warns"),
  unticked: unticked.optional().describe("What excuses its empty box; by default, as for the checklist"),
  paths: globs.optional().describe("Required only when one of these paths changes"),
});

const sectionSchema = z
  .strictObject({
    under,
    items: oneOrMany(z.string()).default([]).describe("Ids of its items, besides those below `under`"),
    tick: z
      .enum(["any", "all", "exactly-one", "at-least-one", "at-most-one"])
      .optional()
      .describe("How many of its boxes to tick; by default any for an author, and all for a reviewer"),
    paths: globs.optional().describe("Applies only when one of these paths changes"),
    "if-ticked": z.string().optional().describe("Applies only when the item with this id is ticked"),
    "ticked-by": z
      .enum(["anyone", "author", "reviewer"])
      .default("anyone")
      .describe("In an author's checklist, whose tick counts"),
  })
  .refine(({ under = [], items }) => under.length + items.length > 0, "expected `under` or `items`");

const groupSchema = z.strictObject({
  members: oneOrMany(z.string().regex(/^@[\w.-]+(\/[\w.-]+)?$/, "expected @login or @org/team")),
  count: z.int().min(1).default(1).describe("How many of them must sign"),
});

const checklistFields = z.strictObject({
  template: places.describe("The Markdown file that holds the template"),
  heading: z.string().optional().describe("The heading or summary that the template stands under"),
  "filled-by": z
    .enum(["reviewer", "author"])
    .default("reviewer")
    .describe("With author, the description holds the boxes, and an ordinary approval signs"),
  opener: z.string().min(1).optional().describe("The phrase that marks a post as a sign-off"),
  paths: globs.optional().describe("Needed only when one of these paths changes"),
  items: z.record(z.string(), itemSchema).default({}),
  sections: z
    .record(z.string(), sectionSchema)
    .default({})
    .describe("Choices, and other rules for several boxes"),
  placeholders: phrases.default([]).describe("Text in an item that must be replaced when it is ticked"),
  unticked: unticked
    .default("explain")
    .describe("What excuses an empty box: not applying (explain), any reason (warn), or nothing (fail)"),
  "not-applicable": phrases.default([]).describe("Further phrases that mean N/A"),
  signers: z.record(z.string(), groupSchema).default({}).describe("Groups that must each sign"),
  "author-may-sign": z.boolean().default(false),
  "approving-review": z.boolean().default(false).describe("The sign-off must be an approving review"),
  "in-description": z.boolean().default(false).describe("The sign-off itself lives in the description"),
});

export const checklistSchema = checklistFields.superRefine((checklist, context) => {
  const refuse = (path: string[], message: string): void =>
    context.addIssue({ code: "custom", path, message });
  const isAuthors = checklist["filled-by"] === "author";
  if (isAuthors && checklist["in-description"])
    refuse(["in-description"], "expected either this or `filled-by: author`");
  for (const [id, { required, optional }] of Object.entries(checklist.items))
    if (required && optional) refuse(["items", id, "required"], "expected either this or `optional`");
  for (const [id, section] of Object.entries(checklist.sections)) {
    if (!isAuthors && section["ticked-by"] !== "anyone")
      refuse(["sections", id, "ticked-by"], "expected only with `filled-by: author`");
    for (const field of ["items", "if-ticked"] as const)
      for (const item of [section[field] ?? []]
        .flat()
        .filter((name) => !Object.hasOwn(checklist.items, name)))
        refuse(
          ["sections", id, field],
          `expected the id of one of this checklist's items, not ${code(item)}`,
        );
  }
});

export type ItemPolicy = z.infer<typeof itemSchema>;
export type SectionPolicy = z.infer<typeof sectionSchema>;
export type ChecklistPolicy = z.infer<typeof checklistSchema>;

/** Whether the author fills it in, in the description, and others sign with an ordinary approval. */
export function isAuthorsChecklist(checklist: ChecklistPolicy): boolean {
  return checklist["filled-by"] === "author";
}
