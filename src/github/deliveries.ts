import * as z from "zod";
import type { GitHubClient } from "./client.ts";
import { id, time } from "./fields.ts";

/** The log lists every attempt, so a busy App's is read only this far back. */
const MAX_DELIVERIES_READ = 2000;

const attemptSchema = z.object({
  id,
  guid: z.string(),
  event: z.string(),
  delivered_at: time,
  status_code: z.number(),
});

export interface FailedDelivery {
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
  await app.send("POST /app/hook/deliveries/{id}/attempts", { id });
}
