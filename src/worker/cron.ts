import { failedDeliveries, redeliver } from "../github/deliveries.ts";
import { listInstallations } from "../github/installations.ts";
import { describeError } from "../text/describe-error.ts";
import { HOUR } from "./durations.ts";
import type { Services } from "./host.ts";
import { mayNeedWork } from "./webhook/work.ts";

/** GitHub keeps deliveries for three days. What an older one would have told, the reconciler finds. */
const REDELIVERY_WINDOW = HOUR;
const MAX_ATTEMPTS = 4;
/** Each is a write, and GitHub allows 180 of those a minute. */
const MAX_REDELIVERIES = 150;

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

async function reconcileInstallations({ app, objects }: Services): Promise<void> {
  const active = (await listInstallations(app.client)).filter((installation) => !installation.suspended_at);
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
