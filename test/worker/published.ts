import type { Pull } from "../stand-in/world/pull.ts";

const MARKER = /^<!-- [^>]* verdict=(?<verdict>[A-Z_]+) head=(?<head>\w+)/;

/** The verdict comments that have not been superseded. */
export function liveComments(pull: Pull) {
  return pull.botComments().flatMap((post) => {
    const { verdict, head } = MARKER.exec(post.body)?.groups ?? {};
    return verdict ? [{ post, verdict: verdict.replace("_", " "), head }] : [];
  });
}

/** The conclusion of the check run on a commit, or else its status. */
export function checkOn(pull: Pull, commit = pull.head) {
  const run = pull.repository.checkRun(commit);
  return run && (run.conclusion ?? run.status);
}

/** What a person sees on the pull request. */
export function shown(pull: Pull) {
  return { check: checkOn(pull), comments: liveComments(pull).map(({ verdict }) => verdict) };
}

export const APPROVED = { check: "success", comments: ["APPROVED"] };
export const REJECTED = { check: "failure", comments: ["REJECTED"] };
export const PENDING = { check: "in_progress", comments: ["PENDING"] };
export const UNSIGNED = { check: "in_progress", comments: [] };

export function verdictText(pull: Pull) {
  return liveComments(pull).at(-1)?.post.body;
}
