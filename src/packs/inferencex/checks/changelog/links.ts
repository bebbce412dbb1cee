import { code, type Finding, type PullContext } from "../../../../engine/pack-api.ts";
import type { ChangelogEntry } from "./entry.ts";

/** The URL of this repository's pull requests, up to the number. */
function pullUrlStart({ pull }: PullContext): string {
  return `${pull.serverUrl}/${pull.repository}/pull/`;
}

/** A local clone may be a fork's, so the policy's own repository counts too. */
function afterStart(context: PullContext, link: string): string | undefined {
  const starts = [pullUrlStart(context), `${context.pull.serverUrl}/${context.policy.repository}/pull/`];
  const start = starts.find((each) => link.startsWith(each));
  return start && link.slice(start.length);
}

export function isPullLink(context: PullContext, link: string): boolean {
  return /^\d+$/.test(afterStart(context, link) ?? "");
}

/** A new entry links its own pull request, or holds the placeholder that is filled in at the merge. */
export function linkFindings(
  context: PullContext,
  { link, path }: ChangelogEntry,
  placeholder: string,
): Finding[] {
  if (!link) return [];
  const { number } = context.pull;
  const ending = afterStart(context, link.value);
  if (link.value === placeholder || ending === placeholder || ending === String(number)) return [];
  const place = { path, line: link.line };
  if (number === null && isPullLink(context, link.value)) {
    const message = `The entry links pull request ${ending}, and this run does not know its own number.`;
    return [{ level: "judgement", message, ...place, fix: "Give the number with `--pr`." }];
  }
  const expected = pullUrlStart(context) + (number ?? placeholder);
  const fix = `Write ${code(expected)}, or ${code(placeholder)}, which is filled in at the merge.`;
  const loosely = `${link.value.toLowerCase().replace(/[#?]/, "/")}/`;
  if (number !== null && loosely.startsWith(`${expected.toLowerCase()}/`)) {
    return [
      {
        level: "warn",
        message: `The link ${code(link.value)} leads here, but the merge tool takes only the exact URL.`,
        ...place,
        fix,
      },
    ];
  }
  const message = isPullLink(context, link.value)
    ? `The new entry links pull request ${ending}, and this is pull request ${number}.`
    : `The new entry's link is ${code(link.value)}, which is neither this pull request's URL nor ${code(placeholder)}.`;
  return [{ level: "fail", message, ...place, fix }];
}
