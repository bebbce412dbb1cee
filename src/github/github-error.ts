import * as z from "zod";
import { messageOf } from "../text/describe-error.ts";
import { EvidenceError, type Unavailability } from "../text/evidence-error.ts";

const DEFAULT_WAIT_MS = 60_000;

export type ReplyHeaders = Record<string, string | number | undefined>;

/** A call that failed. `status` is 0 where no usable reply came; GraphQL's errors get their REST equivalent. */
export class GitHubError extends EvidenceError {
  readonly status: number;

  constructor(kind: Unavailability, status: number, message: string, retryAt?: string) {
    super(kind, message, retryAt ? { retryAt } : {});
    this.status = status;
  }
}

/** Whether GitHub refused with one of these statuses, and would do so again. */
export function refusedWith(error: unknown, ...statuses: number[]): error is GitHubError {
  return error instanceof GitHubError && error.kind === "unreadable" && statuses.includes(error.status);
}

/** GraphQL's refusal of a query that asks for too much at once. It has no status of its own. */
export const QUERY_TOO_BIG = 413;

/** Whether asking for less may work. GitHub answers 502 or 504 to a read that takes it over 10 s. */
export function mayBeTooBig(error: unknown): error is GitHubError {
  return error instanceof GitHubError && [QUERY_TOO_BIG, 502, 504].includes(error.status);
}

/** For `catch`: turns those refusals into a value, and lets every other error through. */
export function onRefusal<Value>(statuses: number[], value: Value): (error: unknown) => Value {
  return (error) => {
    if (refusedWith(error, ...statuses)) return value;
    throw error;
  };
}

/** A 403 or 404 from asking for a token must not pass for the answer to the call that needed it. */
export function withoutToken(error: unknown): unknown {
  return refusedWith(error, 403, 404) ? new GitHubError("awaited", 401, error.message) : error;
}

export function rateLimitError(headers: ReplyHeaders, now: number): GitHubError {
  const after = Number(headers["retry-after"]) * 1000;
  const reset = headers["x-ratelimit-remaining"] === "0" ? Number(headers["x-ratelimit-reset"]) * 1000 : 0;
  const until = after > 0 ? now + after : reset > now ? reset : now + DEFAULT_WAIT_MS;
  const retryAt = new Date(until).toISOString();
  return new GitHubError("awaited", 429, `GitHub's rate limit is used up until ${retryAt}.`, retryAt);
}

/** It has no status, since it says nothing of permissions or of what exists, and no caller may take it that way. */
function allowListError(message: string): GitHubError | null {
  if (!/has an IP allow list enabled/i.test(message)) return null;
  const owner = /`(?<login>[\w-]+)`/.exec(message)?.groups?.login;
  return new GitHubError(
    "unreadable",
    0,
    `The IP allow list of ${owner ? `\`${owner}\`` : "an organization"} refuses this address, even for public repositories. ` +
      "A Worker has no fixed address, so run the check from a host that the list allows.",
  );
}

const failedReplySchema = z.object({
  response: z.object({
    status: z.number(),
    headers: z.record(z.string(), z.string()),
    data: z.object({ message: z.string() }).catch({ message: "" }),
  }),
});

/** Sorts what Octokit threw into what may pass by itself and what needs a person. */
export function describeFailure(error: unknown, call: string, now: number): GitHubError {
  const reply = failedReplySchema.safeParse(error).data?.response;
  if (!reply) return new GitHubError("awaited", 0, `GitHub did not answer ${call}: ${messageOf(error)}`);
  const { status, headers, data } = reply;
  const limited =
    "retry-after" in headers || headers["x-ratelimit-remaining"] === "0" || /rate limit/i.test(data.message);
  if (status === 429 || (status === 403 && limited)) return rateLimitError(headers, now);
  const refusedAddress = status === 403 && allowListError(data.message);
  if (refusedAddress) return refusedAddress;
  const needs = status === 403 && headers["x-accepted-github-permissions"];
  const said = [data.message.replace(/\.$/, ""), needs && `(it needs ${needs})`].filter(Boolean).join(" ");
  const message = `GitHub answered ${status} to ${call}${said ? `: ${said}` : ""}.`;
  return new GitHubError(status >= 500 || status === 401 ? "awaited" : "unreadable", status, message);
}

export const graphqlErrorSchema = z.object({
  type: z.string().optional(),
  message: z.string(),
  path: z.array(z.union([z.string(), z.number()])).nullish(),
  /** Set where the query does not fit the server's schema. */
  extensions: z.object({ code: z.string().optional(), fieldName: z.string().optional() }).nullish(),
});
export type GraphqlError = z.infer<typeof graphqlErrorSchema>;

const GRAPHQL_STATUSES: Record<string, number> = { NOT_FOUND: 404, FORBIDDEN: 403, INSUFFICIENT_SCOPES: 403 };

/** A secondary limit has no type of its own. An error about one field may quote anybody's words. */
export function isRateLimit({ type, message, path }: GraphqlError): boolean {
  return !!type?.startsWith("RATE_LIMIT") || (!path && /rate limit/i.test(message));
}

export function isTooBig({ type }: GraphqlError): boolean {
  return type === "RESOURCE_LIMITS_EXCEEDED" || type === "MAX_NODE_LIMIT_EXCEEDED";
}

/** It explains a null in a list: the item, or the label that an event names, no longer exists. */
export function isAboutDeletedItem({ type, path }: GraphqlError): boolean {
  const place = path?.join(".") ?? "";
  return /\.nodes\.\d+\.label$/.test(place) || (type === "NOT_FOUND" && /\.nodes\.\d+$/.test(place));
}

export function graphqlFailure(error: GraphqlError): GitHubError {
  const { type = "", message, extensions } = error;
  if (isTooBig(error)) return new GitHubError("awaited", QUERY_TOO_BIG, `GitHub answered: ${message}`);
  if (extensions?.code === "undefinedField") {
    return new GitHubError("unreadable", 400, `This GitHub server is too old for signoff-bot: ${message}`);
  }
  const refusedAddress = type === "FORBIDDEN" && allowListError(message);
  if (refusedAddress) return refusedAddress;
  const status = GRAPHQL_STATUSES[type];
  return new GitHubError(status ? "unreadable" : "awaited", status ?? 0, `GitHub answered: ${message}`);
}

export function parseReply<Value>(schema: z.ZodType<Value>, reply: unknown, call: string): Value {
  const parsed = schema.safeParse(reply);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const problem = [issue?.path.join("."), issue?.message].filter(Boolean).join(": ");
  // Octokit hands over a reply that broke off half way as if it were whole, so this may well pass by itself.
  throw new GitHubError("awaited", 0, `GitHub's reply to ${call} has an unexpected form (${problem}).`);
}
