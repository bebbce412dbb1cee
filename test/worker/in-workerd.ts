import { applyD1Migrations, createScheduledController, reset } from "cloudflare:test";
import { env, exports } from "cloudflare:workers";
import { expect, onTestFinished, vi } from "vitest";
import handler from "../../src/worker/index.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import type { Pull } from "../stand-in/world/pull.ts";

let deployments = 0;

/** For one test: the Worker of wrangler.toml with empty storage, and the stand-in behind its `fetch`. */
export async function deployed() {
  const github = new StandIn({ now: () => Date.now(), webhook: (request) => exports.default.fetch(request) });
  // The Worker keeps its tokens for as long as the App is the same.
  github.app.id += ++deployments;
  Object.assign(env, {
    GITHUB_APP_ID: String(github.app.id),
    GITHUB_PRIVATE_KEY: github.app.privateKey,
    GITHUB_WEBHOOK_SECRET: github.app.webhookSecret,
    GITHUB_API_URL: github.apiUrl,
  });
  const fetch = vi.fn(github.fetch);
  vi.stubGlobal("fetch", fetch);
  await applyD1Migrations(env.DB, env.MIGRATIONS);
  onTestFinished(async () => {
    await reset();
    expect(github.unknownRoutes).toEqual([]);
  });
  return { github, fetch };
}

/** Holds the clock so far ahead that no alarm fires unless the test runs it. */
export function stopClock() {
  vi.setSystemTime(Date.UTC(new Date().getUTCFullYear() + 2, 0));
  onTestFinished(() => void vi.useRealTimers());
}

export function objectOf({ repository, number }: Pull) {
  return env.PULL_REQUESTS.getByName(`${repository.id}:${number}`);
}

export function cron() {
  return handler.scheduled(createScheduledController({ cron: "*/10 * * * *" }), env);
}

/** The records in D1, oldest first. */
export async function storedRecords() {
  const { results } = await env.DB.prepare("SELECT digest, entry FROM records ORDER BY pr, seq").all();
  return results.map(({ digest, entry }) => ({ digest, entry: JSON.parse(entry) }));
}
