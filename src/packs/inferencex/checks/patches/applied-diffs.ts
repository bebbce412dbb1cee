import { code } from "../../../../engine/pack-api.ts";
import { resolvePath } from "../../shell/paths.ts";
import { display, literal, type Text } from "../../shell/text.ts";
import type { Command } from "../../shell/trace.ts";
import { changedLines, diffPaths, stackTargets } from "./diffs.ts";
import { judgeWrite } from "./edits.ts";
import { operandsOf, optionValues } from "./file-writes.ts";
import type { Observation } from "./patch.ts";
import type { Stack } from "./stack.ts";

const ONLY_LOOKS = /^(?:--dry-run|--check|--stat|--numstat|--version|--help)$/;
const APPLIES = /^(?:apply|am)$/;
const MOVES_CHECKOUT = /^(?:checkout|switch|cherry-pick|merge|pull|rebase|reset|revert)$/;

export interface Application {
  action: string;
  folders: Text[];
  /** Words that may name the diff. */
  diffs: Text[];
  /** False for a `git` command that changes a checkout without a diff. */
  takesDiff: boolean;
}

export function readApplication(command: Command): Application | undefined {
  const { name, words, directory, redirections, pipedFrom } = command;
  const verb =
    name === "git"
      ? words.find(({ text }) => APPLIES.test(text) || MOVES_CHECKOUT.test(text))?.text
      : undefined;
  if (command.isFunction || (name !== "patch" && !verb) || words.some(({ text }) => ONLY_LOOKS.test(text)))
    return undefined;
  const takesDiff = !verb || APPLIES.test(verb);
  const options = optionValues(words, name === "git" ? "-C" : "-d", "--directory");
  const folder = options.reduce((from, option) => resolvePath(from, option), directory);
  const operands = operandsOf(words).filter((word) => !options.includes(word) && word.text !== verb);
  const fed = redirections.filter(({ operator }) => operator === "<").map(({ target }) => target);
  const patched =
    name === "patch" ? operands.filter((word) => !optionValues(words, "-i").includes(word)).slice(0, 1) : [];
  return {
    action: takesDiff
      ? `${code(verb ? `git ${verb}` : name)} applies a diff to`
      : `${code(`git ${verb}`)} changes`,
    folders: [...patched.map((file) => resolvePath(folder, file)), folder],
    diffs: takesDiff
      ? [
          ...fed,
          ...operands,
          ...optionValues(words, "--input"),
          ...operandsOf(pipedFrom?.words ?? [literal("", command)]),
        ]
      : [],
    takesDiff,
  };
}

/** `diff` is the text that is applied, or "" if that cannot be had. */
export function judgeApplication(
  stack: Stack,
  command: Command,
  application: Application,
  diff: string,
): Observation[] {
  const { action, folders, diffs, takesDiff } = application;
  const paths = diffPaths(diff);
  const named = [...diffs, ...(takesDiff ? [] : command.words)].map(display).join(" ");
  const content = paths.length > 0 ? changedLines(diff) : [named.replace(/mktemp #\d+/g, "mktemp")];
  const byHeader = stackTargets(stack, paths);
  if (byHeader.length > 0) return judgeWrite(stack, action, byHeader, content);
  const [folder] = folders.flatMap((each) => stack.locate(each));
  if (folder) {
    const below = paths.map((path) => stack.target(`${folder.path}/${path}`));
    return judgeWrite(stack, action, below.length > 0 ? below : [folder], content);
  }
  const surroundings = `${named} ${folders.map(display).join(" ")}`;
  const { orchestrator, clients } = stack.options;
  if (!takesDiff || paths.length > 0 || orchestrator.test(surroundings) || clients.test(surroundings))
    return [];
  return [{ level: "judgement", what: `${action} something that cannot be determined from here`, content }];
}
