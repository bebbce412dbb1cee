import { DurableObject } from "cloudflare:workers";
import type { Pack } from "../core/pack.ts";
import type { GitHubApp } from "../github/app.ts";
import { ReadCache } from "../github/read/read-cache.ts";
import { withBuiltInPacks } from "../packs/built-in.ts";
import { D1Archive } from "../records/d1-archive.ts";
import { summarize } from "../records/summary-tables.ts";
import { describeError } from "../text/describe-error.ts";
import { runCron } from "./cron.ts";
import type { Env, InstallationMethods, PullRequestMethods } from "./env.ts";
import { EvaluationQueue } from "./evaluation-queue.ts";
import type { Host, Services } from "./host.ts";
import { Dispatcher } from "./installation/dispatcher.ts";
import { consoleLog } from "./log.ts";
import {
  type News,
  type Objects,
  type Peer,
  type PullAddress,
  pullKey,
  type Signal,
  type Summary,
  type Wake,
} from "./messages.ts";
import { Gate } from "./pull/gate.ts";
import { routes } from "./routes.ts";
import { appFor, readSettings, type Settings } from "./settings.ts";

/** Some 25,000 records, which keeps a cron run well within its CPU time and its 1,000 queries. */
const SUMMARY_ROUNDS = 50;

type ObjectClass<Methods> = new (state: DurableObjectState, env: Env) => Methods;

/** What a deployment of your own may add or replace. */
export interface WorkerOptions {
  /** Packs of your own. They are part of the deployment; a repository cannot add any. */
  packs?: readonly Pack[];
  /** Milliseconds since 1970. Waits are measured on it, so it must tick. */
  now?: (env: Env) => number;
}

/** What a Worker's entry file exports: the handler as its default, and the two classes under these names. */
export interface WorkerParts {
  handler: ExportedHandler<Env>;
  PullRequestObject: ObjectClass<PullRequestMethods>;
  InstallationObject: ObjectClass<InstallationMethods>;
}

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, Math.max(0, ms));
    signal?.addEventListener("abort", () => clearTimeout(timer));
  });
}

function objectsOf({ PULL_REQUESTS, INSTALLATIONS }: Env): Objects {
  return {
    wake: (wake) => PULL_REQUESTS.getByName(pullKey(wake.pull)).wake(wake),
    signal: (signal) => INSTALLATIONS.getByName(String(signal.installationId)).signal(signal),
    report: (pull, summary) => INSTALLATIONS.getByName(String(pull.installationId)).report(pull, summary),
    news: (pull) => INSTALLATIONS.getByName(String(pull.installationId)).news(pull),
    hold: (pull, head) => INSTALLATIONS.getByName(String(pull.installationId)).hold(pull, head),
  };
}

/**
 * Makes the Worker and its two Durable Objects. It throws if a pack is malformed or takes a name that exists.
 *
 * @example
 * const worker = createWorker({ packs: [size] });
 * export const { PullRequestObject, InstallationObject } = worker;
 * export default worker.handler;
 */
export function createWorker({
  packs: added,
  now: clock = () => Date.now(),
}: WorkerOptions = {}): WorkerParts {
  // Tokens, rate limits and file contents are shared by all that runs in one isolate.
  const cache = new ReadCache();
  const evaluations = new EvaluationQueue();
  const packs = withBuiltInPacks(added);
  let known: { identity: string; app: GitHubApp } | undefined;

  function servicesFor(env: Env, settings: Settings = readSettings(env)): Services {
    const now = (): number => clock(env);
    const identity = `${settings.apiUrl} ${settings.appId} ${settings.privateKey}`;
    if (known?.identity !== identity) known = { identity, app: appFor(settings, now) };
    const { publicUrl } = settings;
    const archive = new D1Archive(env.DB);
    return {
      now,
      app: known.app,
      cache,
      evaluations,
      packs,
      archive,
      objects: objectsOf(env),
      log: consoleLog,
      publicUrl,
    };
  }

  function hostFor({ storage }: DurableObjectState, env: Env): Host {
    const services = servicesFor(env);
    // An alarm that sets itself for the present moment can stall.
    const setAlarm = (at: number | null): Promise<void> =>
      at === null ? storage.deleteAlarm() : storage.setAlarm(Date.now() + Math.max(1, at - services.now()));
    return { ...services, storage: storage.kv, setAlarm, sleep };
  }

  class PullRequestObject extends DurableObject<Env> {
    readonly #gate = new Gate(hostFor(this.ctx, this.env));

    wake(wake: Wake): Promise<void> {
      return this.#gate.wake(wake);
    }

    override alarm(): Promise<void> {
      return this.#gate.alarm();
    }
  }

  class InstallationObject extends DurableObject<Env> {
    readonly #dispatcher = new Dispatcher(hostFor(this.ctx, this.env));

    signal(signal: Signal): Promise<void> {
      return this.#dispatcher.signal(signal);
    }

    report(pull: PullAddress, summary: Summary | null): Promise<Peer[]> {
      return this.#dispatcher.report(pull, summary);
    }

    news(pull: PullAddress): Promise<News> {
      return this.#dispatcher.news(pull);
    }

    hold(pull: PullAddress, head: string): Promise<void> {
      return this.#dispatcher.hold(pull, head);
    }

    override alarm(): Promise<void> {
      return this.#dispatcher.alarm();
    }
  }

  const handler: ExportedHandler<Env> = {
    fetch: routes(servicesFor).fetch,
    async scheduled(_event, env): Promise<void> {
      await runCron(servicesFor(env));
      await summarize(env.DB, SUMMARY_ROUNDS).catch((error: unknown) =>
        consoleLog("summary.failed", { error: describeError(error) }),
      );
    },
  };
  return { handler, PullRequestObject, InstallationObject };
}
