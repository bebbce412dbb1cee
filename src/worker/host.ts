import type { GitHubApp } from "../github/app.ts";
import type { ReadCache } from "../github/read/read-cache.ts";
import type { PackSet } from "../policy/pack-set.ts";
import type { Archive } from "../records/archive.ts";
import type { EvaluationQueue } from "./evaluation-queue.ts";
import type { Log } from "./log.ts";
import type { Objects } from "./messages.ts";
import type { ObjectStorage } from "./stored.ts";

/** All that the Worker's logic uses of the outside world, so that a simulation can stand in for it. */
export interface Services {
  /** Milliseconds since 1970. */
  now(): number;
  app: GitHubApp;
  cache: ReadCache;
  packs: PackSet;
  archive: Archive;
  objects: Objects;
  evaluations: EvaluationQueue;
  log: Log;
  publicUrl: string | null;
}

/** What a Durable Object adds to them. */
export interface Host extends Services {
  storage: ObjectStorage;
  /** Replaces the one alarm. Null clears it. */
  setAlarm(at: number | null): Promise<void>;
  /** It never ends once the signal is aborted. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}
