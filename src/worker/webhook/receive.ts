import { Webhooks } from "@octokit/webhooks";
import { HTTPException } from "hono/http-exception";
import { ZodError } from "zod";
import { describeError } from "../../text/describe-error.ts";
import type { Log } from "../log.ts";
import type { Objects } from "../messages.ts";
import type { Settings } from "../settings.ts";
import { type Work, workFor } from "./work.ts";

/** GitHub sends nothing larger. */
export const MAX_DELIVERY_BYTES = 25 * 2 ** 20;

const SIGNATURE = /^sha256=[0-9a-f]{64}$/;
const MAX_ID_LENGTH = 100;

let verifier: { secret: string; webhooks: Webhooks } | undefined;

function refusal(status: 400 | 401, message: string): HTTPException {
  return new HTTPException(status, { message });
}

async function readSignedBody(request: Request, secret: string): Promise<string> {
  const signature = request.headers.get("x-hub-signature-256") ?? "";
  if (!SIGNATURE.test(signature)) throw refusal(401, "X-Hub-Signature-256 is missing or malformed.");
  const body = await request.text();
  if (!body) throw refusal(400, "The body is empty.");
  if (verifier?.secret !== secret) verifier = { secret, webhooks: new Webhooks({ secret }) };
  if (await verifier.webhooks.verify(body, signature)) return body;
  throw refusal(401, "The signature does not match. The App and the Worker must have the same secret.");
}

function parsePayload(request: Request, body: string): unknown {
  // The type alone does not tell: curl and some proxies give it to JSON as well.
  const isForm = request.headers.get("content-type")?.includes("x-www-form-urlencoded");
  try {
    return JSON.parse((isForm && new URLSearchParams(body).get("payload")) || body);
  } catch {
    throw refusal(400, "The payload is not JSON.");
  }
}

function readWork(request: Request, id: string, body: string, appId: number): Work | null {
  const event = request.headers.get("x-github-event");
  if (!event) throw refusal(400, "X-GitHub-Event is missing.");
  try {
    return workFor({ id, event, payload: parsePayload(request, body) }, appId);
  } catch (error) {
    if (!(error instanceof ZodError)) throw error;
    const [issue] = error.issues;
    throw refusal(400, `The payload is malformed at "${issue?.path.join(".")}": ${issue?.message}.`);
  }
}

/** Answers a delivery. 202 means that an object has stored it; on any 5xx, cron has GitHub send it again. */
export async function receive(
  request: Request,
  settings: Settings,
  { objects, log }: { objects: Objects; log: Log },
): Promise<Response> {
  const delivery = request.headers.get("x-github-delivery")?.slice(0, MAX_ID_LENGTH) ?? "unknown";
  try {
    const body = await readSignedBody(request, settings.webhookSecret);
    const work = readWork(request, delivery, body, settings.appId);
    if (!work) return new Response(null, { status: 204 });
    await ("wake" in work ? objects.wake(work.wake) : objects.signal(work.signal));
    log("delivery.accepted", { delivery, cause: ("wake" in work ? work.wake : work.signal).cause });
    return new Response("Accepted.", { status: 202 });
  } catch (error) {
    if (error instanceof HTTPException) {
      log("delivery.refused", { delivery, status: error.status, why: error.message });
      return error.getResponse();
    }
    log("delivery.failed", { delivery, error: describeError(error) });
    return new Response("The delivery could not be stored.", { status: 503 });
  }
}
