import type { Evidence } from "../../core/evidence/evidence.ts";
import { type Exchange, recording } from "../../core/evidence/recorded.ts";
import type { Verdict } from "../../engine/evaluation.ts";
import type { GitHubClient } from "../../github/client.ts";
import { gitHubPull } from "../../github/read/github-pull.ts";
import { mergeFacts } from "../../github/read/kept-facts.ts";
import type { Ledger } from "../../records/ledger.ts";
import type { Services } from "../host.ts";
import type { PullAddress } from "../messages.ts";
import type { StoredValue } from "../stored.ts";
import type { Memory } from "./memory.ts";

/** One try at bringing a pull request's published verdict up to date. */
export interface Attempt extends Services {
  pull: PullAddress;
  github: GitHubClient;
  ledger: Ledger;
  memory: StoredValue<Memory>;
  /** Whether an event has arrived since it began, so that what it read may be out of date. */
  hasNewerEvent(): boolean;
}

/** `again` asks for another attempt, after a wait that grows. */
export type AttemptResult = "done" | "again";

/** How often to look again for something that a delivery named and the API does not show yet. */
export const MAX_MISSES = 4;

/** One view of the pull request, with a note of all that was asked. */
export interface Reading {
  readAt: number;
  source: ReturnType<typeof gitHubPull>;
  evidence: Evidence;
  exchanges: Exchange[];
}

export function openReading({ github, pull, cache, memory, now }: Attempt): Reading {
  const readAt = now();
  const source = gitHubPull(github, pull, {
    now: new Date(readAt).toISOString(),
    kept: memory.value.facts,
    cache,
  });
  return { readAt, source, ...recording(source.evidence) };
}

/** Whether something could not be read that may be readable later. */
export function isIncomplete({ exchanges }: Reading): boolean {
  return exchanges.some(({ failure }) => failure?.kind === "awaited");
}

/** Keeps the bindings that the reading made, along with what deliveries have told meanwhile. */
export function keepFacts({ memory }: Attempt, { source }: Reading): void {
  memory.update({ facts: mergeFacts(source.kept(), memory.value.facts) });
}

export function passes(verdict: Verdict | null): boolean {
  return verdict === "APPROVED" || verdict === "NOT REQUIRED";
}

/** A step that only a passing verdict must wait for. Any other goes on without it, lest an old approval stand. */
export function requiredForPass<Value>(
  verdict: Verdict,
  step: Promise<Value>,
  fallback: Value,
): Promise<Value> {
  return passes(verdict) ? step : step.catch(() => fallback);
}
