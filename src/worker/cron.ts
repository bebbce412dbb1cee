import * as z from "zod";
import type { GitHubClient } from "../github/client.ts";
import { id, time } from "../github/fields.ts";
import { listInstallations } from "../github/installations.ts";
import { missingPermissions } from "../github/permissions.ts";
import { describeError } from "../text/describe-error.ts";
import { HOUR } from "./durations.ts";
import type { Services } from "./host.ts";
import { mayNeedWork } from "./webhook/work.ts";

/** The log lists every attempt, so a busy App's is read only this far back. */
const MAX_DELIVERIES_READ = 2000;
/** GitHub keeps deliveries for three days. What an older one would have told, the reconciler finds. */
const REDELIVERY_WINDOW = HOUR;
const MAX_ATTEMPTS = 4;
/** Each is a write, and GitHub allows 180 of those a minute. */
const MAX_REDELIVERIES = 150;

const attemptSchema = z.object({
  id,
  guid: z.string(),
  event: z.string(),
  delivered_at: time,
  status_code: z.number(),
});

interface FailedDelivery {
  id: string;
  guid: string;
  event: string;
  attempts: number;
}

/** Deliveries of which no attempt since a time has succeeded, oldest first. */
export async function failedDeliveries(app: GitHubClient, since: string): Promise<FailedDelivery[]> {
  const attempts: z.infer<typeof attemptSchema>[] = [];
  for await (const page of app.pages("GET /app/hook/deliveries", {}, z.array(attemptSchema))) {
    const recent = page.filter((attempt) => attempt.delivered_at >= since);
    attempts.push(...recent);
    if (recent.length < page.length || attempts.length >= MAX_DELIVERIES_READ) break;
  }
  const failed = new Map<string, FailedDelivery>();
  for (const { id, guid, event } of attempts.toReversed()) {
    failed.set(guid, { id, guid, event, attempts: (failed.get(guid)?.attempts ?? 0) + 1 });
  }
  for (const { guid, status_code } of attempts) {
    if (status_code >= 200 && status_code < 300) failed.delete(guid);
  }
  return [...failed.values()];
}

export async function redeliver(app: GitHubClient, id: string): Promise<void> {
  await app.send("POST /app/hook/deliveries/{delivery_id}/attempts", { delivery_id: id });
}

async function redeliverFailed({ app, now, log }: Services): Promise<void> {
  const failed = await failedDeliveries(app.client, new Date(now() - REDELIVERY_WINDOW).toISOString());
  const wanted = failed.filter(({ event, attempts }) => mayNeedWork(event) && attempts < MAX_ATTEMPTS);
  for (const { id, guid } of wanted.slice(0, MAX_REDELIVERIES)) {
    await redeliver(app.client, id).then(
      () => log("delivery.requested", { delivery: guid }),
      (error: unknown) => log("cron.failed", { delivery: guid, error: describeError(error) }),
    );
  }
}

async function reconcileInstallations({ app, objects, log }: Services): Promise<void> {
  const active = (await listInstallations(app.client)).filter((installation) => !installation.suspended_at);
  for (const installation of active) {
    const missing = missingPermissions(installation).join(", ");
    if (missing) log("permissions.missing", { installation: installation.id, missing });
  }
  await Promise.all(
    active.map(({ id }) => objects.signal({ kind: "reconcile", installationId: id, cause: "cron" })),
  );
}

/** The safety net under deliveries. One half failing does not stop the other, and the next run tries again. */
export async function runCron(services: Services): Promise<void> {
  for (const step of [redeliverFailed, reconcileInstallations]) {
    await step(services).catch((error: unknown) =>
      services.log("cron.failed", { error: describeError(error) }),
    );
  }
}
