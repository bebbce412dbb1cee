import { type CheckRunPlace, cancelCheckRun } from "../../github/publish/check-run.ts";
import type { Attempt } from "./attempt.ts";

function without(places: readonly CheckRunPlace[], others: readonly CheckRunPlace[]): CheckRunPlace[] {
  return places.filter(
    (place) => !others.some(({ name, commit }) => name === place.name && commit === place.commit),
  );
}

/** Notes check runs before they are written, since a write may succeed without our hearing of it. */
export function noteSpinning({ memory }: Attempt, places: CheckRunPlace[]): void {
  const added = without(places, memory.value.spinning);
  if (added.length > 0) memory.update({ spinning: [...memory.value.spinning, ...added] });
}

export function noteCompleted({ memory }: Attempt, places: CheckRunPlace[]): void {
  const spinning = without(memory.value.spinning, places);
  if (spinning.length < memory.value.spinning.length) memory.update({ spinning });
}

/** Ends the check runs that we left in progress and no longer keep up, such as those on earlier heads. */
export async function stopSpinning(attempt: Attempt, kept: CheckRunPlace[]): Promise<void> {
  const { github, pull, objects, memory } = attempt;
  const { installationId, repositoryId } = pull;
  for (const place of without(memory.value.spinning, kept)) {
    await cancelCheckRun(github, pull.repository, place);
    // Another pull request may have that commit, and must then put its own verdict back.
    const reason = { cause: "check.released", delivery: memory.value.reason.delivery, quiet: true };
    await objects.signal({ ...reason, kind: "check", installationId, repositoryId, commit: place.commit });
    noteCompleted(attempt, [place]);
  }
}
