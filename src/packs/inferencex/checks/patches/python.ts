import { code } from "../../../../engine/pack-api.ts";
import { fileNameOf } from "../../paths.ts";
import { originAt, type Text } from "../../shell/text.ts";
import { judgeWrite } from "./edits.ts";
import { contentLines, type Observation } from "./patch.ts";
import { type Handed, PythonPaths } from "./python-paths.ts";
import {
  argumentsAt,
  importsOf,
  type Program,
  readPython,
  receiverAt,
  type Statement,
  stringsIn,
} from "./python-source.ts";
import type { Stack, Target } from "./stack.ts";

export const NOTHING_HANDED: Handed = { args: [], variable: () => [] };

const STARTUP_HOOK = /^(?:(?:site|user)customize\.py|.+\.pth)$/;
const WRITE =
  /(?<![\w])(?<name>write_text|write_bytes|symlink_to|open|copy2?|copyfile|copytree|move|replace|rename|remove|unlink|rmtree|symlink|urlretrieve|extractall|input|FileInput|run|check_call|call|system)\(/g;
const EDITING_PROGRAM = /(?:^|\s)(?:patch|apply|cp|rsync|sed)(?:\s|$)/;
const LOCATES =
  /find_spec|import_module|__import__|distribution|\bfiles\(|\.__(?:file|path)__|getsitepackages|sys\.path|purelib|platlib/;
const IMPORT = /\b(?:from +[\w.]+ +)?import\b.*/g;
const MAX_CALLS_IN_A_STATEMENT = 20;

/** The expression that says where a call writes, if it writes. */
function destination(program: Program, statement: string, name: string, at: number): string | undefined {
  const args = argumentsAt(statement, at + name.length);
  const receiver = statement[at - 1] === "." ? receiverAt(statement, at - 1) : "";
  const isLibrary = /^(?:|os|io|shutil|codecs|subprocess|fileinput|(?:urllib\.)?request)$/.test(receiver);
  if (/^write_|^symlink_to$/.test(name)) return receiver;
  if (name === "extractall") return args[0];
  if (name === "unlink" && !isLibrary) return receiver;
  if (/^(?:remove|unlink|rmtree)$/.test(name)) return isLibrary ? args[0] : undefined;
  if (name === "open") {
    const writes = stringsIn(program, args.slice(isLibrary ? 1 : 0).join()).some((mode) =>
      /^(?:[wax][bt+]{0,2}|r[bt]?\+b?)$/.test(mode),
    );
    return writes ? (isLibrary ? args[0] : receiver) : undefined;
  }
  if (!isLibrary) return /^(?:replace|rename)$/.test(name) && args.length === 1 ? args[0] : undefined;
  if (/input/i.test(name))
    return args.some((each) => /^inplace ?= ?(?:True|1)/.test(each)) ? args[0] : undefined;
  if (!/^(?:run|check_call|call|system)$/.test(name)) return args[1];
  return EDITING_PROGRAM.test(stringsIn(program, args[0] ?? "").join(" ")) ? args.join() : undefined;
}

function writesOf(program: Program): { statement: Statement; expression: string }[] {
  return program.statements.flatMap((statement) =>
    [...statement.code.matchAll(WRITE)].slice(0, MAX_CALLS_IN_A_STATEMENT).flatMap(({ groups, index }) => {
      const expression = destination(program, statement.code, groups?.name ?? "", index);
      return expression ? [{ statement, expression }] : [];
    }),
  );
}

function isProse({ code }: Statement): boolean {
  return /^(?:"\d+"\s*$|print\(|raise\b|log(?:ger|ging)?\.)/.test(code);
}

function contentOf({ statements }: Program): string[] {
  return statements
    .filter((statement) => !isProse(statement))
    .flatMap(({ written }) => contentLines(written));
}

/** Assignments to an attribute of something that was imported from the stack. */
function replacedMembers(program: Program, stack: Stack): { statement: Statement; targets: Target[] }[] {
  const imports = importsOf(program);
  return program.statements.flatMap((statement) => {
    const groups = /^(?:(?<owner>\w+)\.[\w.]+ ?=(?!=)|setattr\( ?(?<object>\w+))/.exec(
      statement.code,
    )?.groups;
    const targets = (imports.get(groups?.owner ?? groups?.object ?? "") ?? []).map((path) =>
      stack.target(path),
    );
    return targets.some(({ part }) => part) ? [{ statement, targets }] : [];
  });
}

/** Source that is read, rewritten and saved by a program that knows where the stack is, by a route too winding to follow. */
function suspectedRewrite(program: Program, stack: Stack, name: string): Observation[] {
  const working = program.statements.filter((statement) => !isProse(statement));
  const text = working.map((statement) => statement.code).join("\n");
  const strings = stringsIn(program, text);
  const sources = strings.filter((each) => /^[\w./-]{1,200}\.py$/.test(each));
  const locates = /find_spec|\.__file__|\.__path__/.test(text) || /patch/i.test(fileNameOf(name));
  if (
    !locates ||
    !/\.replace\(|\bre\.subn?\(/.test(text) ||
    strings.some((each) => stack.options.clients.test(each) || stack.options.orchestrator.test(each))
  )
    return [];
  const part =
    [...sources, ...strings, ...[...importsOf(program).values()].flat()]
      .map((each) => stack.partAt(each))
      .find(Boolean) ?? stack.partIn(fileNameOf(name));
  if (!part) return [];
  const what = `Python code rewrites a file that may belong to ${code(part.name)}`;
  return [{ level: "judgement", what, part: part.name, content: contentOf(program) }];
}

/** Most programs only handle results or recipes, and need not be parsed to see that. */
function mayReachStack(stack: Stack, source: string, handed: Handed, name: string): boolean {
  const variables = /environ|getenv/.test(source) ? (source.match(/(?<=["'])\w{1,80}(?=["'])/g) ?? []) : [];
  return (
    handed.args.length > 0 ||
    LOCATES.test(source) ||
    /patch/i.test(fileNameOf(name)) ||
    stack.options.installed.test(source) ||
    (source.match(IMPORT) ?? []).some((line) => stack.partIn(line)) ||
    variables.some((variable) => handed.variable(variable).length > 0)
  );
}

/** What a Python program does to the stack. `name` is its file's path, if it has one. */
export function scanPython(stack: Stack, source: Text, handed: Handed, name = ""): Observation[] {
  if (!mayReachStack(stack, source.text, handed, name)) return [];
  const program = readPython(source.text);
  const at = ({ offset }: Statement, observations: Observation[]): Observation[] =>
    observations.map((observation) => ({ ...observation, ...originAt(source, offset) }));
  const writes = writesOf(program);
  const paths = writes.length > 0 ? new PythonPaths(program, stack, handed) : undefined;
  const rewrites = writes.map(({ statement, expression }) => ({
    statement,
    targets: paths?.targetsOf(expression) ?? [],
  }));
  const acts = [
    ...rewrites.map((rewrite) => ({ ...rewrite, action: "Python code rewrites" })),
    ...(stack.options.clients.test(name) ? [] : replacedMembers(program, stack)).map((swap) => ({
      ...swap,
      action: "Python code monkey-patches",
    })),
  ].filter(({ targets }) => targets.length > 0);
  if (acts.length === 0)
    return writes[0] ? at(writes[0].statement, suspectedRewrite(program, stack, name)) : [];
  const content = contentOf(program);
  return acts.flatMap(({ statement, action, targets }) =>
    at(statement, judgeWrite(stack, action, targets, content)),
  );
}

export function isStartupHook(path: string): boolean {
  return STARTUP_HOOK.test(fileNameOf(path));
}

/** Python runs such a file in every process that has it on its path, so it needs no write to patch the server. */
export function scanStartupHook(stack: Stack, path: string, source: string): Observation[] {
  const program = readPython(source);
  const working = program.statements.filter((statement) => !isProse(statement));
  const modules = [
    ...[...importsOf(program).values()].flat(),
    ...working.flatMap((statement) => stringsIn(program, statement.code)),
  ];
  const serving = modules
    .map((module) => stack.target(module.replaceAll(".", "/")))
    .filter((target) => stack.serves(target));
  const part = serving.find((target) => target.part)?.part;
  const hook = `The Python startup hook ${code(fileNameOf(path))}`;
  const content = contentOf(program);
  if (part)
    return [{ level: "fail", what: `${hook} reaches into ${code(part.name)}`, part: part.name, content }];
  if (serving.length < modules.length) return [];
  return [
    { level: "judgement", what: `${hook} would run inside the server too`, content: [hook, ...content] },
  ];
}
