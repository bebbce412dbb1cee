import type { Evidence } from "../../core/evidence/evidence.ts";
import { type Exchange, recording } from "../../core/evidence/recorded.ts";
import type { Verdict } from "../../engine/evaluation.ts";
import type { Target } from "../../github/publish/target.ts";
import { type GitHubPull, gitHubPull } from "../../github/read/github-pull.ts";
import { mergeFacts } from "../../github/read/kept-facts.ts";
import type { ReadBudget } from "../../github/read/read-budget.ts";
import type { Ledger } from "../../records/ledger.ts";
import { MINUTE } from "../durations.ts";
import type { Host } from "../host.ts";
import type { PullAddress } from "../messages.ts";
import type { StoredValue } from "../stored.ts";
import type { Memory } from "./memory.ts";
import type { Schedule } from "./schedule.ts";

/** An attempt that has not read all that it needs by then is given up. */
export const READ_WITHIN = 2 * MINUTE;

/** One try at bringing a pull request's published verdict up to date. */
export interface Attempt extends Host, Target {
  pull: PullAddress;
  ledger: Ledger;
  memory: StoredValue<Memory>;
  schedule: Schedule;
  budget: ReadBudget;
  /** Whether an event has arrived since it began, so that what it read may be out of date. */
  hasNewerEvent(): boolean;
}

/** One view of the pull request, with a note of all that was asked. */
export interface Reading {
  readAt: number;
  source: GitHubPull;
  evidence: Evidence;
  exchanges: Exchange[];
}

export function openReading({ github, pull, cache, budget, memory, now }: Attempt): Reading {
  const readAt = now();
  const options = { now: new Date(readAt).toISOString(), kept: memory.value.facts, cache, budget };
  const source = gitHubPull(github.reader(), pull, options);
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
