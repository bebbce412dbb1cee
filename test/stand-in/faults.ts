export type Fault =
  | "server-error"
  | "rate-limit"
  | "secondary-limit"
  | "brief-limit"
  | "timeout"
  | "timeout-after-write"
  | "invalid"
  | "hang";

export interface Call {
  method: string;
  /** Without `/api/v3`; GraphQL's is `/graphql`. */
  path: string;
  writes: boolean;
  at: number;
  /** 0 until it is answered, and where it timed out. */
  status: number;
}

export const RATE_LIMIT_SECONDS = 600;
export const SECONDARY_LIMIT_SECONDS = 60;

export const timedOut = () => new DOMException("The operation timed out.", "TimeoutError");

/** No answer, until the caller gives up. */
export const silence = (signal?: AbortSignal | null) =>
  new Promise<never>((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));

/** What GitHub says instead of doing as it was asked. */
export function faultyReply(fault: Exclude<Fault, "timeout-after-write" | "hang">, call: Call) {
  if (fault === "timeout") throw timedOut();
  if (fault === "server-error") return Response.json({ message: "Server Error" }, { status: 502 });
  if (fault === "invalid") return Response.json({ message: "Validation Failed" }, { status: 422 });
  if (fault === "secondary-limit" || fault === "brief-limit") {
    const headers = { "retry-after": String(fault === "brief-limit" ? 1 : SECONDARY_LIMIT_SECONDS) };
    return Response.json({ message: "You have exceeded a secondary rate limit." }, { status: 429, headers });
  }
  const message = "API rate limit exceeded.";
  const reset = Math.ceil(call.at / 1000) + RATE_LIMIT_SECONDS;
  const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(reset) };
  if (call.path === "/graphql")
    return Response.json({ errors: [{ type: "RATE_LIMITED", message }] }, { headers });
  return Response.json({ message }, { status: 403, headers });
}
