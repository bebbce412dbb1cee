import type { Evidence } from "../../core/evidence/evidence.ts";
import { type Exchange, recording } from "../../core/evidence/recorded.ts";
import { gitHubPull } from "../../github/read/github-pull.ts";
import { mergeFacts } from "../../github/read/kept-facts.ts";
import type { Attempt } from "./attempt.ts";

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
