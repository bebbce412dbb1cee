import { pullPath } from "../../dashboard/paths.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import type { RecordLink } from "../../engine/render/comment.ts";
import type { Attempt } from "./attempt.ts";
import type { Reading } from "./reading.ts";

export interface Recorded {
  /** As it was recorded. With no news that is an earlier one, so that nothing is rewritten. */
  evaluation: Evaluation;
  link: RecordLink & { digest: string };
}

/** Commits a verdict to the object's storage. Only what comes back from here is published. */
export function record(attempt: Attempt, { exchanges }: Reading, evaluation: Evaluation): Recorded {
  const { ledger, memory, pull, publicUrl } = attempt;
  const stored = ledger.recordVerdict(evaluation, exchanges, memory.value.earlier);
  const url = publicUrl ? publicUrl + pullPath(pull.repository, pull.number) : undefined;
  return { evaluation: ledger.evaluationOf(stored), link: { digest: stored.digest, url } };
}
