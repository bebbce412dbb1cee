import { parseInteger } from "./arithmetic.ts";
import { jump } from "./branches.ts";
import { testWords } from "./conditions.ts";
import { separatorsOf, splitText } from "./fields.ts";
import { resolvePath } from "./paths.ts";
import type { Shell, Status } from "./shell.ts";
import { ARGUMENTS, DIRECTORY_STACK, isVariableName } from "./store.ts";
import { concat, EMPTY, isKnown, type Text } from "./text.ts";
import { itemsOf, optional, UNSET } from "./values.ts";

type Builtin = (shell: Shell, args: readonly Text[], ownInput: Text | undefined) => Status;

function statusOf(shell: Shell, [code]: readonly Text[]): Status {
  if (!code) return shell.status || undefined;
  return isKnown(code) ? code.text === "0" : undefined;
}

function operands(args: readonly Text[]): Text[] {
  return args.filter(({ text }) => text === "-" || !text.startsWith("-"));
}

function changeDirectory(shell: Shell, args: readonly Text[]): Status {
  const [target = shell.unknown("$HOME")] = operands(args);
  const from = shell.text("PWD");
  shell.setText("PWD", target.text === "-" ? shell.text("OLDPWD") : resolvePath(from, target));
  shell.setText("OLDPWD", from);
  return true;
}

function listNamed(shell: Shell, name: string): readonly Text[] {
  return itemsOf(shell.store.get(name, shell.origin));
}

function pushDirectory(shell: Shell, args: readonly Text[]): Status {
  shell.store.set(DIRECTORY_STACK, {
    kind: "list",
    items: [shell.text("PWD"), ...listNamed(shell, DIRECTORY_STACK)],
  });
  return changeDirectory(shell, args);
}

function popDirectory(shell: Shell): Status {
  const [top, ...items] = listNamed(shell, DIRECTORY_STACK);
  shell.store.set(DIRECTORY_STACK, { kind: "list", items });
  return top !== undefined && changeDirectory(shell, [top]);
}

function shift(shell: Shell, [count]: readonly Text[]): Status {
  const items = listNamed(shell, ARGUMENTS);
  const by = count ? parseInteger(count.text) : 1;
  const exact = by !== undefined && !items.slice(0, by).some((item) => item.optional);
  shell.store.set(ARGUMENTS, { kind: "list", items: exact ? items.slice(by) : items.map(optional) });
  return true;
}

function set(shell: Shell, args: readonly Text[]): Status {
  const [first] = args;
  if (first?.text === "--") shell.store.set(ARGUMENTS, { kind: "list", items: args.slice(1) });
  else if (first && /^[-+][a-z]*$/.test(first.text) && first.text.includes("a"))
    shell.exportsAll = first.text[0] === "-";
  return true;
}

function unset(shell: Shell, args: readonly Text[]): Status {
  for (const { text } of args) {
    if (args[0]?.text === "-f") shell.apply({ kind: "function", name: text, definition: undefined });
    else if (isVariableName(text)) shell.store.set(text, UNSET, false);
  }
  return true;
}

/** Only a known line given to the command itself is read; a loop's input is never counted out. */
function read(shell: Shell, args: readonly Text[], ownInput: Text | undefined): Status {
  const names = args.map(({ text }) => text).filter(isVariableName);
  const intoList = args.some(({ text }) => /^-r?a$/.test(text));
  const plain = args.every(({ text }) => /^-[ra]+$/.test(text) || isVariableName(text));
  const line =
    ownInput && plain && isKnown(ownInput) && !ownInput.text.trimEnd().includes("\n") ? ownInput : undefined;
  const fields = line && splitText(line, `${separatorsOf(shell)}\n`);
  const inputs = shell.frame.input && [shell.frame.input];
  for (const [index, name] of names.entries()) {
    const something = shell.unknown(`$${name}`, inputs);
    if (intoList) shell.store.set(name, { kind: "list", items: fields ?? [optional(something)] });
    else if (!fields) shell.setText(name, something);
    else if (index < names.length - 1) shell.setText(name, fields[index] ?? EMPTY);
    else shell.setText(name, concat(fields.slice(index), shell.literal(separatorsOf(shell).charAt(0))));
  }
  return fields ? true : undefined;
}

function readLines(shell: Shell, args: readonly Text[]): Status {
  const name = args.at(-1)?.text ?? "";
  const lines = optional(shell.unknown(`$${name}`, shell.frame.input && [shell.frame.input]));
  if (isVariableName(name)) shell.store.set(name, { kind: "list", items: [lines] });
  return true;
}

function forgetNamed(shell: Shell, args: readonly Text[]): Status {
  for (const { text } of args) {
    const name = /^[A-Za-z_]\w*/.exec(text)?.[0];
    if (name) shell.setText(name, shell.unknown(`$${name}`));
  }
  return undefined;
}

const succeed: Builtin = () => true;

/** Builtins that only steer the shell. They are not listed in a trace. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    ":": succeed,
    true: succeed,
    shopt: succeed,
    trap: succeed,
    false: () => false,
    test: testWords,
    "[": (shell, args) => testWords(shell, args.slice(0, -1)),
    exit: (shell, args) => jump(shell, "exit", statusOf(shell, args)),
    return: (shell, args) => jump(shell, "return", statusOf(shell, args)),
    break: (shell) => jump(shell, "break", true),
    continue: (shell) => jump(shell, "continue", true),
    cd: changeDirectory,
    pushd: pushDirectory,
    popd: popDirectory,
    shift,
    set,
    unset,
    read,
    mapfile: readLines,
    readarray: readLines,
    let: forgetNamed,
    getopts: (shell, args) => forgetNamed(shell, [...args.slice(1, 2), shell.literal("OPTARG")]),
  }),
);
