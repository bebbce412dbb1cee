// Tells what an author wrote in the description from what its template already said.
import {
  type CheckContext,
  isAuthorsChecklist,
  oncePerEvaluation,
  proseLines,
  readTemplate,
} from "../../engine/pack-api.ts";

/** Where GitHub looks, for a policy that names no template for the description. */
const USUAL_PLACES = [".github/", "", "docs/"].flatMap((folder) => [
  `${folder}pull_request_template.md`,
  `${folder}PULL_REQUEST_TEMPLATE.md`,
]);

/** The Markdown that GitHub puts into a new description. Of several templates, all. */
export const readDescriptionTemplate = oncePerEvaluation(async (context: CheckContext): Promise<string> => {
  const checklists = Object.values(context.policy.checklists).filter(
    (checklist) => isAuthorsChecklist(checklist) || checklist["in-description"],
  );
  if (checklists.length === 0) return (await context.rules.readFirst(USUAL_PLACES))?.text ?? "";
  const files = await Promise.all(checklists.map((checklist) => readTemplate(context, checklist)));
  return files.map(({ template }) => template.source).join("\n\n");
});

export interface IssueReference {
  /** As it is written, such as `#7`. */
  text: string;
  /** Null for the pull request's own. */
  repository: string | null;
  number: number;
  /** It follows a word such as "Fixes", so GitHub closes the issue at the merge. */
  closes: boolean;
}

const REFERENCE =
  /(?<![a-z\d/&#.-]|[a-z\d]_)(?:(?<server>https?:\/\/[\w.:-]{1,100})\/(?<linked>[\w.-]{1,100}\/[\w.-]{1,100})\/issues\/|(?<named>[\w.-]{1,100}\/[\w.-]{1,100})?#|GH-)(?<number>[1-9]\d{0,8})(?!_*[a-z\d])/gi;
const CLOSING_WORD = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[*_]*:?[*_]* +[[<*_]*$/i;

/** Each `#7`, `owner/repo#7` and address of an issue on this server, outside comments and code. */
export function issueReferences(markdown: string, serverUrl: string): IssueReference[] {
  const prose = proseLines(markdown)
    .join("\n")
    .replace(/`[^`\n]*`/g, "``");
  return [...prose.matchAll(REFERENCE)].flatMap(({ 0: text, index, groups = {} }) => {
    const { server, linked, named, number } = groups;
    if (server && server.toLowerCase().replace("//www.", "//") !== serverUrl.toLowerCase()) return [];
    const closes = CLOSING_WORD.test(prose.slice(Math.max(0, index - 30), index));
    return { text, repository: linked ?? named ?? null, number: Number(number), closes };
  });
}
