import * as z from "zod";
import { type Fields, isFields } from "./document.ts";
import { schemaWith } from "./load.ts";
import type { PackSet } from "./pack-set.ts";

/** A policy that extends another may leave out any field, or switch it `off`. */
function partial(schema: z.ZodType): Fields {
  const { $schema: _, ...generated } = z.toJSONSchema(schema, {
    target: "draft-7",
    io: "input",
    unrepresentable: "any",
    override: ({ jsonSchema }) => {
      delete jsonSchema.required;
      if (jsonSchema.format === "date") delete jsonSchema.format;
    },
  });
  return generated;
}

function fieldsAt(schema: Fields, ...keys: string[]): Fields {
  return keys.reduce((at, key) => (isFields(at[key]) ? at[key] : {}), schema);
}

function orOff(schema: unknown): Fields {
  return { anyOf: [schema, { enum: ["off", null] }] };
}

/** The policy's JSON Schema, for editors. It is made from the definitions that `loadPolicy` checks against. */
export function policyJsonSchema(packs: PackSet): Fields {
  const root = partial(schemaWith(packs));
  const checks = fieldsAt(root, "properties", "checks");
  const entry = fieldsAt(checks, "additionalProperties");
  const ids = [...packs.checks.keys()].sort();
  const reference = (name: string): Fields => ({ $ref: `#/definitions/${name}` });
  const withOptions = (id: string): Fields => ({ properties: { with: reference(`${id}-options`) } });

  fieldsAt(entry, "properties", "uses").enum = ids;
  entry.allOf = ids.map((id) => ({
    if: { properties: { uses: { const: id } }, required: ["uses"] },
    // biome-ignore lint/suspicious/noThenProperty: `then` is JSON Schema's keyword.
    then: withOptions(id),
  }));
  checks.additionalProperties = orOff(reference("check"));
  checks.properties = Object.fromEntries(
    ids.map((id) => [
      id,
      orOff({ allOf: [reference("check"), { if: { required: ["uses"] }, else: withOptions(id) }] }),
    ]),
  );
  const checklists = fieldsAt(root, "properties", "checklists");
  checklists.additionalProperties = orOff(checklists.additionalProperties);
  const properties = fieldsAt(root, "properties");
  properties.guide = orOff(properties.guide);

  const options = [...packs.checks].map(([id, check]) => [`${id}-options`, partial(check.options)]);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "signoff-bot policy",
    ...root,
    definitions: { check: entry, ...Object.fromEntries(options.sort()) },
  };
}
