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
import { weigh } from "./weight.ts";

let schema: GraphQLSchema | undefined;
const validDocuments = new LRUCache<string, { document: DocumentNode; weight: ReturnType<typeof weigh> }>({
  max: 500,
});

const NULLABLE =
  /^(Label|PullRequestTimelineItems|IssueComment|PullRequest(Review(Comment)?|ChangedFile)?|TeamMember|CheckRun)Connection$/;

function complain({ world }: Visit, problem: string): never {
  world.unknownRoutes.push(problem);
  return refuse(501, problem);
}

const resolveField: GraphQLFieldResolver<Record<string, unknown>, Visit> = (source, args, visit, info) => {
  const value = source[info.fieldName];
  if (value === undefined)
    complain(visit, `The stand-in does not serve ${info.parentType}.${info.fieldName}.`);
  const result = typeof value === "function" ? value(args, visit) : value;
  const getsNull = visit.world.nullNodes && info.fieldName === "nodes" && NULLABLE.test(info.parentType.name);
  return getsNull ? [null, ...result] : result;
};

/** Runs queries against GitHub's published schema, which checks both the query and the reply. */
export const graphql = new Hono<Env>().post("/api/graphql", async (c) => {
  if (c.env.caller.kind === "anonymous" || c.env.caller.kind === "app")
    refuse(401, "Requires authentication");
  const { query, variables } = await c.req.json();
  schema ??= buildClientSchema(published as unknown as IntrospectionQuery, { assumeValid: true });
  let valid = validDocuments.get(query);
  if (!valid) {
    const document = parse(query, { noLocation: true });
    const [problem] = validate(schema, document, [...specifiedRules, NoDeprecatedCustomRule]);
    if (problem) complain(c.env, `GitHub's schema refuses the query: ${problem.message}`);
    valid = { document, weight: weigh(document) };
    validDocuments.set(query, valid);
  }
  const { document, weight } = valid;
  const { world, caller } = c.env;
  if (weight.namesStack && !world.knowsStacks) {
    const extensions = { code: "undefinedField", typeName: "PullRequest", fieldName: "stack" };
    const message = "Field 'stack' doesn't exist on type 'PullRequest'";
    return c.json({
      errors: [{ path: ["query", "repository", "pullRequest", "stack"], extensions, message }],
    });
  }
  if (caller.kind === "installation") {
    const { allowed, headers } = world.quota.charge("graphql", weight.points, world.now());
    for (const [name, value] of Object.entries(headers)) c.header(name, value);
    if (!allowed) return c.json({ errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded." }] });
  }
  if (weight.largestPage > world.maxPageSize) refuse(502, "Server Error");
  if (weight.size > world.maxQuerySize) {
    const message = "Resource limits for this query exceeded.";
    const error = { type: "RESOURCE_LIMITS_EXCEEDED", path: ["repository"], message };
    return c.json({ data: { repository: null }, errors: [error] });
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
