import {
  code,
  entriesAt,
  type Finding,
  fitsWildcard,
  globMatcher,
  listed,
  type PullContext,
  suggestName,
} from "../../../../engine/pack-api.ts";
import { submissionField } from "../../submission/layout-schema.ts";
import type { Configs } from "../../submission/model.ts";
import { type ChangelogEntry, entrySelects } from "./entry.ts";

/** The keys that stand in the changed master configs only as comments. */
async function commentedOut(context: PullContext): Promise<Set<string>> {
  const masters = context.paths.filter(globMatcher(submissionField.read(context.policy)?.masters ?? []));
  const files = await Promise.all(masters.map((path) => context.head.read(path)));
  const comments = files.flatMap((file) => [...(file?.text.matchAll(/^#+ *(?<key>[\w.-]+): *$/gm) ?? [])]);
  return new Set(comments.map(({ groups }) => groups?.key ?? ""));
}

/** Every key of a new entry must name a config at the head. */
export async function keyFindings(
  context: PullContext,
  entry: ChangelogEntry,
  configs: Configs,
): Promise<Finding[]> {
  const unknown = entry.keys.filter(({ value }) => !configs.keys.some((key) => fitsWildcard(value, key)));
  if (unknown.length === 0) return [];
  const comments = await commentedOut(context);
  return [true, false].flatMap((commented): Finding[] => {
    const keys = unknown.filter(({ value }) => comments.has(value) === commented);
    const [first] = keys;
    if (!first) return [];
    const names = listed(
      keys.map(({ value }) => code(value)),
      { most: 8 },
    );
    const state = commented ? "commented out of the master configs" : "in no active master config";
    const guess = commented || keys.length > 1 ? "" : suggestName(first.value, configs.keys);
    const message = `The new entry lists ${names}, which ${keys.length > 1 ? "are" : "is"} ${state}.`;
    const fix = "List only keys that exist at this commit.";
    return [
      {
        level: "fail",
        message: guess.endsWith("?") ? `${message} ${guess}` : message,
        path: entry.path,
        line: first.line,
        fix,
      },
    ];
  });
}

/** A scenario type is valid if the policy lists it, or one of the entry's configs has it. */
export function scenarioFindings(entry: ChangelogEntry, configs: Configs, known: string[]): Finding[] {
  const isConfigured = (type: string): boolean =>
    configs.keys
      .filter((key) => entrySelects(entry, key))
      .some((key) => entriesAt(configs.entry(key)?.fields, "scenarios").some(([name]) => name === type));
  return (entry.scenarioTypes ?? [])
    .filter((type) => !known.includes(type) && !isConfigured(type))
    .map((type) => ({
      level: "fail",
      message: `There is no scenario type ${code(type)}. ${suggestName(type, known)}`.trim(),
      path: entry.path,
      line: entry.fields.find(({ name }) => name === "scenario-type")?.line,
      fix: "Correct `scenario-type`, or remove it to sweep every scenario.",
    }));
}
