import * as z from "zod";
import {
  type CheckContext,
  code,
  conclude,
  defineCheck,
  type Finding,
  findingFromError,
  isUnreadable,
  partOfPull,
  sameLogin,
} from "../../engine/pack-api.ts";
import { type IssueReference, issueReferences, readDescriptionTemplate } from "./description-text.ts";

const MAX_LOOKUPS = 20;
/** One good link is enough, so the most hopeful result stands for all. */
const MOST_HOPEFUL_FIRST = ["judgement", "awaited", "unreadable", "fail"];

/** Null where the issue exists. */
async function lookUp({ evidence, pull }: CheckContext, reference: IssueReference): Promise<Finding | null> {
  const name = code(reference.text);
  const unchecked = (reason: string): Finding => ({
    level: "judgement",
    message: `The description links ${name}, which was not looked up. ${reason}`,
  });
  const repository = reference.repository ?? pull.repository;
  try {
    const kind = repository ? await evidence.issueKind(repository, reference.number) : "unknown";
    if (kind === "issue") return null;
    if (kind === "unknown") return unchecked("A clone holds no issues.");
    const isItself = reference.number === pull.number && sameLogin(repository, pull.repository);
    if (kind === "pull-request" && !isItself)
      return {
        level: "judgement",
        message: `The description links ${name}, a pull request and not an issue.`,
      };
    return {
      level: "fail",
      message: `There is no issue ${name}.`,
      fix: "Correct the number in the description.",
    };
  } catch (error) {
    return isUnreadable(error) && !sameLogin(repository, pull.repository)
      ? unchecked(error.message)
      : findingFromError(error);
  }
}

export const issueLink = defineCheck({
  meta: { id: "issue-link", title: "Linked issue" },
  options: z.strictObject({
    closing: z.boolean().default(false).describe("The link must follow a word such as Fixes or Closes"),
  }),
  async run(context, { closing }) {
    const { serverUrl } = context.pull;
    const written = issueReferences(partOfPull(context.pull, "body"), serverUrl);
    const examples = issueReferences(await readDescriptionTemplate(context), serverUrl).map(
      ({ text }) => text,
    );
    const own = written.filter(({ text, closes }) => !examples.includes(text) && (closes || !closing));
    const references = [...new Map(own.map((each) => [each.text, each])).values()].slice(0, MAX_LOOKUPS);
    if (references.length === 0) {
      const message = `The description ${closing ? "closes" : "links"} no issue.`;
      return conclude([{ level: "fail", message, fix: "Add `Fixes #NUMBER` to the description." }], "");
    }
    const results = await Promise.all(references.map((reference) => lookUp(context, reference)));
    const found = references[results.indexOf(null)];
    if (found) return conclude([], `The description links the issue ${code(found.text)}.`);
    const level = MOST_HOPEFUL_FIRST.find((each) => results.some((result) => result?.level === each));
    return conclude(
      results.flatMap((result) => (result && result.level === level ? result : [])),
      "",
    );
  },
});
