import type { Archive } from "../../src/records/archive.ts";
import type { Stage } from "./stage.ts";

/** Wraps the methods of an archive, or of its class's prototype, and gives the switch that makes them fail. */
export function makeFallible(archive: Archive): Stage["setArchive"] {
  let state = "up";
  for (const method of ["count", "lacking", "addBlobs", "addRecords"]) {
    const real = archive[method];
    archive[method] = async function (argument: unknown) {
      if (state === "down") throw new Error("D1 is down.");
      const result = await real.call(this, argument);
      if (state === "after-write" && method.startsWith("add")) throw new Error("D1 timed out.");
      return result;
    };
  }
  return (wanted) => {
    state = wanted;
  };
}
