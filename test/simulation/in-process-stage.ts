import { InProcess } from "../worker/in-process.ts";
import { makeFallible } from "./fallible-archive.ts";
import type { Stage } from "./stage.ts";

export function inProcessStage(): Stage & { worker: InProcess } {
  const worker = new InProcess();
  const { archive } = worker;

  const stage: ReturnType<typeof inProcessStage> = {
    worker,
    github: worker.github,
    hooks: undefined,
    pass: (ms) => worker.pass(ms),
    cron: () => worker.cron(),
    restart: (name) => worker.objects.get(name)?.restart(),
    setArchive: makeFallible(archive),
    archived: async ({ number }) => ({
      records: [...archive.records.values()].filter(({ entry }) => entry.pr === number),
      read: (digests) => archive.texts(digests),
    }),
  };
  worker.onAlarm = (name) => stage.hooks?.onAlarm(name);
  worker.onCall = (name, url, init) => stage.hooks?.onCall(name, url, init);
  worker.mishap = (name, url, init) => stage.hooks?.mishap(name, url, init);
  return stage;
}
