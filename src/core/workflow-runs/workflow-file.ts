import * as z from "zod";

/** A workflow as a policy names it, with or without its folder; read as the file's name. */
export const workflowFile = z
  .string()
  .regex(/^(?:\.github\/workflows\/)?[^/]+\.ya?ml$/, "expected a workflow file such as test.yml")
  .transform((path) => path.slice(path.lastIndexOf("/") + 1));
