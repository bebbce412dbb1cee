import type { Clone } from "../../git/clone.ts";

export interface MergedPull {
  pr: number;
  title: string;
  mergedAt: string;
  /** The commit that landed it. */
  commit: string;
  /** The branch just before. */
  parent: string;
}

export interface Span {
  /** From this moment, and before `until`. */
  since: string;
  until?: string;
}

const TRUE_MERGE = /^Merge pull request #(?<pr>\d{1,10})\b/;
// The last number is its own: a revert quotes another one, and people add tags such as [skip ci] after it.
const SQUASH = /\(#(?<pr>\d{1,10})\)(?:\s?\[[^[\]]*\])*$/;

function mergedPullOf(parent: string, commit: string, mergedAt: string, message: string): MergedPull | null {
  const [subject = "", ...body] = message.split("\n").map((line) => line.trim());
  const merged = TRUE_MERGE.exec(subject);
  const squashed = SQUASH.exec(subject);
  const pr = Number((merged ?? squashed)?.groups?.pr);
  if (!pr || !parent) return null;
  const title = merged ? (body.find(Boolean) ?? subject) : subject.slice(0, squashed?.index).trim();
  return { pr, title, mergedAt, commit, parent };
}

/** The pull requests that landed on a branch, oldest first, and how many of its commits name none. */
export async function findMerges(
  clone: Clone,
  tip: string,
  { since, until }: Span,
): Promise<{ merges: MergedPull[]; unnumbered: number }> {
  // Git's own --since stops at the first older commit, and commit dates need not be in order.
  const log = await clone.git(
    "log",
    "--first-parent",
    "--reverse",
    "-z",
    "--format=%H %ct %P%n%B",
    tip,
    "--",
  );
  const landed = log.split("\0").flatMap((text) => {
    const headerEnd = text.indexOf("\n");
    const [commit = "", seconds, parent = ""] = text.slice(0, headerEnd).split(" ");
    if (!seconds) return [];
    const at = new Date(Number(seconds) * 1000).toISOString();
    if (at < since || (until !== undefined && at >= until)) return [];
    return [mergedPullOf(parent, commit, at, text.slice(headerEnd + 1))];
  });
  const merges = landed.filter((merge) => merge !== null);
  return { merges, unnumbered: landed.length - merges.length };
}
