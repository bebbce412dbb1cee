import type * as z from "zod";
import type { CheckContext } from "./context.ts";
import type { Outcome } from "./outcome.ts";

export interface CheckMeta {
  /** What a policy names in `uses`; it ties the check to its tests and its section in docs. */
  id: string;
  title: string;
  /** It has nothing to say until someone has signed. */
  needsSignoff?: boolean;
}

export interface Check<Options = unknown> {
  meta: CheckMeta;
  /** The policy's `with`. */
  options: z.ZodType<Options>;
  run(context: CheckContext, options: Options): Promise<Outcome>;
}

export function defineCheck<Options>(check: Check<Options>): Check<Options> {
  return check;
}
