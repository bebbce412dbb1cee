import type { BlobReader } from "../../src/records/blobs.ts";
import type { AuditRecord } from "../../src/records/record.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import type { Pull } from "../stand-in/world/pull.ts";

/** Objects are named `REPOSITORY_ID:NUMBER`, or by the installation's id. */
export interface StageHooks {
  onAlarm(object: string): void;
  /** Before each call that an object makes to GitHub. */
  onCall(object: string, url: string, init: RequestInit): Promise<void>;
  /** Asked likewise, where the stage can kill an evaluation or hold up its call for that many milliseconds. */
  mishap(object: string, url: string, init: RequestInit): "dies" | number | undefined;
}

/** Where a history is played: the Worker beside the stand-in, on a clock that moves only when told to. */
export interface Stage {
  github: StandIn;
  hooks: StageHooks | undefined;
  pass(ms: number): Promise<void>;
  cron(): Promise<void>;
  restart(object: string): unknown;
  /** `after-write` takes a write and then fails. */
  setArchive(state: "up" | "down" | "after-write"): unknown;
  /** What the archive holds of a pull request, oldest first. */
  archived(pull: Pull): Promise<{ records: AuditRecord[]; read: BlobReader }>;
}

export const objectName = ({ repository, number }: Pull) => `${repository.id}:${number}`;
