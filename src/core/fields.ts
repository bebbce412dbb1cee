import * as z from "zod";
import { messageOf } from "../text/describe-error.ts";
import { BoundedRegExp } from "../text/regex/index.ts";

const MAX_PATTERN_LENGTH = 1000;
const MAX_PATTERNS = 500;

/** One value or a list of them, read as a list. */
export function oneOrMany<T>(value: z.ZodType<T>): z.ZodType<T[]> {
  return z.union([z.array(value).max(MAX_PATTERNS), value.transform((one) => [one])]);
}

/** No path starts or ends with a slash, so `/docs/` as it stands would match nothing, and switch its rule off. */
function withoutOuterSlashes(glob: string): string {
  return glob.replace(/\/$/, "/**").replace(/^(!?)\//, "$1");
}

/** Globs from the repository's root. One that starts with `!` excludes, and `docs/` is all that is in that folder. */
export const globs = oneOrMany(z.string().min(1).max(MAX_PATTERN_LENGTH).overwrite(withoutOuterSlashes));

/** The places where a file may be, tried in order. */
export const places = oneOrMany(z.string().min(1));

/** A date in the policy, such as `2026-08-03`. */
export const day = z.iso.date({ error: "expected a date such as 2026-08-03" });

/** A regular expression, which ignores letter case. No text can keep it busy for long. */
export const pattern = z
  .string()
  .min(1)
  .max(MAX_PATTERN_LENGTH)
  .transform((source, context) => {
    try {
      return new BoundedRegExp(source, "i");
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
      return z.NEVER;
    }
  });

/** A workflow as a policy names it, with or without its folder; read as the file's name. */
export const workflowFile = z
  .string()
  .regex(/^(?:\.github\/workflows\/)?[^/]+\.ya?ml$/, "expected a workflow file such as test.yml")
  .transform((path) => path.slice(path.lastIndexOf("/") + 1));
