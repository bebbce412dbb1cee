import { decompress } from "../../src/audit/blobs.ts";
import { InProcess } from "../worker/in-process.ts";
import type { Stage } from "./stage.ts";

export function inProcessStage(): Stage & { worker: InProcess } {
  const worker = new InProcess();
  const { archive } = worker;
  let archiveState = "up";
  for (const method of ["count", "lacking", "addBlobs", "addRecords"]) {
    const real = archive[method].bind(archive);
    archive[method] = async (argument) => {
      if (archiveState === "down") throw new Error("D1 is down.");
      const result = await real(argument);
      if (archiveState === "after-write" && method.startsWith("add")) throw new Error("D1 timed out.");
      return result;
    };
  }

  const stage: ReturnType<typeof inProcessStage> = {
    worker,
    github: worker.github,
    hooks: undefined,
    pass: (ms) => worker.pass(ms),
    cron: () => worker.cron(),
    restart: (name) => worker.objects.get(name)?.restart(),
    setArchive(state) {
      archiveState = state;
    },
    archived: async ({ number }) => ({
      records: [...archive.records.values()].filter(({ entry }) => entry.pr === number),
      read: async (digests) =>
        new Map(
          digests
            .filter((each) => archive.blobs.has(each))
            .map((each) => [each, decompress(archive.blobs.get(each))]),
        ),
    }),
  };
  worker.onAlarm = (name) => stage.hooks?.onAlarm(name);
  worker.onCall = (name, url, init) => stage.hooks?.onCall(name, url, init);
  return stage;
}
