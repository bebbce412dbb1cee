import * as z from "zod";
import { GitHubError, type ReplyHeaders } from "./github-error.ts";

/** What GitHub's headers last said of one hourly quota. */
const quotaSchema = z.object({ limit: z.number(), remaining: z.number(), resetAt: z.number() });
export type Quota = z.infer<typeof quotaSchema>;
/** REST and GraphQL have one each. A server without rate limits reports neither. */
export const quotasSchema = z.object({ core: quotaSchema.optional(), graphql: quotaSchema.optional() });
export type Quotas = z.infer<typeof quotasSchema>;

/** While only GraphQL's hourly quota is used up, REST can still take an approval back. */
type Scope = "all" | "graphql";

/** What GitHub has told one identity about its rate limits. */
export class RateLimits {
  readonly quotas: Quotas = {};
  readonly #refusals = new Map<Scope, GitHubError>();
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  /** The end of the limits in force, if there are any. */
  get retryAt(): string | null {
    const ends = [this.inForce("all"), this.inForce("graphql")].flatMap(
      (each) => each?.details.retryAt ?? [],
    );
    return ends.sort().at(-1) ?? null;
  }

  /** The refusal that a call would get now. */
  inForce(scope: Scope): GitHubError | null {
    const refusal = this.#refusals.get(scope);
    return refusal && Date.parse(refusal.details.retryAt ?? "") > this.#now() ? refusal : null;
  }

  /** Remembers a failure if it is a rate limit, and gives it back to be thrown. */
  noteFailure<Failure>(error: Failure, scope: Scope = "all"): Failure {
    if (error instanceof GitHubError && error.details.retryAt) this.#refusals.set(scope, error);
    return error;
  }

  noteQuota(headers: ReplyHeaders): void {
    const resource = headers["x-ratelimit-resource"];
    const quota = quotaSchema.safeParse({
      limit: Number(headers["x-ratelimit-limit"]),
      remaining: Number(headers["x-ratelimit-remaining"]),
      resetAt: Number(headers["x-ratelimit-reset"]) * 1000,
    }).data;
    if (quota && (resource === "core" || resource === "graphql")) this.quotas[resource] = quota;
  }
}
