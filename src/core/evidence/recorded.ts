import * as z from "zod";
import { messageOf } from "../../text/describe-error.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import type { Evidence, Question } from "./evidence.ts";
import { ask, askingOnce, evidenceFrom, questionKey } from "./questions.ts";

export const failureSchema = z.object({
  /** `thrown` is any error that is not an `EvidenceError`. */
  kind: z.enum(["awaited", "unreadable", "thrown"]),
  message: z.string(),
  details: z
    .object({ path: z.string(), line: z.number(), commit: z.string(), retryAt: z.string() })
    .partial()
    .optional(),
});
export type Failure = z.infer<typeof failureSchema>;

/** A question, with its answer or with why there was none. */
export interface Exchange {
  question: Question;
  args: unknown[];
  answer?: unknown;
  failure?: Failure;
}

function failureOf(error: unknown): Failure {
  if (error instanceof EvidenceError)
    return { kind: error.kind, message: error.message, details: error.details };
  return { kind: "thrown", message: messageOf(error) };
}

function errorOf({ kind, message, details }: Failure): Error {
  return kind === "thrown" ? new Error(message) : new EvidenceError(kind, message, details);
}

/** Passes questions on to `source`, and notes each outcome in `exchanges` as it arrives. */
export function recording(source: Evidence): { evidence: Evidence; exchanges: Exchange[] } {
  const exchanges: Exchange[] = [];
  const noting = evidenceFrom(async (question, args) => {
    try {
      const answer = await ask(source, question, args);
      exchanges.push({ question, args, answer });
      return answer;
    } catch (error) {
      exchanges.push({ question, args, failure: failureOf(error) });
      throw error;
    }
  });
  return { evidence: askingOnce(noting), exchanges };
}

/**
 * Of several reads that fail together, a check reports the first to arrive.
 * So failures wait until all else has run, and then go in the order that was recorded.
 */
function inRecordedOrder(): (rank: number) => Promise<void> {
  const waiting = new Map<number, (() => void)[]>();
  function releaseFirst(): void {
    const rank = Math.min(...waiting.keys());
    for (const release of waiting.get(rank) ?? []) release();
    waiting.delete(rank);
    if (waiting.size > 0) setTimeout(releaseFirst, 0);
  }
  return (rank) =>
    new Promise((release) => {
      if (waiting.size === 0) setTimeout(releaseFirst, 0);
      waiting.set(rank, [...(waiting.get(rank) ?? []), release]);
    });
}

/** Answers from a record alone. What it does not hold is `awaited`, and is listed in `unanswered`. */
export function recordedEvidence(exchanges: readonly Exchange[]): {
  evidence: Evidence;
  unanswered: Exchange[];
} {
  const ranks = new Map(exchanges.map(({ question, args }, rank) => [questionKey(question, args), rank]));
  const unanswered: Exchange[] = [];
  const waitForTurn = inRecordedOrder();
  const evidence = evidenceFrom(async (question, args) => {
    const rank = ranks.get(questionKey(question, args)) ?? exchanges.length;
    const exchange = exchanges[rank];
    if (exchange && !exchange.failure) return exchange.answer;
    if (!exchange) unanswered.push({ question, args });
    await waitForTurn(rank);
    const message = `The record does not hold ${code([question, ...args].join(" "))}.`;
    throw errorOf(exchange?.failure ?? { kind: "awaited", message });
  });
  return { evidence, unanswered };
}
