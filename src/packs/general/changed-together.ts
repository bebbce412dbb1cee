import * as z from "zod";
import {
  type CheckContext,
  code,
  conclude,
  defineCheck,
  EvidenceError,
  type Finding,
  globMatcher,
  globs,
  notApplicable,
} from "../../engine/pack-api.ts";
import {
  findNewText,
  namesOf,
  noNewText,
  notText,
  type Part,
  perFolderSchema,
  splitByFolder,
  withNumber,
} from "./file-changes.ts";

/** A lock file or a schema may rightly only shrink. A changelog may not. */
const CHANGELOG =
  /(?:^|\/)\.?(?:change-?logs?|changes(?:ets?)?|history|news(?:fragments)?|release[-_]?notes)(?:\.(?:md|rst|txt|adoc)$|(?:\.d)?\/|$)/i;

const optionsSchema = z.strictObject({
  when: globs.describe("A change to one of these"),
  also: globs.describe("needs a change to each of these; {number} is the pull request's number"),
  "per-folder": perFolderSchema,
  counts: z
    .enum(["new-text", "any-change"])
    .optional()
    .describe("By default a changelog must gain text, and any change to another file counts"),
});
type Options = z.infer<typeof optionsSchema>;

async function judge(
  context: CheckContext,
  { folder, trigger, files }: Part,
  patterns: string[],
  counts: Options["counts"],
): Promise<Finding[]> {
  const isCompanion = globMatcher(patterns);
  const companions = files.filter(({ path }) => isCompanion(path));
  if (!companions[0]) {
    const name = namesOf(patterns) + (folder && ` in ${code(folder)}`);
    const message = `${code(trigger)} changes, but ${name} does not.`;
    return [{ level: "fail", message, path: trigger, fix: `Update ${name} in this pull request.` }];
  }
  const needsText = counts ? counts === "new-text" : companions.every(({ path }) => CHANGELOG.test(path));
  if (!needsText) return [];
  const found = await findNewText(context, companions);
  if (!found) return [noNewText(companions[0].path)];
  return found.isText ? [] : [notText(found.path)];
}

export const changedTogether = defineCheck({
  meta: { id: "changed-together", title: "Files that change together" },
  options: optionsSchema,
  async run(context, { when, also, "per-folder": folders, counts }) {
    const triggers = context.paths.filter(globMatcher(when));
    if (!triggers[0])
      return notApplicable(`The change touches none of ${namesOf(when, "and") || "its paths"}.`);
    const patterns = withNumber(context, also);
    const excluded = patterns.filter((glob) => glob.startsWith("!"));
    const wanted = patterns.filter((glob) => !excluded.includes(glob));
    if (wanted.length === 0)
      throw new EvidenceError(
        "unreadable",
        "In the policy, `also` has only exclusions, so it asks for no file.",
      );
    const findings = await Promise.all(
      splitByFolder(context, triggers, folders).flatMap((part) =>
        wanted.map((glob) => judge(context, part, [glob, ...excluded], counts)),
      ),
    );
    return conclude(findings.flat(), `${code(triggers[0])} changes together with ${namesOf(wanted, "and")}.`);
  },
});
