import { GitHubApp } from "../../src/github/app.ts";
import { GitHubClient } from "../../src/github/client.ts";
import { ReadCache } from "../../src/github/read/read-cache.ts";
import { Ledger } from "../../src/records/ledger.ts";
import { runCron } from "../../src/worker/cron.ts";
import { EvaluationQueue } from "../../src/worker/evaluation-queue.ts";
import type { Host, Services } from "../../src/worker/host.ts";
import { Dispatcher } from "../../src/worker/installation/dispatcher.ts";
import type { LogFields } from "../../src/worker/log.ts";
import { type Objects, pullKey } from "../../src/worker/messages.ts";
import { Gate } from "../../src/worker/pull/gate.ts";
import { routes } from "../../src/worker/routes.ts";
import { MemoryArchive } from "../records/memory.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import { packs } from "../support/packs.ts";
import { LocalObject } from "./local-object.ts";

export const START = Date.parse("2026-08-10T09:00:00Z");
const MAX_ALARMS_AT_ONE_TIME = 1000;

const app = routes((env) => (env as unknown as { services: Services }).services);

/** The Worker's real logic and routes beside the GitHub stand-in, on a clock that moves only when told to. */
export class InProcess {
  readonly github: StandIn;
  readonly archive = new MemoryArchive();
  readonly logs: (LogFields & { event: string })[] = [];
  readonly objects = new Map<string, LocalObject<Gate | Dispatcher>>();
  readonly services: Services;
  /** Asked before each call of an object. Returning true fails it. */
  isUnreachable: () => boolean = () => false;
  /** Told before each call that an object makes to GitHub. */
  onCall: ((object: string, url: string, init?: RequestInit) => unknown) | undefined;
  /** Asked likewise. The object then dies, as when its heap runs out, or the call takes that many milliseconds. */
  mishap: ((object: string, url: string, init?: RequestInit) => "dies" | number | undefined) | undefined;
  onAlarm: ((object: string) => void) | undefined;
  sharesIsolate = false;
  #time: number;

  constructor(start = START) {
    this.#time = start;
    this.github = new StandIn({ now: () => this.#time, webhook: (request) => this.fetch(request) });
    const { apiUrl, fetch, app: identity } = this.github;
    const now = () => this.now();
    this.services = {
      now,
      app: new GitHubApp({ appId: identity.id, privateKey: identity.privateKey, apiUrl, fetch, now }),
      cache: new ReadCache(),
      packs,
      archive: this.archive,
      evaluations: new EvaluationQueue(),
      objects: this.#stubs(),
      log: (event, fields) => this.logs.push({ event, ...fields }),
      publicUrl: "https://signoff.example",
    };
  }

  /** The stand-in stamps acts a second apart, and the clock keeps up with it. */
  now() {
    this.#time = Math.max(this.#time, Date.parse(this.github.stamp({ act: false })));
    return this.#time;
  }

  async fetch(request: Request) {
    const { app: identity, apiUrl } = this.github;
    return app.fetch(request, {
      GITHUB_APP_ID: String(identity.id),
      GITHUB_PRIVATE_KEY: identity.privateKey,
      GITHUB_WEBHOOK_SECRET: identity.webhookSecret,
      GITHUB_API_URL: apiUrl,
      services: this.services,
    });
  }

  /** Lets time pass, running each alarm as it falls due. Alarms that are due together interleave. */
  async pass(ms: number) {
    const end = this.now() + ms;
    this.github.noteState();
    for (let rounds = 0; ; rounds++) {
      const next = Math.min(...[...this.objects.values()].map(({ nextAt }) => nextAt));
      if (next > Math.max(end, this.now())) break;
      if (next > this.now()) rounds = 0;
      if (rounds > MAX_ALARMS_AT_ONE_TIME) throw new Error("An alarm keeps setting itself for now.");
      this.#time = Math.max(this.now(), next);
      const due = [...this.objects.values()].filter(({ nextAt }) => nextAt <= this.#time);
      await Promise.all(due.map((object) => object.runAlarm()));
    }
    this.#time = Math.max(this.now(), end);
  }

  /** Delivers all that is waiting, and what that sets off in turn, and gives the Worker a few seconds. */
  async settle() {
    do {
      await this.github.deliverAll();
      await this.pass(5000);
    } while (this.github.outbox.length > 0);
  }

  cron() {
    return runCron(this.services);
  }

  objectOf({ repository, number }: Pull) {
    return this.#object(pullKey({ repositoryId: repository.id, number }), Gate);
  }

  ledgerOf(pull: Pull) {
    const { id: repositoryId, name: repository } = pull.repository;
    return new Ledger(
      this.objectOf(pull).storage,
      { repositoryId, repository, pr: pull.number },
      this.services.archive,
    );
  }

  logged(event: string) {
    return this.logs.filter((line) => line.event === event);
  }

  #object<Logic extends Gate | Dispatcher>(name: string, Kind: new (host: Host) => Logic) {
    if (!this.objects.has(name)) {
      const object: LocalObject<Logic> = new LocalObject(this.services, (host, guard) => {
        const fetch = guard(async (url: string, init?: RequestInit) => {
          const mishap = this.mishap?.(name, url, init);
          if (mishap === "dies") object.restart();
          else if (mishap) await object.sleep(mishap);
          object.openCalls++;
          try {
            if (mishap !== "dies") await this.onCall?.(name, url, init);
            return await guard(this.github.fetch)(url, init);
          } finally {
            object.openCalls--;
          }
        });
        const { wake, signal, report, news, hold } = host.objects;
        const objects = {
          wake: guard(wake),
          signal: guard(signal),
          report: guard(report),
          news: guard(news),
          hold: guard(hold),
        };
        // Each object has an isolate to itself, unless a test says otherwise.
        const evaluations = this.sharesIsolate ? host.evaluations : new EvaluationQueue();
        return new Kind({ ...host, evaluations, objects, app: this.#installedApp(fetch) });
      });
      object.onAlarm = () => this.onAlarm?.(name);
      this.objects.set(name, object);
    }
    return this.objects.get(name) as LocalObject<Logic>;
  }

  /** Each life of an object has a client of its own. It is handed its token, since signing for one is slow. */
  #installedApp(fetch: typeof globalThis.fetch) {
    const { github } = this;
    const token = github.issueToken("ghs", { kind: "installation", login: github.botLogin });
    const connection = { apiUrl: github.apiUrl, fetch, now: this.services.now };
    const client = new GitHubClient({ appId: github.app.id, token: async () => token }, connection);
    return { installation: () => client } as unknown as GitHubApp;
  }

  #stubs(): Objects {
    const reach = <Logic extends Gate | Dispatcher>(name: string, Kind: new (host: Host) => Logic) => {
      if (this.isUnreachable()) throw new Error("The object is overloaded.");
      return this.#object(name, Kind).logic;
    };
    return {
      wake: async (wake) => reach(pullKey(wake.pull), Gate).wake(wake),
      signal: async (signal) => reach(String(signal.installationId), Dispatcher).signal(signal),
      report: async (pull, summary) => reach(String(pull.installationId), Dispatcher).report(pull, summary),
      news: async (pull) => reach(String(pull.installationId), Dispatcher).news(pull),
      hold: async (pull, head) => reach(String(pull.installationId), Dispatcher).hold(pull, head),
    };
  }
}
