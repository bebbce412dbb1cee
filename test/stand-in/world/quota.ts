const HOUR = 3_600_000;

export type Resource = "core" | "graphql";

/** The installation's two hourly quotas: REST's calls and GraphQL's points. */
export class Quota {
  /** Without one, nothing is refused and no header is sent, as on an Enterprise Server without rate limits. */
  limit: number | undefined;
  /** Since the start. */
  readonly spent = { core: 0, graphql: 0 };
  readonly #hours = { core: { used: 0, resetAt: 0 }, graphql: { used: 0, resetAt: 0 } };

  /** Pays for a call if anything is left, and gives the headers of its reply. */
  charge(resource: Resource, cost: number, now: number) {
    const hour = this.#hours[resource];
    if (now >= hour.resetAt) Object.assign(hour, { used: 0, resetAt: Math.floor(now / 1000) * 1000 + HOUR });
    const { limit } = this;
    const allowed = limit === undefined || hour.used < limit;
    hour.used += allowed ? cost : 0;
    this.spent[resource] += allowed ? cost : 0;
    if (limit === undefined) return { allowed, headers: {} as Record<string, string> };
    const headers: Record<string, string> = {
      "x-ratelimit-resource": resource,
      "x-ratelimit-limit": String(limit),
      "x-ratelimit-remaining": String(Math.max(0, limit - hour.used)),
      "x-ratelimit-reset": String(hour.resetAt / 1000),
    };
    return { allowed, headers };
  }
}
