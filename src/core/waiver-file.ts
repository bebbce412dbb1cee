import * as z from "zod";
import { EvidenceError } from "../text/evidence-error.ts";
import { globMatcher } from "../text/globs.ts";
import { replaceComments } from "../text/markdown-lines.ts";
import { code, listed } from "../text/phrases.ts";
import { sha256Of } from "../text/sha256.ts";
import type { SourceFile } from "../text/source-file.ts";
import type { CheckContext } from "./check.ts";
import { oneOrMany, pattern } from "./fields.ts";
import type { Finding } from "./outcome.ts";
import { missingTopics } from "./waiver-topics.ts";

export const MAX_WAIVER_LENGTH = 256 * 1024;
const NUMBER = "{number}";

/** The options that describe a waiver file, to spread into a check's own. */
export const waiverRuleShape = {
  file: oneOrMany(z.string().includes(NUMBER, { error: `expected a path with ${NUMBER} in it` }))
    .refine((paths) => paths.length > 0, "expected a path")
    .describe(`Where the waiver goes, with ${NUMBER} for the pull request's number`),
  topics: z
    .record(z.string(), pattern)
    .default({})
    .describe("What it must state: each topic's name, and a pattern for its heading or wording"),
  links: z
    .record(z.string(), pattern)
    .default({})
    .describe("What it must link: each link's name, and a pattern for its address"),
  linked: z.boolean().default(false).describe("A sign-off must link the waiver"),
};
/** The parsed options of `waiverRuleShape`. */
export type WaiverRule = z.infer<z.ZodObject<typeof waiverRuleShape>>;

export type Waiver =
  /** `fix` says what to add. */
  | { file: null; absence: string; fix: string }
  /** `findings` say what it still lacks. */
  | { file: SourceFile; findings: Finding[] };

/** Tells whether a path is the waiver of any pull request. */
export function waiverMatcher(rule: WaiverRule): (path: string) => boolean {
  return globMatcher(rule.file.map((path) => path.replaceAll(NUMBER, "+([0-9])")));
}

function ownPaths({ pull, files }: CheckContext, rule: WaiverRule): string[] {
  if (pull.number !== null) return rule.file.map((path) => path.replaceAll(NUMBER, `${pull.number}`));
  const isWaiver = waiverMatcher(rule);
  return files.filter(({ path, status }) => status === "added" && isWaiver(path)).map(({ path }) => path);
}

function absent(context: CheckContext, rule: WaiverRule): Waiver {
  const path = code(ownPaths(context, rule)[0] ?? rule.file[0]?.replaceAll(NUMBER, "<number>") ?? "");
  const isWaiver = waiverMatcher(rule);
  const other = context.files.find((file) => file.status !== "removed" && isWaiver(file.path));
  const contents = [...Object.keys(rule.topics), ...Object.keys(rule.links)];
  const stating = contents.length > 0 ? ` that gives ${listed(contents, { most: 12 })}` : "";
  return {
    file: null,
    absence: `This pull request adds no ${path}${other ? `; ${code(other.path)} belongs to another one` : ""}.`,
    fix: `add a waiver at ${path}${stating}${rule.linked ? ", and link it in the sign-off" : ""}`,
  };
}

function contentFindings({ path, text }: SourceFile, rule: WaiverRule): Finding[] {
  if (text.length > MAX_WAIVER_LENGTH)
    throw new EvidenceError("unreadable", `${code(path)} is over ${MAX_WAIVER_LENGTH / 1024} KB.`, { path });
  const visible = replaceComments(text, () => "");
  const addresses = visible.match(/https?:\/\/[^\s<>()[\]]{1,500}/gi) ?? [];
  const unlinked = Object.entries(rule.links).filter(
    ([, link]) => !addresses.some((address) => link.test(address)),
  );
  const missing = [...missingTopics(visible, rule.topics), ...unlinked.map(([name]) => name)];
  if (missing.length === 0 && visible.trim() !== "") return [];
  const lack =
    missing.length > 0 ? `does not give ${listed(missing, { most: 12, joiner: "or" })}` : "is empty";
  return [
    {
      level: "fail",
      message: `The waiver ${code(path)} ${lack}.`,
      path,
      line: 1,
      fix: "Fill in the waiver.",
    },
  ];
}

function linkFindings({ signoffs, pull }: CheckContext, { path }: SourceFile): Finding[] {
  const tail = path.split("/").slice(-2).join("/").toLowerCase();
  // In a pull request's "Files changed" tab, a file's anchor is the hash of its path.
  const anchor = `#diff-${sha256Of(path)}`;
  const urls = signoffs.flatMap(({ links }) =>
    links.map(({ url }) => url.toLowerCase().replaceAll("%2f", "/")),
  );
  if (signoffs.length === 0 || urls.some((url) => url.includes(tail) || url.includes(anchor))) return [];
  const named = signoffs.some(({ words }) => words.toLowerCase().includes(tail));
  return [
    {
      level: named ? "warn" : "fail",
      message: `The sign-off ${named ? "names but " : ""}does not link the waiver ${code(path)}.`,
      path,
      line: 1,
      fix: "Edit the sign-off to add the link.",
      paste: pull.repository ? `${pull.serverUrl}/${pull.repository}/blob/${pull.head}/${path}` : undefined,
    },
  ];
}

/** The waiver that this pull request itself files. One that it merely inherits, or another's, does not count. */
export async function readWaiver(context: CheckContext, rule: WaiverRule): Promise<Waiver> {
  const file = await context.head.readFirst(
    ownPaths(context, rule).filter((path) => context.paths.includes(path)),
  );
  if (!file) return absent(context, rule);
  return {
    file,
    findings: [...contentFindings(file, rule), ...(rule.linked ? linkFindings(context, file) : [])],
  };
}
