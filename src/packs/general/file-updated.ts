import * as z from "zod";
import {
  type CheckContext,
  code,
  codeList,
  conclude,
  defineCheck,
  type Finding,
  globMatcher,
  globs,
  notApplicable,
  pattern,
} from "../../engine/pack-api.ts";
import {
  additionsTo,
  findNewText,
  IMAGE_OR_ARCHIVE,
  NUMBER,
  namesOf,
  noNewText,
  notText,
  type Part,
  perFolderSchema,
  splitByFolder,
  withNumber,
} from "./file-changes.ts";

/** Braces without a comma match nothing but themselves, so they are a misspelt placeholder. */
const hasUnknownPlaceholder = (glob: string): boolean => /(?<!\{)\{\w+\}/.test(glob.replaceAll(NUMBER, ""));

const optionsSchema = z.strictObject({
  files: globs
    .refine((all) => all.some((glob) => !glob.startsWith("!")), "expected at least one path")
    .refine((all) => !all.some(hasUnknownPlaceholder), `expected no other placeholder than ${NUMBER}`)
    .describe(`One of these must gain text; ${NUMBER} is the pull request's number`),
  when: globs.default(["**"]).describe("It applies only to a change to one of these"),
  "per-folder": perFolderSchema,
  "or-line": pattern.optional().describe("An added line that matches counts too, in whichever file"),
});
type Options = z.infer<typeof optionsSchema>;

/** The path of the update, or why there is none. */
async function findUpdate(context: CheckContext, part: Part, options: Options): Promise<string | Finding> {
  const isWanted = globMatcher(options.files);
  const candidates = part.files.filter(({ path }) => isWanted(path));
  const found = await findNewText(context, candidates);
  if (found?.isText) return found.path;

  const line = options["or-line"];
  const searched = line ? part.files.filter(({ path }) => !IMAGE_OR_ARCHIVE.test(path)) : [];
  for await (const { path, lines } of additionsTo(context, searched))
    if (lines?.some(({ text }) => line?.test(text))) return path;

  if (found) return notText(found.path);
  if (candidates[0]) return noNewText(candidates[0].path);
  const names = namesOf(options.files) + (part.folder && ` in ${code(part.folder)}`);
  return {
    level: "fail",
    message: `The pull request adds nothing to ${names}.`,
    path: part.folder ? part.trigger : undefined,
    fix: "Add the update to this pull request.",
  };
}

export const fileUpdated = defineCheck({
  meta: { id: "file-updated", title: "File updated" },
  options: optionsSchema,
  async run(context, given) {
    const triggers = context.paths.filter(globMatcher(given.when));
    if (triggers.length === 0) return notApplicable("The change touches no path that needs this update.");
    const options = { ...given, files: withNumber(context, given.files) };
    const parts = splitByFolder(context, triggers, options["per-folder"]);
    const results = await Promise.all(parts.map((part) => findUpdate(context, part, options)));
    const paths = [...new Set(results.filter((result) => typeof result === "string"))];
    return conclude(
      results.filter((result) => typeof result !== "string"),
      `The pull request adds text to ${codeList(paths)}.`,
    );
  },
});
