import * as z from "zod";
import { EvidenceError } from "../text/evidence-error.ts";
import { spokenLines } from "../text/markdown-lines.ts";
import { code, listed, sameLogin, shortCommit } from "../text/phrases.ts";
import type { PullContext } from "./check.ts";
import { atLeast, type Post, postSchema, roleSchema } from "./evidence/facts.ts";
import { oneOrMany } from "./fields.ts";
import { conclude, type Finding, type Outcome } from "./outcome.ts";

export const MAX_COMMAND_AUTHORS = 50;

/** The options of a check that needs a command in a post, for `findCommand`. */
export const commandRuleSchema = z.strictObject({
  command: oneOrMany(z.string().trim().min(1))
    .refine((usages) => usages.length > 0, "expected at least one command")
    .describe("Its forms; <word> is an argument, [word] an optional one, and <id> or [id] a number"),
  role: roleSchema.default("write").describe("The least role on the repository that may post it"),
  in: oneOrMany(postSchema.shape.kind)
    .default(["comment", "review", "inline"])
    .describe("The kinds of post that may hold it"),
  "author-may-post": z.boolean().default(true).describe("Whether the pull request's author counts"),
  commit: z.enum(["any", "head"]).default("any").describe("With head, each push asks for it again"),
  missing: z.enum(["awaited", "warn", "fail"]).default("awaited").describe("What its absence means"),
});
export type CommandRule = z.infer<typeof commandRuleSchema>;

/** A command, with the post and the line that hold it. */
export interface PostedCommand {
  post: Post;
  author: string;
  line: string;
}

export type CommandSearch = { posted: PostedCommand } | { missing: Finding };

function fitsWord(expected: string, word: string | undefined): boolean {
  const placeholder = /^(?<bracket>[<[])(?<name>.+)[>\]]$/.exec(expected)?.groups;
  if (!placeholder) return word === expected;
  if (word === undefined) return placeholder.bracket === "[";
  return placeholder.name !== "id" || /^\d+$/.test(word);
}

function fitsUsage(usage: string, line: string): boolean {
  const [expected, words] = [usage.split(/\s+/), line.split(/\s+/)];
  return words.length <= expected.length && expected.every((each, index) => fitsWord(each, words[index]));
}

function commandIn(post: Post, rule: CommandRule): PostedCommand[] {
  if (post.author === null || !rule.in.includes(post.kind) || post.reviewState === "dismissed") return [];
  const line = spokenLines(post.body).findLast((each) => rule.command.some((form) => fitsUsage(form, each)));
  return line === undefined ? [] : [{ post, author: post.author, line }];
}

/** Why a command does not count, if it does not. */
async function whyIgnored(
  { evidence, pull }: PullContext,
  rule: CommandRule,
  { post, author }: PostedCommand,
): Promise<string | null> {
  const editor = post.editors.find((each) => !sameLogin(each, author));
  if (editor) return `${code(editor)} edited that post`;
  if (!rule["author-may-post"] && sameLogin(author, pull.author)) return "they opened this pull request";
  if (rule.commit === "head" && post.commit !== pull.head)
    return `it was not posted on the head, ${shortCommit(pull.head)}`;
  const role = await evidence.role(author);
  return atLeast(role, rule.role) ? null : `their role is ${code(role)}`;
}

function missingCommand(rule: CommandRule, refusals: string[]): Finding {
  const forms = rule.command.map((usage) => code(usage));
  const who = `${code(rule.role)} access`;
  return {
    level: rule.missing,
    message: [`Nobody with ${who} has posted ${listed(forms, { joiner: "or" })}.`, ...refusals].join(" "),
    fix: `Ask someone with ${who} to comment ${forms[0]} on a line of its own.`,
  };
}

/** The newest command that counts, or else a finding that says what is missing. */
export async function findCommand(context: PullContext, rule: CommandRule): Promise<CommandSearch> {
  const newestFirst = (await context.evidence.posts()).flatMap((post) => commandIn(post, rule)).reverse();
  const refusals = new Map<string, string>();
  for (const posted of newestFirst) {
    const reason = await whyIgnored(context, rule, posted);
    if (reason === null) return { posted };
    refusals.set(posted.author, `The one by ${code(posted.author)} does not count: ${reason}.`);
    if (refusals.size > MAX_COMMAND_AUTHORS)
      throw new EvidenceError(
        "unreadable",
        `Over ${MAX_COMMAND_AUTHORS} people posted the command with no effect.`,
      );
  }
  return { missing: missingCommand(rule, [...refusals.values()].slice(0, 3)) };
}

/** The outcome of a check that needs a command, with any further findings. */
export function commandOutcome(search: CommandSearch, remarks: Finding[] = []): Outcome {
  if ("missing" in search) return conclude([search.missing, ...remarks], "");
  return conclude(remarks, `${code(search.posted.author)} posted ${code(search.posted.line)}.`);
}
