import * as z from "zod";
import { suggestName } from "../text/nearest.ts";
import { code } from "../text/phrases.ts";
import { isFields, type KeyPath } from "./document.ts";

export interface FieldProblem {
  keys: KeyPath;
  message: string;
}

function fieldNamesAt(schema: unknown, keys: KeyPath): string[] {
  if (!isFields(schema)) return [];
  if (Array.isArray(schema.anyOf)) return schema.anyOf.flatMap((option) => fieldNamesAt(option, keys));
  const properties = isFields(schema.properties) ? schema.properties : {};
  const [key, ...rest] = keys;
  if (key === undefined) return Object.keys(properties);
  return fieldNamesAt(properties[String(key)] ?? schema.additionalProperties ?? schema.items, rest);
}

/** Of a union's branches, the one that the value was meant for says the most. */
function unwrap(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code === "invalid_key") return issue.issues.map((inner) => ({ ...inner, path: issue.path }));
  if (issue.code !== "invalid_union") return [issue];
  const fits = (branch: z.core.$ZodIssue[]): boolean =>
    branch.every((inner) => inner.code !== "invalid_type" || inner.path.length > 0);
  const branch = issue.errors.find(fits) ?? issue.errors.at(-1);
  if (!branch) return [issue];
  return branch.flatMap((inner) => unwrap({ ...inner, path: [...issue.path, ...inner.path] }));
}

/** Turns a schema's complaints into sentences that name the field and the nearest valid name. */
export function describeIssues(schema: z.ZodType, error: z.ZodError, prefix: KeyPath): FieldProblem[] {
  const jsonSchema = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return error.issues.flatMap(unwrap).flatMap((issue) => {
    const keys = [...prefix, ...issue.path];
    const field = code(keys.join("."));
    if (issue.code === "unrecognized_keys") {
      const valid = fieldNamesAt(jsonSchema, issue.path);
      return issue.keys.map((key) => ({
        keys: [...keys, key],
        message: `Unknown field ${code(key)}. ${suggestName(key, valid)}`.trim(),
      }));
    }
    if (issue.input === undefined && issue.code === "invalid_type")
      return [{ keys, message: `${field} is missing.` }];
    if (issue.code === "invalid_value") {
      const advice = suggestName(String(issue.input), issue.values.map(String));
      return [{ keys, message: `${field} cannot be ${code(String(issue.input))}. ${advice}` }];
    }
    return [{ keys, message: `${field}: ${issue.message.replace(/^Invalid input: /, "")}.` }];
  });
}
