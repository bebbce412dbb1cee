import * as z from "zod";
import {
  addedLines,
  type ChangedFile,
  code,
  type Finding,
  findingFromError,
  globMatcher,
  globs,
  oneOrMany,
  type PullContext,
} from "../../../../engine/pack-api.ts";
import { display, isKnown, originAt, slice, type Text } from "../../shell/text.ts";
import type { Command } from "../../shell/trace.ts";
import { createTracer, type Tracer } from "../../shell/tracer.ts";
import type { Launch, Source } from "../../submission/model.ts";
import { settingsNamed } from "../../submission/settings.ts";

export const pinsSchema = z.strictObject({
  scripts: globs
    .default([])
    .describe("Shell scripts whose new `git clone`, `git checkout` and `git+` installs are read"),
  settings: oneOrMany(z.string())
    .default([])
    .describe("Fields of a recipe that hold a revision, or ask for the newest"),
});
type Pins = z.infer<typeof pinsSchema>;

const COMMIT_OR_RELEASE =
  /^(?:[0-9a-f]{7,64}|(?:refs\/tags\/)?(?:[a-z-]+-)?v?\d+(?:\.\d+)+[\w.+-]*|FETCH_HEAD)$/i;
const GIT_REQUIREMENT = /git\+\w+:\/\/[^/]+\/[^@\s]+@(?<ref>[^#\s]+)/d;

function movingPin(what: string, { path, line }: Source): Finding {
  const fix = "Pin it to a commit or a release tag.";
  return {
    level: "fail",
    message: `Orchestration follows ${code(what)}, which is neither a commit nor a release tag.`,
    path,
    line,
    fix,
  };
}

function checkedOut({ name, words }: Command): Text | undefined {
  const texts = words.map(({ text }) => text);
  const at = texts.findIndex((text) => text === "checkout" || text === "switch");
  // With these, it makes a branch or restores files.
  if (
    name !== "git" ||
    at < 0 ||
    texts.some((text) => /^(?:--|-[bBc]|\.)$/.test(text) && texts.indexOf(text) > at)
  )
    return undefined;
  return words.slice(at + 1).find(({ text }) => !text.startsWith("-"));
}

function refOf(command: Command, next: Command | undefined): Text | undefined {
  const { name, words } = command;
  if (name === "git" && words.some(({ text }) => text === "clone")) {
    if (next && checkedOut(next)) return undefined;
    const joined = words.find(({ text }) => text.startsWith("--branch="));
    const at = words.findIndex(({ text }) => text === "--branch" || text === "-b");
    return joined ? slice(joined, "--branch=".length) : at < 0 ? undefined : words[at + 1];
  }
  const fetches = name === "git" && words.some(({ text }) => text === "fetch");
  if (fetches && next && checkedOut(next)?.text === "FETCH_HEAD")
    return words.findLast(({ text }) => !text.startsWith("-"));
  const [required] = words.flatMap((word) => {
    const span = GIT_REQUIREMENT.exec(word.text)?.indices?.groups?.ref;
    return span ? [slice(word, ...span)] : [];
  });
  return required ?? checkedOut(command);
}

async function inScript(
  context: PullContext,
  tracer: Tracer,
  { path, previousPath = path }: ChangedFile,
): Promise<Finding[]> {
  const [before, file] = await Promise.all([context.base.read(previousPath), context.head.read(path)]);
  if (!file || !/\bgit\b/.test(file.text)) return [];
  const added = new Set(addedLines(before?.text ?? "", file.text).map(({ line }) => line));
  const { commands } = await tracer.trace(file, { enterUncalled: true });
  const fetching = commands.filter(
    ({ name, words }) => name === "git" || words.some(({ text }) => text.includes("git+")),
  );
  return fetching.flatMap((command, index): Finding[] => {
    const ref = refOf(command, fetching[index + 1]);
    const origin = ref && (originAt(ref) ?? command);
    const isNew = [command, origin].some((place) => place?.path === path && added.has(place.line));
    if (!ref || !origin || !isNew || COMMIT_OR_RELEASE.test(ref.text)) return [];
    if (isKnown(ref)) return [movingPin(ref.text, origin)];
    const message = `The revision ${code(display(ref))} cannot be determined without running the script.`;
    return [
      {
        level: "judgement",
        message,
        path: command.path,
        line: command.line,
        fix: "Confirm that it is a commit or a release tag.",
      },
    ];
  });
}

/** Only what the change itself pins is held against it. */
export async function scriptPinFindings(context: PullContext, { scripts }: Pins): Promise<Finding[]> {
  const isScript = globMatcher(scripts);
  const tracer = createTracer(context.head.read);
  const files = context.files.filter(({ path, status }) => status !== "removed" && isScript(path));
  const findings = files.map((file) =>
    inScript(context, tracer, file).catch((error: unknown) => [findingFromError(error)]),
  );
  return (await Promise.all(findings)).flat();
}

export function recipePinFindings(context: PullContext, launch: Launch, { settings }: Pins): Finding[] {
  return settingsNamed(launch, settings, ["recipe"])
    .filter(
      ({ path, value }) =>
        context.paths.includes(path) && value && value !== "false" && !COMMIT_OR_RELEASE.test(value),
    )
    .map((setting) => movingPin(`${setting.name}: ${setting.value}`, setting));
}
