import { Buffer } from "node:buffer";
import { Octokit } from "@octokit/rest";
import pLimit from "p-limit";
import * as z from "zod";
import type { ParametersOf, Route } from "./api-routes.ts";
import { DEFAULT_API_URL, graphqlUrlOf } from "./api-url.ts";
import { STACK_FIELD } from "./fields.ts";
import {
  describeFailure,
  GitHubError,
  type GraphqlError,
  graphqlErrorSchema,
  graphqlFailure,
  isAboutDeletedItem,
  isRateLimit,
  isTooBig,
  onRefusal,
  parseReply,
  type ReplyHeaders,
  rateLimitError,
  withoutToken,
} from "./github-error.ts";
import { MAX_ITEMS, PAGE_SIZE, PAGED_LIST, smallerPage } from "./page-sizes.ts";
import { type Quotas, RateLimits } from "./rate-limits.ts";

/** GitHub itself gives up on a request after 10 s. */
export const CALL_TIMEOUT_MS = 20_000;

/** A Worker has six connections, and further calls wait. One is left free for taking an approval back. */
const READS_AT_ONCE = 5;
/** Of all the replies that one reader is receiving. */
const MAX_REPLY_BYTES = 24 * 2 ** 20;

/** `inTurn` waits for a free connection, so that a time limit can start after it. */
export type Fetch = typeof fetch & { inTurn?: <Value>(call: () => Promise<Value>) => Promise<Value> };

export interface Connection {
  apiUrl?: string;
  fetch?: typeof fetch;
  /** Milliseconds since 1970. */
  now?: () => number;
}

export interface Credentials {
  /** Set when acting as an installation of this App. */
  appId?: number;
  token(): Promise<string | undefined>;
  /** GitHub no longer accepts the token. */
  expire?(): void;
}

type Parameters = Record<string, unknown>;

interface Reply {
  headers: ReplyHeaders;
  data: unknown;
}

export interface PartialResult {
  data: unknown;
  errors: GraphqlError[];
}

const graphqlReplySchema = z.object({
  data: z.unknown().optional(),
  errors: z.array(graphqlErrorSchema).default([]),
});

// Building an Octokit is costly, and all that differs between clients goes with each request.
// There is no throttling plugin: its timers hang concurrent Worker requests. Callers wait for `retryAt`.
const silent = (): void => {};
const octokit = new Octokit({
  userAgent: "signoff-bot",
  log: { debug: silent, info: silent, warn: console.warn, error: silent },
});

/** A `fetch` that fails instead of receiving more than a Worker's memory holds. */
function withSizeLimit(send: typeof fetch): typeof fetch {
  let receiving = 0;
  return async (input, init) => {
    const response = await send(input, init);
    if (!response.body) return response;
    const chunks: Uint8Array[] = [];
    try {
      for await (const chunk of response.body) {
        chunks.push(chunk);
        receiving += chunk.length;
        if (receiving > MAX_REPLY_BYTES)
          throw new Error(`its replies are over ${MAX_REPLY_BYTES / 2 ** 20} MB`);
      }
      return new Response(Buffer.concat(chunks), response);
    } finally {
      for (const chunk of chunks) receiving -= chunk.length;
    }
  };
}

/** GitHub's API under one identity. Every reply is checked, and every failure is a `GitHubError`. */
export class GitHubClient {
  readonly apiUrl: string;
  readonly appId: number | undefined;
  /** The bare `fetch`, which carries no token. */
  readonly fetch: Fetch;
  /** The calls made so far by this client, and not by its readers. */
  readonly calls = { rest: 0, graphql: 0 };
  #fetchApi: typeof fetch;
  readonly #now: () => number;
  readonly #credentials: Credentials;
  /** What GitHub has told this identity. A client shares it with its readers. */
  #server: { limits: RateLimits; lacksStacks: boolean };

  constructor(credentials: Credentials, { apiUrl, fetch: send = fetch, now = Date.now }: Connection) {
    this.apiUrl = (apiUrl || DEFAULT_API_URL).replace(/\/+$/, "");
    this.appId = credentials.appId;
    // workerd refuses a `fetch` that is called as a method.
    this.fetch = (input, init) => send(input, init);
    this.#fetchApi = this.fetch;
    this.#now = now;
    this.#credentials = credentials;
    this.#server = { limits: new RateLimits(now), lacksStacks: false };
  }

  /** The same identity and rate limits for one evaluation's reads, which stay within a Worker's connections and memory. */
  reader(): GitHubClient {
    const reader = new GitHubClient(this.#credentials, {
      apiUrl: this.apiUrl,
      fetch: this.fetch,
      now: this.#now,
    });
    reader.#server = this.#server;
    reader.#fetchApi = withSizeLimit(this.fetch);
    reader.fetch.inTurn = pLimit(READS_AT_ONCE);
    return reader;
  }

  /** The end of the rate limit in force, if there is one. */
  get retryAt(): string | null {
    return this.#server.limits.retryAt;
  }

  get quotas(): Quotas {
    return { ...this.#server.limits.quotas };
  }

  get takesWrites(): boolean {
    return !this.#server.limits.inForce("all");
  }

  send<Name extends Route>(
    route: Name,
    parameters: ParametersOf<Name>,
    request?: Parameters,
  ): Promise<Reply> {
    return this.#sendInTurn(route, parameters, request);
  }

  #sendInTurn(route: string, parameters: Parameters, request: Parameters = {}): Promise<Reply> {
    const call = (): Promise<Reply> => this.#send(route, parameters, request);
    return this.fetch.inTurn ? this.fetch.inTurn(call) : call();
  }

  async #send(route: string, parameters: Parameters, request: Parameters): Promise<Reply> {
    const { limits } = this.#server;
    const refusal = limits.inForce("all");
    if (refusal) throw refusal;
    const token = await this.#credentials.token().catch((error: unknown) => {
      throw limits.noteFailure(withoutToken(error));
    });
    this.calls[route.endsWith("/graphql") ? "graphql" : "rest"]++;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(new Error("the request timed out")), CALL_TIMEOUT_MS);
    try {
      const reply = await octokit.request(route, {
        ...parameters,
        baseUrl: this.apiUrl,
        headers: { "x-github-api-version": "2022-11-28", ...(token && { authorization: `Bearer ${token}` }) },
        request: { fetch: this.#fetchApi, signal: timeout.signal, ...request },
      });
      limits.noteQuota(reply.headers);
      return reply;
    } catch (error) {
      const call = route.replace(/\{(?<name>\w+)\}/g, (_, name: string) => String(parameters[name]));
      const failure = describeFailure(error, call, this.#now());
      if (failure.status === 401) this.#credentials.expire?.();
      throw limits.noteFailure(failure);
    } finally {
      clearTimeout(timer);
    }
  }

  async rest<Name extends Route, Value>(
    route: Name,
    parameters: ParametersOf<Name>,
    schema: z.ZodType<Value>,
  ): Promise<Value> {
    return parseReply(schema, (await this.send(route, parameters)).data, route);
  }

  restOrNull<Name extends Route, Value>(
    route: Name,
    parameters: ParametersOf<Name>,
    schema: z.ZodType<Value>,
  ): Promise<Value | null> {
    return this.rest(route, parameters, schema).catch(onRefusal([404], null));
  }

  /** Page after page, by number or by cursor, for as long as the caller reads on. */
  async *pages<Name extends Route, Item>(
    route: Name,
    parameters: ParametersOf<Name>,
    page: z.ZodType<Item[]>,
    most = MAX_ITEMS,
  ): AsyncGenerator<Item[]> {
    let position: Parameters = {};
    let size = PAGE_SIZE;
    for (let offset = 0; offset < most; ) {
      let reply: Reply;
      try {
        const number = "page" in position && { page: offset / size + 1 };
        reply = await this.send(route, { ...parameters, ...position, ...number, per_page: size });
      } catch (error) {
        const smaller = smallerPage(size, error);
        if (!smaller) throw error;
        size = smaller;
        continue;
      }
      yield parseReply(page, reply.data, route);
      const next = /<(?<url>[^<>]+)>; rel="next"/.exec(String(reply.headers.link))?.groups?.url;
      if (!next) return;
      position = Object.fromEntries(new URL(next).searchParams);
      offset += size;
    }
    throw new GitHubError("unreadable", 0, `${route} lists more than ${most} entries.`);
  }

  async list<Name extends Route, Item>(
    route: Name,
    parameters: ParametersOf<Name>,
    page: z.ZodType<Item[]>,
    most = MAX_ITEMS,
  ): Promise<Item[]> {
    const items: Item[] = [];
    for await (const found of this.pages(route, parameters, page, most)) items.push(...found);
    return items;
  }

  /**
   * For callers that can do without some fields. Errors that concern the whole query are thrown.
   * A query that is too big is sent again with smaller pages.
   */
  async partialGraphql(query: string, variables: Parameters, size = PAGE_SIZE): Promise<PartialResult> {
    const sized = query.replace(PAGED_LIST, (first) => String(Math.ceil((Number(first) * size) / PAGE_SIZE)));
    try {
      return await this.graphqlAsItIs(sized, variables);
    } catch (error) {
      const smaller = query.search(PAGED_LIST) >= 0 && smallerPage(size, error);
      if (!smaller) throw error;
      return this.partialGraphql(query, variables, smaller);
    }
  }

  /** The same, for a caller that has a better way to make a query smaller. */
  async graphqlAsItIs(wanted: string, variables: Parameters): Promise<PartialResult> {
    const query = this.#server.lacksStacks ? wanted.replaceAll(STACK_FIELD, "") : wanted;
    const { limits } = this.#server;
    const refusal = limits.inForce("graphql");
    if (refusal) throw refusal;
    const reply = await this.#sendInTurn(`POST ${graphqlUrlOf(this.apiUrl)}`, { query, variables });
    const { data, errors } = parseReply(graphqlReplySchema, reply.data, "a GraphQL query");
    if (errors.some(isRateLimit)) {
      const isHourly = reply.headers["x-ratelimit-remaining"] === "0" && !reply.headers["retry-after"];
      throw limits.noteFailure(rateLimitError(reply.headers, this.#now()), isHourly ? "graphql" : "all");
    }
    if (errors.some(({ extensions }) => extensions?.fieldName === "stack") && query.includes(STACK_FIELD)) {
      this.#server.lacksStacks = true;
      return this.graphqlAsItIs(query, variables);
    }
    const general = errors.find(isTooBig) ?? errors.find(({ path }) => !data || !path?.length);
    if (general) throw graphqlFailure(general);
    return { data, errors: errors.filter((error) => !isAboutDeletedItem(error)) };
  }

  async graphql<Value>(query: string, variables: Parameters, schema: z.ZodType<Value>): Promise<Value> {
    const { data, errors } = await this.partialGraphql(query, variables);
    if (errors[0]) throw graphqlFailure(errors[0]);
    return parseReply(schema, data, "a GraphQL query");
  }
}

/** A client for a personal, user or Actions token; without one, for what is public. */
export function tokenClient(token: string | undefined, connection: Connection = {}): GitHubClient {
  return new GitHubClient({ token: async () => token }, connection);
}
