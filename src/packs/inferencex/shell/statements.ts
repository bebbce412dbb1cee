import type { AndOr, Case, CompoundList, Elif, Pipeline, Statement } from "unbash";
import { evaluateArithmetic } from "./arithmetic.ts";
import { branch, choose, negated, subshell } from "./branches.ts";
import { matchesAny, testExpression } from "./conditions.ts";
import { runCountedLoop, runForLoop, runWhileLoop } from "./loops.ts";
import type { Node, Shell, Status } from "./shell.ts";
import { runSimpleCommand } from "./simple-command.ts";
import { capture, expandRedirections, isSkippedLog, redirected, SKIPPED_INPUT } from "./streams.ts";
import type { Text } from "./text.ts";
import type { Command } from "./trace.ts";
import { expandText } from "./words.ts";

export function runList(shell: Shell, list: { commands: readonly Statement[] }): Status {
  let status: Status = true;
  for (const { command, background } of list.commands) {
    if (shell.jumped) break;
    status = background ? subshell(shell, () => shell.runStatement(command)) : shell.runStatement(command);
    shell.status = status;
  }
  return status;
}

function doubted(shell: Shell, status: Status): Status {
  return shell.options.takeEveryBranch && shell.frame.file === shell.entry ? undefined : status;
}

function runAndOr(shell: Shell, { commands, operators }: AndOr): Status {
  let status: Status = true;
  for (const [index, command] of commands.entries()) {
    const afterFailure = operators[index - 1] === "||";
    const runs: Status = afterFailure ? negated(status) : status;
    status = choose(
      shell,
      index === 0 ? runs : doubted(shell, runs),
      () => runNode(shell, command),
      () => afterFailure,
    );
  }
  return status;
}

function runIf(
  shell: Shell,
  clauses: readonly Pick<Elif, "clause" | "then">[],
  otherwise?: CompoundList,
): Status {
  const [first, ...rest] = clauses;
  if (!first) return otherwise ? runList(shell, otherwise) : true;
  const condition = doubted(shell, runList(shell, first.clause));
  return choose(
    shell,
    condition,
    () => runList(shell, first.then),
    () => runIf(shell, rest, otherwise),
  );
}

function runCase(shell: Shell, { word, items }: Case): Status {
  const subject = expandText(shell, word);
  function runFrom(index: number): Status {
    const item = items[index];
    const status = item ? runList(shell, item.body) : true;
    if (item?.terminator === ";;&") return matchFrom(index + 1);
    return item?.terminator === ";&" ? runFrom(index + 1) : status;
  }
  function matchFrom(start: number): Status {
    const arms: (() => Status)[] = [];
    let last = (): Status => true;
    for (const [index, { pattern }] of items.entries()) {
      const matches = index >= start && doubted(shell, matchesAny(shell, pattern, subject));
      if (matches === undefined) arms.push(() => runFrom(index));
      if (!matches) continue;
      last = () => runFrom(index);
      break;
    }
    return arms.length === 0 || shell.jumped ? last() : branch(shell, [...arms, last]);
  }
  return matchFrom(0);
}

/** Whether a stage is written as a `tee` whose input goes nowhere but to a log that is skipped. */
function onlyLogs(shell: Shell, stage: Node | undefined): boolean {
  if (stage?.type !== "Command" || stage.name?.text !== "tee" || stage.redirects.length > 0) return false;
  const isLog = ({ text }: { text: string }): boolean =>
    text === "-a" || isSkippedLog(shell, text.replace(/"$/, ""));
  return (
    shell.frame.output !== "captured" &&
    stage.args.length > 0 &&
    stage.args.every(isLog) &&
    !shell.findFunction("tee")
  );
}

function runStages(shell: Shell, stages: Pipeline["commands"]): Status {
  let input: Text | undefined = shell.frame.input;
  let status: Status;
  let previous: Command | undefined;
  for (const [index, stage] of stages.entries()) {
    const first = shell.reached.length;
    const depth = shell.frame.calls.length;
    const run = (): Status => shell.within({ input }, () => subshell(shell, () => runNode(shell, stage)));
    if (index === stages.length - 1) status = run();
    else if (index === stages.length - 2 && onlyLogs(shell, stages.at(-1))) {
      shell.within({ output: "logged" }, run);
      input = SKIPPED_INPUT;
    } else input = capture(shell, run).output;
    const command = shell.reached
      .slice(first)
      .findLast((entry) => entry.command.calls.length === depth)?.command;
    if (previous && command) [previous.pipedTo, command.pipedFrom] = [command, previous];
    previous = command;
  }
  return status;
}

function runPipeline(shell: Shell, { commands, prefixes }: Pipeline): Status {
  const status =
    commands.length === 1 && commands[0] ? runNode(shell, commands[0]) : runStages(shell, commands);
  return prefixes.filter(({ type }) => type === "Negation").length % 2 === 1 ? negated(status) : status;
}

export function runNode(shell: Shell, node: Node): Status {
  shell.origin = shell.frame.source.origin(node.pos);
  shell.spend();
  switch (node.type) {
    case "Command":
      return runSimpleCommand(shell, node);
    case "AndOr":
      return runAndOr(shell, node);
    case "Pipeline":
      return runPipeline(shell, node);
    case "If":
      return runIf(shell, [node, ...node.elif], node.else);
    case "Case":
      return runCase(shell, node);
    case "For":
    case "Select":
      return runForLoop(shell, node);
    case "ArithmeticFor":
      return runCountedLoop(shell, node);
    case "While":
      return runWhileLoop(shell, node);
    case "TestCommand":
      return testExpression(shell, node.expression);
    case "ArithmeticCommand": {
      const value = evaluateArithmetic(shell, node.expression);
      return value === undefined ? value : value !== 0;
    }
    case "Function": {
      const { source, file } = shell.frame;
      shell.apply({ kind: "function", name: node.name.value, definition: { node, source, file } });
      return true;
    }
    case "Redirected":
      return redirected(shell, expandRedirections(shell, node.redirects), () => runNode(shell, node.command));
    case "Subshell":
    case "Coproc":
      return subshell(shell, () => runNode(shell, node.body));
    case "BraceGroup":
      return runList(shell, node.body);
    case "CompoundList":
      return runList(shell, node);
  }
}
