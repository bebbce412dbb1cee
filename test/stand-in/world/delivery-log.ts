import { createHmac } from "node:crypto";
import type { WorldOptions } from "./world.ts";

export interface Delivery {
  guid: string;
  event: string;
  payload: Record<string, unknown>;
}

export interface Attempt {
  id: bigint;
  delivery: Delivery;
  at: string;
  /** 0 where the webhook was not reached. */
  status: number;
}

const FIRST_ATTEMPT_ID = 2n ** 61n;

/** Webhook deliveries. None is sent until a test says so, which lets it repeat, reorder and lose them. */
export abstract class DeliveryLog {
  abstract readonly app: { webhookSecret: string };
  abstract readonly now: () => number;
  readonly outbox: Delivery[] = [];
  readonly attempts: Attempt[] = [];
  webhook: WorldOptions["webhook"];
  webhookUrl = "http://127.0.0.1:9/webhook";
  #count = 0;

  constructor(webhook: WorldOptions["webhook"]) {
    this.webhook = webhook;
  }

  enqueueDelivery(event: string, payload: Delivery["payload"]) {
    const guid = `00000000-0000-4000-8000-${String(++this.#count).padStart(12, "0")}`;
    this.outbox.push({ guid, event, payload });
  }

  webhookRequest({ guid, event, payload }: Delivery) {
    const body = JSON.stringify(payload);
    const signature = createHmac("sha256", this.app.webhookSecret).update(body).digest("hex");
    const headers = {
      "content-type": "application/json",
      "x-github-delivery": guid,
      "x-github-event": event,
      "x-hub-signature-256": `sha256=${signature}`,
    };
    return new Request(this.webhookUrl, { method: "POST", headers, body });
  }

  /** Sends a delivery, for the first time or again, and gives the webhook's status. */
  async deliver(delivery: Delivery) {
    if (!this.webhook) throw new Error("The stand-in has no webhook to deliver to.");
    const attempt = this.#attempt(delivery);
    const response = await this.webhook(this.webhookRequest(delivery));
    await response.arrayBuffer();
    attempt.status = response.status;
    return response.status;
  }

  async deliverAll() {
    const statuses: number[] = [];
    for (let [next] = this.outbox; next; [next] = this.outbox) statuses.push(await this.deliver(next));
    return statuses;
  }

  /** Logs a delivery as failed without sending it. */
  lose(delivery: Delivery) {
    this.#attempt(delivery);
  }

  #attempt(delivery: Delivery) {
    const waiting = this.outbox.indexOf(delivery);
    if (waiting !== -1) this.outbox.splice(waiting, 1);
    const id = FIRST_ATTEMPT_ID + BigInt(this.attempts.length);
    const attempt = { id, delivery, at: new Date(this.now()).toISOString(), status: 0 };
    this.attempts.push(attempt);
    return attempt;
  }
}
