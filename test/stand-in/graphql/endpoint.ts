import {
  buildClientSchema,
  type DocumentNode,
  execute,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  type IntrospectionQuery,
  NoDeprecatedCustomRule,
  parse,
  specifiedRules,
  validate,
} from "graphql";
import { Hono } from "hono";
import { LRUCache } from "lru-cache";
// The package's entry reads files and parses a second copy, so the JSON is taken directly.
import published from "../../../node_modules/@octokit/graphql-schema/schema.json" with { type: "json" };
import { type Env, refuse, type Visit } from "../access.ts";
import { root } from "./root.ts";

let schema: GraphQLSchema | undefined;
const validDocuments = new LRUCache<string, DocumentNode>({ max: 500 });

function complain({ world }: Visit, problem: string): never {
  world.unknownRoutes.push(problem);
  return refuse(501, problem);
}

const resolveField: GraphQLFieldResolver<Record<string, unknown>, Visit> = (source, args, visit, info) => {
  const value = source[info.fieldName];
  if (value === undefined)
    complain(visit, `The stand-in does not serve ${info.parentType}.${info.fieldName}.`);
  return typeof value === "function" ? value(args, visit) : value;
};

/** Runs queries against GitHub's published schema, which checks both the query and the reply. */
export const graphql = new Hono<Env>().post("/api/graphql", async (c) => {
  if (c.env.caller.kind === "anonymous" || c.env.caller.kind === "app")
    refuse(401, "Requires authentication");
  const { query, variables } = await c.req.json();
  schema ??= buildClientSchema(published as unknown as IntrospectionQuery, { assumeValid: true });
  let document = validDocuments.get(query);
  if (!document) {
    document = parse(query, { noLocation: true });
    const [problem] = validate(schema, document, [...specifiedRules, NoDeprecatedCustomRule]);
    if (problem) complain(c.env, `GitHub's schema refuses the query: ${problem.message}`);
    validDocuments.set(query, document);
  }
  const { data, errors } = await execute({
    schema,
    document,
    rootValue: root,
    contextValue: c.env,
    variableValues: variables,
    fieldResolver: resolveField,
  });
  const unplanned = errors?.find((error) => !error.extensions.type);
  if (unplanned) complain(c.env, `The query failed at ${unplanned.path?.join(".")}: ${unplanned.message}`);
  return c.json({
    data,
    errors: errors?.map(({ message, path, extensions }) => ({ type: extensions.type, path, message })),
  });
});
