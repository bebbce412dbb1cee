import { code, type SourceFile } from "../../../../engine/pack-api.ts";
import { fileNameOf } from "../../paths.ts";
import { splitAssignment } from "../../shell/assignments.ts";
import { resolvePath } from "../../shell/paths.ts";
import {
  alternatives,
  display,
  isKnown,
  literal,
  type Origin,
  originAt,
  type Text,
} from "../../shell/text.ts";
import { type Command, type Trace, UNCALLED } from "../../shell/trace.ts";
import { LAUNCHERS } from "../../shell/wrappers.ts";
import { judgeApplication, readApplication } from "./applied-diffs.ts";
import { judgeWrite } from "./edits.ts";
import { type FileWrite, fileWrites, optionValues } from "./file-writes.ts";
import { type Clones, clonesIn, scanInstall } from "./installs.ts";
import { contentLines, type Observation, type Patch, placed, reachedFrom } from "./patch.ts";
import { isStartupHook, scanPython, scanStartupHook } from "./python.ts";
import type { Handed } from "./python-paths.ts";
import { scanImportPath, scanMounts } from "./shadowing.ts";
import type { Stack } from "./stack.ts";

const PYTHON = /^python[\d.]*$/;
const PATCHER_NAME = /(?<!dis)patch|hotfix|_fix\b|backport/i;
const INERT =
  /^(?:echo|printf|cat|mkdir|sleep|grep|head|tail|date|kill|wait|ls|dirname|basename|pwd|tr|cut|seq)$/;
const MOUNT_OPTION = /^(?:-v|--volume|--mount|--bind|-B|--container-mounts)(?:=|$)/;

const EDITOR = /^(?:sed|perl|cp|mv|ln|rm|rsync|tee|curl|wget|tar|unzip|find|patch|git)$/;

/** The editing command that a launcher runs with no shell between, as in `srun sed -i ...`; else the command itself. */
function launched(command: Command): Command {
  // `xargs` takes its files from a pipe, which `fileWrites` follows.
  if (command.isFunction || !LAUNCHERS.has(command.name) || command.name === "xargs") return command;
  const start = command.words.findIndex(({ text }) => EDITOR.test(fileNameOf(text)));
  const program = command.words[start];
  return program
    ? { ...command, name: fileNameOf(program.text), words: command.words.slice(start) }
    : command;
}

/** What scanning a trace needs of the scanner of files. */
interface Scanner {
  stack: Stack;
  isShared(path: string): boolean;
  find(path: Text, namedIn: string): Promise<SourceFile | undefined>;
  scanHook(name: string, origin: Origin): Promise<Patch[]>;
  scanStartupHooks(importPath: string, origin: Origin): Promise<Patch[]>;
  scanManifest(input: Text | undefined): Promise<Patch[]>;
}

interface Run {
  scanner: Scanner;
  trace: Trace;
  clones: Clones;
}

/** A file's text: what the script itself wrote there, or else the repository's. */
async function contentsOf({ scanner, trace }: Run, command: Command, word: Text): Promise<Text | undefined> {
  const path = resolvePath(command.directory, word);
  const written = trace.written.get(display(path));
  if (written && /[^\uE000\s]/.test(written.text)) return written;
  const file = await scanner.find(path, command.path);
  return file && literal(file.text, { path: file.path, line: 1 });
}

async function scanWrite(
  run: Run,
  command: Command,
  { verb, path, from }: FileWrite,
): Promise<Observation[]> {
  const { stack } = run.scanner;
  const destination = resolvePath(command.directory, path);
  const targets = stack.locate(destination);
  if (targets.length === 0 && !isStartupHook(path.text)) return [];
  const body = from
    ? await contentsOf(run, command, from)
    : (command.input ?? run.trace.written.get(display(destination)));
  if (isStartupHook(path.text) && !stack.options.clients.test(from?.text ?? ""))
    return scanStartupHook(stack, path.text, body?.text ?? "");
  const places = targets.map((target) => target.path);
  const content = contentLines(
    [command.words.map(display).join(" "), display(path), ...places, body ? display(body) : ""].join("\n"),
  );
  return judgeWrite(stack, `${code(command.name || ">")} ${verb}`, targets, content);
}

async function scanDiff(run: Run, command: Command): Promise<Observation[]> {
  const application = readApplication(command);
  if (!application) return [];
  const files = await Promise.all(
    application.diffs.flatMap(alternatives).map((word) => contentsOf(run, command, word)),
  );
  const diff = [...files, command.input].map((text) => text?.text ?? "").join("\n");
  return judgeApplication(run.scanner.stack, command, application, diff);
}

/** The addresses in an install's requirements files. Their plain names mostly repeat what the image has. */
async function requiredAddresses(run: Run, command: Command): Promise<Text[]> {
  if (!command.words.some(({ text }) => text === "install")) return [];
  const files = await Promise.all(
    optionValues(command.words, "-r", "--requirement").map((word) => contentsOf(run, command, word)),
  );
  return files
    .flatMap((file) => contentLines(file?.text ?? ""))
    .flatMap((line) => /^(?:-e |[\w.-]+ ?@ ?)?(?<address>[\w+]+:\/\/\S+)/.exec(line)?.groups?.address ?? [])
    .map((address) => literal(address, command));
}

function unseenPatcher({ stack }: Scanner, script: Text): Observation[] {
  const name = fileNameOf(display(script));
  const { clients, orchestrator } = stack.options;
  if (!PATCHER_NAME.test(name) || clients.test(name) || orchestrator.test(name)) return [];
  return [
    { level: "judgement", what: `${code(name)} is run, but is not in this repository`, content: [name] },
  ];
}

/** Code that goes straight from the network into an interpreter. */
function fetchedCode({ stack }: Scanner, { name, words, pipedTo }: Command): Observation[] {
  const trusted = stack.options["trusted-installers"];
  if (!trusted || !/^(?:curl|wget)$/.test(name)) return [];
  const addresses = words
    .map(display)
    .filter((word) => /^https?:\/\/(?!localhost|127\.|0\.0\.|[$…])/.test(word));
  const isRun = (address: string): boolean =>
    /^(?:ba)?sh$/.test(pipedTo?.name ?? "") || /\.(?:sh|py)$/.test(address);
  return addresses
    .filter((address) => isRun(address) && !trusted.test(address) && !stack.options.clients.test(address))
    .map((address) => ({
      level: "judgement",
      what: `${code(address)} is fetched to be run, and what it does cannot be seen`,
      content: [address],
    }));
}

async function scanPythonCall(run: Run, command: Command): Promise<Patch[]> {
  const { name, words, input, environment, directory, isFunction } = command;
  const { stack } = run.scanner;
  const start = words.findIndex(({ text }) => PYTHON.test(fileNameOf(text)));
  const maybePython = start >= 0 || name.endsWith(".py") || (words[0] !== undefined && !isKnown(words[0]));
  if (isFunction || !maybePython || /^(?:echo|printf|which|command)$/.test(name)) return [];
  const rest = name.endsWith(".py") ? words : words.slice(Math.max(start, 0) + 1);
  const at = rest.findIndex(({ text }) => !/^-[uBEIOsSq]+$/.test(text));
  const [first, ...args] = at < 0 ? [] : rest.slice(at);
  const locate = (word: Text | undefined): ReturnType<Handed["variable"]> =>
    word && /[/\uE000]/.test(word.text) ? stack.locate(resolvePath(directory, word)) : [];
  const handed = {
    args: args.slice(first?.text === "-c" ? 1 : 0).flatMap(locate),
    variable: (variable: string) => locate(environment.get(variable)),
  };
  const inline = first?.text === "-c" ? args[0] : !first || first.text === "-" ? input : undefined;
  if (inline) return scanPython(stack, inline, handed).map((each) => placed(command, each));
  if (!first?.text.endsWith(".py")) return [];
  const source = await contentsOf(run, command, first);
  if (!source) return unseenPatcher(run.scanner, first).map((each) => placed(command, each));
  return reachedFrom(
    command,
    scanPython(stack, source, handed, display(first)).map((each) => placed(command, each)),
  );
}

/** Setup hooks and mounts among a launcher's options. */
async function scanOptions({ scanner }: Run, command: Command): Promise<Patch[]> {
  const { stack } = scanner;
  const found = command.words.flatMap((word, index) => {
    const joined = word.text.startsWith("-") && word.text.includes("=");
    const option = joined
      ? word.text.slice(0, word.text.indexOf("="))
      : (command.words[index - 1]?.text ?? "");
    if (!option.startsWith("-")) return [];
    const isMount = MOUNT_OPTION.test(option);
    if (!isMount && !stack.options.hook.test(option.replace(/^-+/, ""))) return [];
    const values = alternatives(word).map((each) => ({
      value: display(each).slice(joined ? option.length + 1 : 0),
      origin: originAt(each, each.text.length - 1) ?? command,
    }));
    return values.map(async ({ value, origin }) =>
      isMount
        ? scanMounts(stack, value).map((each) => placed(origin, each))
        : scanner.scanHook(value, origin),
    );
  });
  return (await Promise.all(found)).flat();
}

async function scanCommand(run: Run, command: Command, serverIsUp: boolean): Promise<Patch[]> {
  const inner = launched(command);
  const [writes, diff, required, python, options] = await Promise.all([
    Promise.all(fileWrites(inner).map((write) => scanWrite(run, inner, write))),
    scanDiff(run, inner),
    requiredAddresses(run, command),
    scanPythonCall(run, command),
    scanOptions(run, command),
  ]);
  const installs = scanInstall(
    run.scanner.stack,
    { ...command, words: [...command.words, ...required] },
    run.clones,
    serverIsUp,
  );
  const found = [
    ...[...writes.flat(), ...diff, ...installs, ...fetchedCode(run.scanner, command)].map((each) =>
      placed(command, each),
    ),
    ...python,
    ...options,
  ];
  const [first] = command.calls;
  const isDead = first?.name === UNCALLED && !run.scanner.isShared(first.path);
  return found.map((each) => ({
    ...each,
    via: [...command.calls, ...each.via],
    incidental: first?.name === "source",
    ...(isDead && { level: "judgement", what: `${each.what}, in a function that nothing here calls` }),
  }));
}

/** Every value that `PYTHONPATH` takes: a shadowing copy of the stack, or a folder with a startup hook. */
async function scanImportPaths({ scanner, trace }: Run): Promise<Patch[]> {
  const values = new Set<Text | undefined>([trace.variables.get("PYTHONPATH")]);
  for (const { environment, words } of trace.commands) {
    values.add(environment.get("PYTHONPATH"));
    for (const word of words) if (word.text.startsWith("PYTHONPATH=")) values.add(splitAssignment(word)?.[1]);
  }
  const distinct = new Map(
    [...values]
      .flatMap((value) => (value ? alternatives(value) : []))
      .map((value) => [display(value), value]),
  );
  const found = [...distinct].map(async ([shown, value]) => {
    const origin: Origin = originAt(value, Math.max(value.text.search(/[^\uE000:]/), 0)) ?? {
      path: trace.scripts[0] ?? "",
      line: 1,
    };
    const hooks = await scanner.scanStartupHooks(shown, origin);
    return [...scanImportPath(scanner.stack, shown).map((each) => placed(origin, each)), ...hooks];
  });
  return (await Promise.all(found)).flat();
}

/** Most commands print, wait or make folders. */
function isInert({ name, redirections }: Command): boolean {
  return (
    INERT.test(name) &&
    redirections.every(({ operator, target }) => operator === ">&" || target.text === "/dev/null")
  );
}

/** What the commands of a script do to the stack. */
export async function scanTrace(scanner: Scanner, trace: Trace): Promise<Patch[]> {
  const run = { scanner, trace, clones: clonesIn(trace.commands) };
  const ready = trace.commands.findIndex(
    ({ name, calls }) => scanner.stack.options["server-ready"].test(name) && calls[0]?.name !== UNCALLED,
  );
  const found = await Promise.all([
    ...trace.commands.flatMap((command, index) =>
      isInert(command) ? [] : scanCommand(run, command, ready >= 0 && index > ready),
    ),
    ...trace.commands.flatMap(({ input }) => (input ? scanner.scanManifest(input) : [])),
    scanImportPaths(run),
  ]);
  const unseen = trace.unfollowed.flatMap((script) =>
    unseenPatcher(scanner, script.target).map((each) => placed(script, each)),
  );
  return [...found.flat(), ...unseen];
}
