import * as z from "zod";
import {
  code,
  conclude,
  counted,
  defineCheck,
  type Finding,
  globMatcher,
  globs,
  notApplicable,
  oneOrMany,
  pattern,
} from "../../engine/pack-api.ts";
import { additionsTo, filesWithin, IMAGE_OR_ARCHIVE, namesOf } from "./file-changes.ts";

const MAX_FINDINGS = 50;

const optionsSchema = z
  .strictObject({
    in: globs.default(["**"]).describe("The files whose added lines are read"),
    "must-match": oneOrMany(pattern).default([]).describe("Each of these matches some added line"),
    "must-not-match": oneOrMany(pattern).default([]).describe("None of these matches an added line"),
  })
  .refine(
    (options) => options["must-match"].length + options["must-not-match"].length > 0,
    "expected `must-match` or `must-not-match`",
  );

export const addedLinesCheck = defineCheck({
  meta: { id: "added-lines", title: "Added lines" },
  options: optionsSchema,
  async run(context, { in: scope, "must-match": required, "must-not-match": forbidden }) {
    const files = filesWithin(context, globMatcher(scope)).filter(({ path }) => !IMAGE_OR_ARCHIVE.test(path));
    if (files.length === 0)
      return notApplicable(`The change adds no line to ${namesOf(scope) || "its files"}.`);

    const [failures, unread]: [Finding[], Finding[]] = [[], []];
    let missing = required;
    for await (const { path, lines } of additionsTo(context, files)) {
      if (!lines) {
        const message = `${code(path)} cannot be read as text, so its lines were not checked.`;
        unread.push({ level: "judgement", message, path, fix: "Look at the file." });
      }
      for (const { line, text } of lines ?? []) {
        missing = missing.filter((each) => !each.test(text));
        const match = failures.length < MAX_FINDINGS && forbidden.find((each) => each.test(text));
        if (!match) continue;
        const message = `The added line ${code(text, 80)} matches the forbidden pattern ${code(match.source, 80)}.`;
        failures.push({ level: "fail", message, path, line, fix: "Change or remove the line." });
      }
    }
    const absent = missing.map(
      ({ source }): Finding => ({
        level: "fail",
        message: `No added line matches ${code(source)}.`,
        fix: "Add such a line.",
      }),
    );
    return conclude(
      [...failures, ...absent, ...unread.slice(0, MAX_FINDINGS)],
      `The lines added to ${counted(files.length, "file")} follow the rule.`,
    );
  },
});
