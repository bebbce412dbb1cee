import { abortAllDurableObjects, runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { vi } from "vitest";
import { D1Archive } from "../../src/records/d1-archive.ts";
import { cron, deployed, stopClock, storedRecords } from "../worker/in-workerd.ts";
import { makeFallible } from "./fallible-archive.ts";
import { objectName, type Stage } from "./stage.ts";

const setArchive = makeFallible(D1Archive.prototype);

const stubOf = (name: string) => (name.includes(":") ? env.PULL_REQUESTS : env.INSTALLATIONS).getByName(name);
const advanceTo = (time: number) => vi.setSystemTime(Math.max(Date.now(), time));

/** For one test: the real Durable Objects and D1. Alarms run one at a time, so that each call's object is known. */
export async function workerdStage(): Promise<Stage> {
  stopClock();
  const { github, fetch } = await deployed();
  let running: string | undefined;
  let restartWanted = false;

  // The stand-in stamps acts a second apart, and the clock keeps up with it.
  const stamp = github.stamp.bind(github);
  github.stamp = (options) => {
    const time = stamp(options);
    advanceTo(Date.parse(time));
    return time;
  };
  fetch.mockImplementation(async (url, init) => {
    if (running) await stage.hooks?.onCall(running, String(url), init);
    return github.fetch(url, init);
  });

  async function nextAlarm() {
    const pulls = [...github.repositories.values()].flatMap((repository) => [...repository.pulls.values()]);
    const alarms = [];
    for (const name of [String(github.installationId), ...pulls.map(objectName)])
      alarms.push({
        name,
        at: await runInDurableObject(stubOf(name), (_, { storage }) => storage.getAlarm()),
      });
    return alarms.filter(({ at }) => at !== null).sort((one, other) => one.at - other.at)[0];
  }

  async function pass(ms: number) {
    const end = Date.now() + ms;
    for (;;) {
      if (restartWanted) await abortAllDurableObjects();
      restartWanted = false;
      const next = await nextAlarm();
      if (!next || next.at > Math.max(end, Date.now())) break;
      advanceTo(next.at);
      running = next.name;
      stage.hooks?.onAlarm(running);
      await runDurableObjectAlarm(stubOf(running));
      running = undefined;
    }
    advanceTo(end);
  }

  const stage: Stage = {
    github,
    hooks: undefined,
    pass,
    cron,
    // Between alarms only: the runtime does not retry an alarm that a test has run.
    restart() {
      restartWanted = true;
    },
    setArchive,
    archived: async ({ number }) => ({
      records: (await storedRecords()).filter(({ entry }) => entry.pr === number),
      read: (digests) => new D1Archive(env.DB).texts(digests),
    }),
  };
  return stage;
}
