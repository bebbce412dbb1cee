import {
  code,
  counted,
  type Finding,
  fingerprint,
  listed,
  type PullContext,
} from "../../../../engine/pack-api.ts";
import { type ChangelogChange, changelogBlocks, changelogPlaces, compareChangelogs } from "./change.ts";
import type { ChangelogEntry } from "./entry.ts";
import { isPullLink } from "./links.ts";

/** The change, less what the target branch has done as well since the merge base, as after a cherry-pick. */
export async function ownPart(context: PullContext, change: ChangelogChange): Promise<ChangelogChange> {
  const places = changelogPlaces(context);
  const [old, tip] = await Promise.all([context.base.readFirst(places), context.rules.readFirst(places)]);
  if (!tip || tip.blob === old?.blob) return change;
  const theirs = compareChangelogs(old, tip);
  const isNotIn = (entries: ChangelogEntry[]): ((entry: ChangelogEntry) => boolean) => {
    const known = new Set(entries.map(({ node }) => fingerprint(node)));
    return ({ node }) => !known.has(fingerprint(node));
  };
  const isOwnLink = isNotIn(theirs.relinked.map(({ after }) => after));
  return {
    ...change,
    added: change.added.filter(isNotIn(theirs.added)),
    removed: change.removed.filter(isNotIn(theirs.removed)),
    relinked: change.relinked.filter(({ after }) => isOwnLink(after)),
  };
}

function removals(context: PullContext, { removed, path }: ChangelogChange): Finding[] {
  const [first] = removed;
  if (!first) return [];
  const links = removed.map(({ link, line }) =>
    link ? code(link.value.replace(/^.*\/(?=pull\/)/, "")) : `line ${line}`,
  );
  return [
    {
      level: "fail",
      message: `This pull request removes or alters ${counted(removed.length, "old entry", "old entries")} (${listed(links)}), and the changelog only grows.`,
      path,
      fix: "Restore the old entries as they were, and describe this change in a new one at the end.",
      related: [{ path: first.path, line: first.line, commit: context.base.commit }],
    },
  ];
}

function relinkings(context: PullContext, { relinked, added, path }: ChangelogChange): Finding[] {
  return relinked.flatMap(({ before, after }): Finding[] => {
    const [old, link] = [before.link?.value ?? "", after.link?.value ?? ""];
    if (added.length === 0 && isPullLink(context, link)) return [];
    const reason =
      added.length > 0 ? "in a pull request that also adds entries" : "which is no pull request's URL";
    const message = `An old entry's link changes from ${code(old)} to ${code(link)}, ${reason}.`;
    const fix = "Restore it. An old link may be corrected only in a pull request that adds no entry.";
    return [{ level: "fail", message, path, line: after.link?.line ?? after.line, fix }];
  });
}

export function historyFindings(context: PullContext, change: ChangelogChange): Finding[] {
  return [...removals(context, change), ...relinkings(context, change)];
}

/** What the sweep lets through, but the merge tool refuses. */
export function layoutFindings({ file, added, path }: ChangelogChange): Finding[] {
  const findings: Finding[] = [];
  const blocks = changelogBlocks(file);
  const [first] = added;
  if (first && first.line < (blocks.at(-added.length)?.line ?? 0)) {
    const message = "A new entry stands before old ones, and the merge tool expects it at the end.";
    findings.push({ level: "warn", message, path, line: first.line, fix: "Move it to the end of the file." });
  }
  if (file?.text && !file.text.endsWith("\n")) {
    const message = "The changelog does not end with a line break, which its validator demands.";
    findings.push({ level: "warn", message, path, line: file.text.split("\n").length, fix: "Add one." });
  }
  return findings;
}
