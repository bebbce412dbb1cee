import { Buffer } from "node:buffer";
import { messageOf } from "../../text/describe-error.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import type { Fetch } from "../client.ts";

export const OUTSIDE_TIMEOUT_MS = 15_000;

export interface OutsideRequest {
  method?: "GET" | "HEAD";
  headers?: Record<string, string>;
  maxBytes: number;
  /** Replies that the caller deals with itself, although their status asks to try again later. */
  accepts?: (reply: OutsideReply) => boolean;
}

export interface OutsideReply {
  status: number;
  headers: Headers;
  body: Buffer;
}

async function readAtMost(response: Response, maxBytes: number, host: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes)
      throw new EvidenceError("unreadable", `${host} sent more than ${maxBytes / 2 ** 20} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A request to a host that is not GitHub's API: limited in time and size, and following no redirect. */
export function fetchOutside(send: Fetch, url: URL, request: OutsideRequest): Promise<OutsideReply> {
  const work = (): Promise<OutsideReply> => fetchInTime(send, url, request);
  return send.inTurn ? send.inTurn(work) : work();
}

async function fetchInTime(
  send: Fetch,
  url: URL,
  { maxBytes, accepts, ...init }: OutsideRequest,
): Promise<OutsideReply> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new Error("the request timed out")), OUTSIDE_TIMEOUT_MS);
  try {
    const headers = { "user-agent": "signoff-bot", ...init.headers };
    const response = await send(url.href, { ...init, headers, redirect: "manual", signal: timeout.signal });
    const { status } = response;
    const body = await readAtMost(response, maxBytes, url.host);
    const reply = { status, headers: response.headers, body };
    if ((status >= 500 || status === 429) && !accepts?.(reply))
      throw new EvidenceError("awaited", `${url.host} answered ${status}.`);
    return reply;
  } catch (error) {
    if (error instanceof EvidenceError) throw error;
    throw new EvidenceError("awaited", `${url.host} did not answer: ${messageOf(error)}`);
  } finally {
    clearTimeout(timer);
  }
}
