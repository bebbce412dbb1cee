import { findMerges } from "../../src/cli/audit/from-clone.ts";
import type { Clone } from "../../src/git/clone.ts";
import type { LocalChange } from "../../src/git/git-evidence.ts";

export type RealPull = LocalChange & { pull: { number: number } };

/** Every `refs/pull/N/head` of a clone, against the default branch just before its merge or its last commit. */
export async function realPulls(clone: Clone): Promise<RealPull[]> {
  const rows = async (...args: string[]) =>
    (await clone.git(...args))
      .trim()
      .split("\n")
      .map((row) => row.split(" "));
  const { merges } = await findMerges(clone, await clone.resolve("HEAD"), { since: "" });
  const merged = new Map(merges.map((merge) => [merge.pr, merge]));
  const branch = await rows("log", "--first-parent", "--format=%H %ct", "HEAD");
  const format = "--format=%(refname) %(objectname) %(committerdate:unix)";
  return (await rows("for-each-ref", format, "refs/pull/*/head"))
    .map(([ref, head, seconds]) => {
      const number = Number(ref.split("/")[2]);
      const [before] = branch.find(([id, time]) => id !== head && +time <= +seconds) ?? branch.at(-1);
      const { parent = before, mergedAt = new Date(seconds * 1000).toISOString() } = merged.get(number) ?? {};
      return { base: parent, head, at: mergedAt, pull: { number, repository: null } };
    })
    .sort((one, other) => one.pull.number - other.pull.number);
}
