import * as z from "zod";
import {
  addedLines,
  type ChangedFile,
  type CheckContext,
  code,
  conclude,
  counted,
  defineCheck,
  globMatcher,
  globs,
  normalizeText,
  notApplicable,
  oneOrMany,
  type Place,
  pattern,
  readWaiver,
  waiverMatcher,
  waiverRuleShape,
} from "../../engine/pack-api.ts";
import { filesWithin, IMAGE_OR_ARCHIVE } from "./file-changes.ts";

const MAX_RELATED = 20;

const optionsSchema = z
  .strictObject({
    changed: globs.default([]).describe("Any change to one of these paths needs a waiver"),
    added: oneOrMany(pattern).default([]).describe("So does an added line that matches one of these"),
    in: globs.default(["**"]).describe("The files whose added lines are read"),
    ...waiverRuleShape,
  })
  .refine(({ changed, added }) => changed.length + added.length > 0, "expected `changed` or `added`");
type Options = z.infer<typeof optionsSchema>;

interface Trigger extends Place {
  what: string;
}

async function matchingLines(
  context: CheckContext,
  file: ChangedFile,
  patterns: RegExp[],
): Promise<Trigger[]> {
  const { path, previousPath = path, status } = file;
  const [before, after] = await Promise.all([
    status === "added" ? null : context.evidence.file(context.base.commit, previousPath),
    IMAGE_OR_ARCHIVE.test(path) ? null : context.head.read(path),
  ]);
  return addedLines(normalizeText(before?.text ?? ""), after?.text ?? "")
    .filter(({ text }) => patterns.some((each) => each.test(text)))
    .map(({ line, text }) => ({ path, line, what: `The added line ${code(text, 80)}` }));
}

async function findTriggers(context: CheckContext, options: Options): Promise<Trigger[]> {
  const [isWaiver, isGuarded, isRead] = [
    waiverMatcher(options),
    globMatcher(options.changed),
    globMatcher(options.in),
  ];
  const paths = context.paths.filter((path) => isGuarded(path) && !isWaiver(path));
  const files =
    options.added.length > 0 ? filesWithin(context, isRead).filter(({ path }) => !isWaiver(path)) : [];
  const lines = await Promise.all(files.map((file) => matchingLines(context, file, options.added)));
  return [...lines.flat(), ...paths.map((path) => ({ path, what: `The change to ${code(path)}` }))];
}

export const waiver = defineCheck({
  meta: { id: "waiver", title: "Waiver" },
  options: optionsSchema,
  async run(context, options) {
    const [[first, ...others], found] = await Promise.all([
      findTriggers(context, options),
      readWaiver(context, options),
    ]);
    if (!first) return notApplicable("Nothing in this change needs a waiver.");
    if (found.file) return conclude(found.findings, `${code(found.file.path)} is filled in.`);
    const { what, ...place } = first;
    const more =
      others.length > 0
        ? `, as ${others.length === 1 ? "does" : "do"} ${counted(others.length, "other change")}`
        : "";
    const related = others.slice(0, MAX_RELATED).map(({ path, line }) => ({ path, line }));
    const message = `${what} needs a waiver${more}. ${found.absence}`;
    return conclude([{ level: "fail", message, ...place, related, fix: `Undo it, or ${found.fix}.` }], "");
  },
});
