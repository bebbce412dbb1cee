import * as z from "zod";

/** Ids may exceed 2^53, so they are kept as text. */
export const id = z.union([z.number(), z.bigint(), z.string()]).transform(String);

/** In the form of `toISOString`, so that times compare as text. */
export const time = z.iso.datetime({ offset: true }).transform((text) => new Date(text).toISOString());

export const oid = z.object({ oid: z.string() }).transform((object) => object.oid);

export const pullState = z
  .enum(["OPEN", "CLOSED", "MERGED"])
  .transform((state) => (({ OPEN: "open", CLOSED: "closed", MERGED: "merged" }) as const)[state]);

/** Enterprise Server may not know stacks. The client then leaves this out of every query. */
export const STACK_FIELD = "stack { baseRefName }";
export const stack = z.object({ baseRefName: z.string() }).nullish();
