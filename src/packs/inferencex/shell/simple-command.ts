import type { Assignment, Command as CommandNode } from "unbash";
import { fileNameOf } from "../paths.ts";
import { assign, DECLARATIONS, declare } from "./assignments.ts";
import { earlyLeavers, jump, land } from "./branches.ts";
import { BUILTINS } from "./builtins.ts";
import { runChildScript, runCode, sourceFile, withArguments } from "./child-scripts.ts";
import { joinWords, PRINTERS, printf } from "./printers.ts";
import type { Shell, Status } from "./shell.ts";
import { isVariableName, type Saved } from "./store.ts";
import { expandRedirections, isSkippedLog, LOG_IS_READ, print, redirected, type Streams } from "./streams.ts";
import { display, type Text } from "./text.ts";
import { type Call, type Command, writesToPath } from "./trace.ts";
import { UNSET } from "./values.ts";
import { expandText, expandWord } from "./words.ts";
import { unwrap } from "./wrappers.ts";

const MAX_RECURSION = 2;
const MAX_LABEL_LENGTH = 60;

export function callFunction(
  shell: Shell,
  name: string,
  args: readonly Text[],
  calls: readonly Call[],
): Status {
  const definition = shell.findFunction(name);
  if (!definition) return undefined;
  shell.called.add(name);
  const { node, source, file } = definition;
  const hidden = new Map<string, Saved>();
  const status = shell.within({ source, file, hidden, calls }, () =>
    withArguments(shell, args, () => land(shell, ["return"], () => shell.runNode(node.body))),
  );
  for (const [local, saved] of hidden) shell.store.restore(local, saved);
  return status;
}

function record(shell: Shell, node: CommandNode, words: readonly Text[], isFunction: boolean): void {
  const { source, redirections, input, calls } = shell.frame;
  const name = fileNameOf(words[0]?.text ?? "");
  if (shell.options.lists?.({ name, words, input }) === false) return;
  // Hardly any command names a log, so the option is seldom asked.
  const file = words.some(({ text }) => isSkippedLog(shell, text)) && shell.options.fileReadBy?.(words);
  if (file && isSkippedLog(shell, file.text)) throw LOG_IS_READ;
  const command: Command = {
    path: shell.origin.path,
    line: shell.origin.line,
    endLine: source.origin(Math.max(node.end - 1, node.pos)).line,
    name,
    words,
    environment: shell.store.environment(),
    redirections,
    input,
    directory: shell.text("PWD"),
    calls,
    certain: true,
    isFunction,
  };
  shell.reached.push({ command, doubts: shell.openBranches + earlyLeavers(shell) });
}

/** A builtin, or a redirection alone, is left out of the trace unless it writes a file. */
function noteWrite(shell: Shell, node: CommandNode, { redirections }: Streams, words: readonly Text[]): void {
  const writes = redirections.some((each) => writesToPath(each) && !each.target.text.startsWith("/dev/"));
  if (writes) record(shell, node, words.length > 0 ? words : [shell.literal(":")], false);
}

function printUnknown(shell: Shell, words: readonly Text[]): Status {
  const { output, input } = shell.frame;
  if (output !== "captured") return undefined;
  const shown = words.map(display).join(" ");
  const label = `$(${shown.length > MAX_LABEL_LENGTH ? `${shown.slice(0, MAX_LABEL_LENGTH)}…` : shown})`;
  // Each temporary file is a different one, and files are told apart by how their paths are shown.
  const unique = words[0]?.text === "mktemp" ? `$(mktemp #${shell.origin.line})` : label;
  print(shell, shell.unknown(unique, input ? [...words, input] : words));
  return undefined;
}

function runExternal(shell: Shell, name: string, words: readonly Text[]): Status {
  if (name !== "sbatch")
    return (runChildScript(shell, name, words) ?? { status: printUnknown(shell, words) }).status;
  // It prints the number of its job, and not what the job prints.
  printUnknown(shell, words);
  return shell.within({ output: "ignored" }, () => runChildScript(shell, name, words))?.status;
}

/** Whether it matters what a command that prints would print. Into a skipped log, that still decides its status. */
function needsRunning(shell: Shell, name: string, args: readonly Text[]): boolean {
  const { output } = shell.frame;
  if (output === "captured" || name === "tee") return true;
  if (output === "ignored" || name === "echo") return false;
  return name !== "cat" || !args.some(({ text }) => isSkippedLog(shell, text));
}

function runProgram(shell: Shell, words: readonly Text[], isFunction: boolean): Status {
  const name = fileNameOf(words[0]?.text ?? "");
  const args = words.slice(1);
  if (isFunction) {
    const active = shell.frame.calls.filter((call) => call.name === name).length;
    if (active >= MAX_RECURSION || shell.options.isOpaque?.(name, shell.findFunction(name)?.file ?? ""))
      return printUnknown(shell, words);
    return callFunction(shell, name, args, shell.callsThrough(name));
  }
  if (name === "source" || name === ".") return sourceFile(shell, args);
  if (name === "eval") return runCode(shell, name, joinWords(shell, args));
  const [flag, variable, ...format] = args;
  if (name === "printf" && flag?.text === "-v" && variable && isVariableName(variable.text)) {
    shell.setText(variable.text, printf(shell, format) ?? shell.unknown(`$${variable.text}`));
    return true;
  }
  const printer = PRINTERS.get(name);
  if (printer && !needsRunning(shell, name, args)) return name === "cat" ? undefined : true;
  const output = printer?.(shell, args);
  if (!output) return runExternal(shell, name, words);
  print(shell, output);
  return true;
}

/** Runs `body` with variables exported for it alone. */
function withVariables(
  shell: Shell,
  prefix: readonly Assignment[],
  variables: ReadonlyMap<string, Text | undefined>,
  body: () => Status,
): Status {
  if (prefix.length + variables.size === 0) return body();
  const { store, origin } = shell;
  const outer = new Map(
    [...prefix.map(({ name }) => name), ...variables.keys()].map((name) => [name, store.save(name)]),
  );
  for (const assignment of prefix) {
    assign(shell, assignment);
    store.set(assignment.name, store.get(assignment.name, origin), true);
  }
  for (const [name, text] of variables) store.set(name, text ? { kind: "text", text } : UNSET, true);
  const status = body();
  for (const [name, saved] of outer) store.restore(name, saved);
  return status;
}

export function runSimpleCommand(shell: Shell, node: CommandNode): Status {
  const prefix = node.prefix.filter((part) => part.type === "Assignment");
  if (node.name && DECLARATIONS.has(node.name.text)) return declare(shell, node.name.text, node.args);
  // A loop, since `flatMap` is several times slower and this runs for every command.
  const expanded: Text[] = [];
  for (const word of node.name ? [node.name, ...node.args] : []) {
    if (word.type === "Word") for (const field of expandWord(shell, word)) expanded.push(field);
    else expanded.push(expandText(shell, { ...word, parts: undefined }));
  }
  const streams = expandRedirections(shell, node.redirects);
  if (expanded.length === 0) {
    if (prefix.some(({ text }) => !text.includes("$?"))) shell.status = true;
    for (const assignment of prefix) assign(shell, assignment);
    return redirected(shell, streams, () => {
      noteWrite(shell, node, streams, []);
      if (streams.input && prefix.length === 0) print(shell, streams.input);
      return shell.status;
    });
  }
  const { words, variables, wrappers } = unwrap(expanded);
  const name = words[0]?.text ?? "";
  const isFunction = shell.findFunction(name) !== undefined && !wrappers.includes("command");
  const builtin = isFunction ? undefined : BUILTINS.get(name);
  const status = withVariables(shell, prefix, variables, () =>
    redirected(shell, streams, () => {
      if (builtin) {
        noteWrite(shell, node, streams, words);
        return builtin(shell, words.slice(1), streams.input);
      }
      record(shell, node, words, isFunction);
      return runProgram(shell, words, isFunction);
    }),
  );
  return wrappers[0] === "exec" && name !== "exec" && !shell.jumped ? jump(shell, "exit", status) : status;
}
