import * as z from "zod";
import {
  type CheckContext,
  code,
  conclude,
  defineCheck,
  type Finding,
  findingFromError,
  type LinkedPull,
  oneOrMany,
  pattern,
} from "../../engine/pack-api.ts";
import { issueReferences } from "./description-text.ts";

/** No event tells us when a pull request of another repository merges. */
const RECHECK_MS = 30 * 60_000;
const MAX_LINKED_PULLS = 20;

const options = z.strictObject({
  url: oneOrMany(pattern).describe("A regular expression that the link must match"),
  what: z.string().default("the required page").describe("What to call it in messages"),
  item: z.string().optional().describe("The item that the link must stand on; by default, anywhere"),
  merged: z.boolean().default(false).describe("Each matching link must be a merged pull request"),
});

async function lookUp({ evidence, pull }: CheckContext, url: string): Promise<LinkedPull | null> {
  const path = url.toLowerCase().startsWith(`${pull.serverUrl.toLowerCase()}/`)
    ? url.slice(pull.serverUrl.length)
    : "";
  const { repository, number } =
    /^\/(?<repository>[\w.-]+\/[\w.-]+)\/pull\/(?<number>\d{1,9})(?:[/?#]|$)/.exec(path)?.groups ?? {};
  return repository ? evidence.linkedPull(repository, Number(number)) : null;
}

async function requireMerged(context: CheckContext, url: string): Promise<Finding[]> {
  const linked = await lookUp(context, url);
  if (!linked)
    return [
      {
        level: "fail",
        message: `${code(url)} is not a pull request that can be found.`,
        fix: "Correct the link.",
      },
    ];
  if (linked.state === "merged") return [];
  const fix = linked.state === "open" ? "Get it merged first." : "Link the pull request that was merged.";
  return [{ level: "fail", message: `The linked pull request is ${linked.state}, not merged.`, url, fix }];
}

/** The addresses that GitHub makes of `#7` and `owner/repo#7` in a signer's words. */
function issueUrls({ signoffs, pull }: CheckContext, item: string | undefined): string[] {
  return signoffs
    .flatMap(({ words, answers }) =>
      issueReferences(item ? (answers[item]?.words ?? "") : words, pull.serverUrl),
    )
    .map(
      ({ repository, number }) =>
        `${pull.serverUrl}/${repository ?? pull.repository ?? "OWNER/NAME"}/issues/${number}`,
    );
}

export const link = defineCheck({
  meta: { id: "link", title: "Link", needsSignoff: true },
  options,
  async run(context, { url: patterns, what, item, merged }) {
    const links = context.signoffs
      .flatMap((signoff) => signoff.links)
      .filter((each) => !item || each.item === item);
    // A number does not say whether it is a pull request, so `merged` goes by addresses alone.
    const written = [...links.map(({ url }) => url), ...(merged ? [] : issueUrls(context, item))];
    const urls = [...new Set(written)].filter((url) => patterns.some((wanted) => wanted.test(url)));
    if (urls.length === 0) {
      const fix = `Edit the sign-off and add the link${item ? ` on the ${code(item)} item` : ""}.`;
      return conclude([{ level: "fail", message: `The sign-off has no link to ${what}.`, fix }], "");
    }
    if (!merged) return { ...conclude([], `The sign-off links ${what}.`), url: urls[0] };
    if (urls.length > MAX_LINKED_PULLS) {
      return conclude(
        [{ level: "unreadable", message: `The sign-off links over ${MAX_LINKED_PULLS} pull requests.` }],
        "",
      );
    }
    const looked = urls.map((url) =>
      requireMerged(context, url).catch((error: unknown) => [findingFromError(error)]),
    );
    const findings = (await Promise.all(looked)).flat();
    const recheckAt =
      findings.length > 0 ? new Date(Date.parse(context.now) + RECHECK_MS).toISOString() : undefined;
    return { ...conclude(findings, `The sign-off links ${what}, which is merged.`), url: urls[0], recheckAt };
  },
});
