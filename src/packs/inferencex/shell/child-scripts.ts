import type { SourceFile } from "../../../engine/pack-api.ts";
import { fileNameOf } from "../paths.ts";
import { splitAssignment } from "./assignments.ts";
import { agreed, branch, land, subshell } from "./branches.ts";
import { repositoryPaths, resolvePath } from "./paths.ts";
import { parseFile, parseText } from "./script.ts";
import type { Frame, Shell, Status } from "./shell.ts";
import { ARGUMENTS, passedOn } from "./store.ts";
import { readWritten, refuseSkippedInput } from "./streams.ts";
import { alternatives, isKnown, type Text } from "./text.ts";
import { CONTAINER_TOOLS, LAUNCHERS } from "./wrappers.ts";

const SHELLS = new Set(["bash", "sh", "dash", "zsh"]);
const SCRIPT_NAME = /\.(?:sh|bash|slurm|sbatch)$/;
/** A script that is already this often in the call chain is calling itself. */
const MAX_CALLS_FROM_A_FILE = 2;
const CHARACTERS_PARSED_IN_A_STEP = 32;

function findInRepository(shell: Shell, path: Text, sourced = false): SourceFile | undefined {
  const candidates = repositoryPaths(resolvePath(shell.text("PWD"), path), shell.roots, shell.frame.file);
  return shell.lookUp(candidates, sourced);
}

/** Only scripts are looked for: any other file may be made at run time. */
export function scriptExists(shell: Shell, path: Text): Status {
  const exists = (each: Text): Status => {
    if (!SCRIPT_NAME.test(each.text)) return undefined;
    if (readWritten(shell, each) || findInRepository(shell, each)) return true;
    const absolute = resolvePath(shell.text("PWD"), each);
    return isKnown(absolute) && repositoryPaths(absolute, shell.roots, "").length > 0 ? false : undefined;
  };
  return agreed(alternatives(path).map(exists));
}

export function runCode(shell: Shell, name: string, code: Text): Status {
  refuseSkippedInput(code);
  const run = (each: Text) => (): Status => {
    shell.spend((each.text.length * (1 + each.fragments.length / 64)) / CHARACTERS_PARSED_IN_A_STEP);
    const { source, tree } = parseText(each, shell.origin);
    return shell.within({ source, calls: shell.callsThrough(name) }, () => shell.run(tree));
  };
  // Undecided flags inside a long command line are better kept together than tried one by one.
  const choices = code.text.trim().length === 1 ? alternatives(code) : [code];
  return choices.length > 1 ? branch(shell, choices.map(run)) : run(choices[0] ?? code)();
}

function runOneFile(shell: Shell, name: string, path: Text): Status {
  const written = readWritten(shell, path);
  if (written) return runCode(shell, name, written);
  const file = findInRepository(shell, path, name === "source");
  if (!file) {
    shell.apply({ kind: "unfollowed", script: { ...shell.origin, target: path } });
    return undefined;
  }
  const isRecursive =
    shell.frame.calls.filter((call) => call.path === file.path).length > MAX_CALLS_FROM_A_FILE;
  if (isRecursive || shell.options.skips?.(file.path)) return undefined;
  shell.apply({ kind: "script", path: file.path });
  const { source, tree } = parseFile(file);
  const frame: Partial<Frame> = { source, file: file.path, calls: shell.callsThrough(name) };
  if (name !== "source") frame.program = file.path;
  return shell.within(frame, () => land(shell, ["return"], () => shell.run(tree)));
}

function runFile(shell: Shell, name: string, path: Text): Status {
  const arms = alternatives(path).map((each) => () => runOneFile(shell, name, each));
  return arms.length > 1 ? branch(shell, arms) : arms[0]?.();
}

export function withArguments(shell: Shell, items: readonly Text[], body: () => Status): Status {
  const outer = shell.store.save(ARGUMENTS);
  shell.store.set(ARGUMENTS, { kind: "list", items }, false);
  const status = body();
  shell.store.restore(ARGUMENTS, outer);
  return status;
}

export function sourceFile(shell: Shell, [path, ...args]: readonly Text[]): Status {
  if (!path) return false;
  const run = (): Status => runFile(shell, "source", path);
  return args.length > 0 ? withArguments(shell, args, run) : run();
}

/** A container gets only the variables that `-e` names. */
function containerEnvironment(shell: Shell, options: readonly Text[]): Map<string, Text> {
  const environment = new Map<string, Text>();
  for (const [index, word] of options.entries()) {
    const flag = options[index - 1]?.text;
    if (flag !== "-e" && flag !== "--env") continue;
    const [name, value] = splitAssignment(word) ?? [word.text, passedOn(shell.store.find(word.text))];
    if (value) environment.set(name, value);
  }
  return environment;
}

interface Job {
  args: readonly Text[];
  run: () => Status;
}

function runProcess(shell: Shell, { args, run }: Job, container: Map<string, Text> | undefined): Status {
  return shell.store.inProcess(container !== undefined, () =>
    subshell(shell, () => {
      for (const [name, text] of container ?? []) shell.setText(name, text, true);
      return shell.within({ hidden: undefined }, () => withArguments(shell, args, run));
    }),
  );
}

/** What a shell's own command line asks it to run. */
function shellJob(shell: Shell, [program, ...rest]: readonly Text[]): Job | undefined {
  if (!program) return undefined;
  const name = fileNameOf(program.text);
  if (!SHELLS.has(name)) return { args: rest, run: () => runFile(shell, name, program) };
  const start = rest.findIndex(
    ({ text }, at) => !/^[-+]/.test(text) && !/^-[a-z]*o$/.test(rest[at - 1]?.text ?? ""),
  );
  const flags = (start < 0 ? rest : rest.slice(0, start)).filter(({ text }) => /^-[a-z]+$/.test(text));
  const has = (letter: string): boolean => flags.some(({ text }) => text.includes(letter));
  const [operand, ...args] = start < 0 ? [] : rest.slice(start);
  const { input } = shell.frame;
  if (has("n")) return undefined;
  if (operand && has("c")) return { args: args.slice(1), run: () => runCode(shell, `${name} -c`, operand) };
  if (operand && !has("s")) return { args, run: () => runFile(shell, name, operand) };
  const fromInput = (code: Text): Status =>
    shell.within({ input: undefined }, () => runCode(shell, name, code));
  return input && { args: operand ? [operand, ...args] : [], run: () => fromInput(input) };
}

/** Runs the shell code that a command starts, if it starts any. */
export function runChildScript(
  shell: Shell,
  name: string,
  words: readonly Text[],
): { status: Status } | undefined {
  const startsShell = (word: Text): boolean =>
    SHELLS.has(fileNameOf(word.text)) ||
    (!/^-|[:=]/.test(word.text) && alternatives(word).some(({ text }) => SCRIPT_NAME.test(text)));
  const inContainer = words.slice(0, 2).some(({ text }) => CONTAINER_TOOLS.has(text));
  const start = (LAUNCHERS.has(name) || inContainer ? words : words.slice(0, 1)).findIndex(startsShell);
  const job = start < 0 ? undefined : shellJob(shell, words.slice(start));
  if (!job) return undefined;
  const container = inContainer ? containerEnvironment(shell, words.slice(0, start)) : undefined;
  return { status: runProcess(shell, job, container) };
}
