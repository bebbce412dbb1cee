import { setImmediate } from "node:timers";
import DataLoader from "dataloader";
import pLimit from "p-limit";
import type * as z from "zod";
import type { GitHubClient } from "../client.ts";
import { graphqlFailure, mayBeTooBig, parseReply, QUERY_TOO_BIG } from "../github-error.ts";

/** GitHub stops a query after 10 s, and a reply must fit a Worker's memory. */
const MAX_FIELDS = 60;
const MAX_QUERIES_AT_ONCE = 4;

/** Variables are strings or whole numbers; one named `id` is a node's id. */
type Variables = Record<string, string | number>;

interface Field {
  selection: string;
  variables: Variables;
}

/** Reads one top-level GraphQL field, whose `$name`s are filled from `variables`. */
export type BatchRead = <Value>(
  selection: string,
  variables: Variables,
  schema: z.ZodType<Value>,
) => Promise<Value>;

function typeOf(name: string, value: string | number): string {
  if (name === "id") return "ID!";
  return typeof value === "number" ? "Int!" : "String!";
}

async function query(github: GitHubClient, fields: readonly Field[]): Promise<unknown[]> {
  const variables = fields.flatMap((field, index) =>
    Object.entries(field.variables).map(([name, value]) => ({
      name: name + index,
      type: typeOf(name, value),
      value,
    })),
  );
  const declared = variables.map(({ name, type }) => `$${name}: ${type}`).join(", ");
  const selections = fields.map(
    ({ selection }, index) => `f${index}: ${selection.replace(/\$\w+/g, `$&${index}`)}`,
  );
  const text = `query Reads(${declared}) {\n${selections.join("\n")}\n}`;
  const values = Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  const { data, errors } = await (fields.length > 1
    ? github.graphqlAsItIs(text, values)
    : github.partialGraphql(text, values));
  return fields.map((field, index) => {
    const error = errors.find(({ path }) => path?.[0] === `f${index}`);
    if (!error) return Reflect.get(Object(data), `f${index}`);
    // An earlier reply gave the id. So this reply lags, or the node has just gone: another reading will tell.
    const mayLag = error.type === "NOT_FOUND" && "id" in field.variables;
    return graphqlFailure(mayLag ? { ...error, type: undefined } : error);
  });
}

/** Halves a query until its parts fit. They go one after another, so an outage ends it after a few calls. */
async function queryInParts(github: GitHubClient, fields: readonly Field[]): Promise<unknown[]> {
  try {
    return await query(github, fields);
  } catch (error) {
    if (!mayBeTooBig(error)) throw error;
    if (fields.length === 1) return error.status === QUERY_TOO_BIG ? [error] : Promise.reject(error);
    const middle = Math.ceil(fields.length / 2);
    const first = await queryInParts(github, fields.slice(0, middle));
    return [...first, ...(await queryInParts(github, fields.slice(middle)))];
  }
}

/** Gathers the reads that start together into one query. An error fails only the read that it concerns. */
export function batchReads(github: GitHubClient): BatchRead {
  const limit = pLimit(MAX_QUERIES_AT_ONCE);
  const loader = new DataLoader<Field, unknown>((fields) => limit(() => queryInParts(github, fields)), {
    cache: false,
    maxBatchSize: MAX_FIELDS,
    // A whole turn of the event loop lets every check get as far as its next read.
    batchScheduleFn: (dispatch) => setImmediate(dispatch),
  });
  return async (selection, variables, schema) =>
    parseReply(schema, await loader.load({ selection, variables }), "a GraphQL query");
}
