import * as z from "zod";
import {
  type CheckContext,
  type CommitMessage,
  code,
  codeList,
  conclude,
  counted,
  defineCheck,
  type Finding,
  notApplicable,
  type Outcome,
  oneOrMany,
  partOfPull,
  pattern,
  shortCommit,
} from "../../engine/pack-api.ts";

const MAX_FINDINGS = 20;
const CONVENTIONAL = /^(?<type>[a-z][\w-]*)(?:\([^()]+\))?!?: +\S/i;
/** Git and GitHub write this subject themselves. */
const REVERT = /^Revert ".+"/;
const TRAILER = /^Signed-off-by:(?<name>[^<>\n]+)<(?<email>[^<>\s]+)>[^\S\n]*$/gim;

const optionsSchema = z
  .strictObject({
    in: z.enum(["title", "commits"]).describe("The title, or the message of each commit that is no merge"),
    format: z.enum(["conventional-commits", "dco"]).optional().describe("A built-in format"),
    types: oneOrMany(z.string().min(1)).default([]).describe("The allowed Conventional Commits types"),
    "must-match": oneOrMany(pattern).default([]).describe("It matches each of these"),
    "must-not-match": oneOrMany(pattern).default([]).describe("It matches none of these"),
  })
  .refine(
    (options) => options.format || options["must-match"].length + options["must-not-match"].length > 0,
    "expected `format`, `must-match` or `must-not-match`",
  )
  .refine(
    (options) => options.format !== "dco" || options.in === "commits",
    "expected `in: commits` for `dco`",
  )
  .refine(
    ({ types, format }) => types.length === 0 || format === "conventional-commits",
    "expected `format: conventional-commits` beside `types`",
  );
type Options = z.infer<typeof optionsSchema>;

function conventionalFaults(text: string, types: string[]): string[] {
  const [subject = ""] = text.split("\n");
  const type = CONVENTIONAL.exec(subject)?.groups?.type?.toLowerCase();
  if (REVERT.test(subject)) return [];
  if (!type) return ["does not follow Conventional Commits, as `fix(parser): accept an empty list` does"];
  if (types.length === 0 || types.some((each) => each.toLowerCase() === type)) return [];
  const allowed = codeList(types, { joiner: "or", most: 15 });
  return [`has the type ${code(type)}, and not ${allowed}`];
}

/** How a title or a message departs from the rule, each as the end of a sentence. */
function faultsOf(text: string, options: Options): string[] {
  return [
    ...(options.format === "conventional-commits" ? conventionalFaults(text, options.types) : []),
    ...options["must-match"].flatMap((each) =>
      each.test(text) ? [] : `does not match ${code(each.source)}`,
    ),
    ...options["must-not-match"].flatMap((each) =>
      each.test(text) ? `matches the forbidden pattern ${code(each.source)}` : [],
    ),
  ];
}

function trailerFaults({ message, author }: CommitMessage): string[] {
  const trailers = [...message.matchAll(TRAILER)].map(({ groups }) => groups);
  const same = (one: string | undefined, other: string): boolean =>
    !!other && one?.trim().toLowerCase() === other.toLowerCase();
  if (trailers.some((each) => same(each?.email, author.email) || same(each?.name, author.name))) return [];
  return [
    `has no \`Signed-off-by\` line${trailers.length > 0 ? ` for its author, ${code(author.name)}` : ""}`,
  ];
}

function judgeTitle({ pull }: CheckContext, options: Options): Outcome {
  const title = partOfPull(pull, "title").trim();
  const findings = faultsOf(title, options).map(
    (fault): Finding => ({
      level: "fail",
      message: `The title ${code(title)} ${fault}.`,
      fix: "Edit the title.",
    }),
  );
  return conclude(findings, "The title has the required form.");
}

async function judgeCommits({ evidence }: CheckContext, options: Options): Promise<Outcome> {
  const commits = (await evidence.commitMessages()).filter(({ parents }) => parents.length < 2);
  if (commits.length === 0) return notApplicable("The pull request has no commits besides merges.");
  const isDco = options.format === "dco";
  const fix = `${isDco ? "Sign off with `git rebase --signoff`" : "Reword the commit"}, and force-push.`;
  const findings = commits.flatMap((commit) => {
    const name = `The commit ${shortCommit(commit.id)}, ${code(commit.message.split("\n")[0] ?? "", 60)},`;
    return [...faultsOf(commit.message, options), ...(isDco ? trailerFaults(commit) : [])].map(
      (fault): Finding => ({ level: "fail", message: `${name} ${fault}.`, fix }),
    );
  });
  return conclude(
    findings.slice(0, MAX_FINDINGS),
    `Every commit ${isDco ? "is signed off" : "has the required form"} (${counted(commits.length, "commit")}).`,
  );
}

export const messageFormat = defineCheck({
  meta: { id: "message-format", title: "Message format" },
  options: optionsSchema,
  run: async (context, options) => (options.in === "title" ? judgeTitle : judgeCommits)(context, options),
});
