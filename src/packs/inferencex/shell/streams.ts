import type { HereDoc, ParsedScript, Redirection as RedirectionNode } from "unbash";
import { subshell } from "./branches.ts";
import { MAX_SCRIPT_LENGTH, unreadable } from "./limits.ts";
import { resolvePath } from "./paths.ts";
import { refuseSyntaxErrors, textSource } from "./script.ts";
import type { Shell, Status } from "./shell.ts";
import { FILE_PREFIX, OUTPUT } from "./store.ts";
import { concat, display, EMPTY, type Hole, mapKnown, oneOf, slice, type Text, unknown } from "./text.ts";
import type { Redirection } from "./trace.ts";
import { required, scalarOf } from "./values.ts";
import { expandText } from "./words.ts";

export interface Streams {
  input: Text | undefined;
  redirections: Redirection[];
}

const LOG = /\.(?:log|out)$/;

/** Ends a run that skipped logs, which must then start again. */
export const LOG_IS_READ = new Error("A log that was skipped is read.");

const SKIPPED: Hole = { label: "(skipped output)" };

/** The input of a stage that seemed to send it nowhere but to a skipped log. */
export const SKIPPED_INPUT = unknown(SKIPPED, { path: "", line: 0 });

/** Call it on text that is about to be kept or run. */
export function refuseSkippedInput({ fragments }: Text): void {
  for (const { hole } of fragments) if (hole === SKIPPED) throw LOG_IS_READ;
}

export function isSkippedLog(shell: Shell, path: string): boolean {
  return shell.options.skipsLogs === true && LOG.test(path);
}

function fileKey(shell: Shell, path: Text): string {
  return FILE_PREFIX + display(resolvePath(shell.text("PWD"), path));
}

/** What the script itself wrote to a file, if it did. */
export function readWritten(shell: Shell, path: Text): Text | undefined {
  const key = fileKey(shell, path);
  if (isSkippedLog(shell, key)) throw LOG_IS_READ;
  const text = scalarOf(shell.store.get(key, shell.origin));
  return text && required(text);
}

function append(shell: Shell, key: string, before: Text, text: Text): void {
  refuseSkippedInput(text);
  const whole = concat([before, text]);
  shell.spend(whole.fragments.length / 16);
  if (whole.text.length > MAX_SCRIPT_LENGTH)
    throw unreadable(`it prints over ${MAX_SCRIPT_LENGTH / 1024} KB`, shell.origin);
  shell.setText(key, whole, false);
}

function isDevice({ text }: Text): boolean {
  return text.startsWith("/dev/");
}

export function writeFile(shell: Shell, path: Text, text: Text, appending: boolean): void {
  if (isDevice(path) || isSkippedLog(shell, path.text)) return;
  append(shell, fileKey(shell, path), (appending && readWritten(shell, path)) || EMPTY, text);
}

export function print(shell: Shell, text: Text): void {
  if (shell.frame.output === "captured") append(shell, OUTPUT, shell.text(OUTPUT), text);
}

export function capture(shell: Shell, body: () => Status): { output: Text; status: Status } {
  const outer = shell.store.save(OUTPUT);
  shell.setText(OUTPUT, EMPTY, false);
  const status = shell.within({ output: "captured" }, body);
  const output = shell.text(OUTPUT);
  shell.store.restore(OUTPUT, outer);
  return { output, status };
}

function documentText(shell: Shell, { body, delimiter, operator }: HereDoc): Text {
  const text = delimiter?.quoted
    ? shell.frame.source.slice(body.pos, body.end)
    : expandText(shell, body, "document");
  return operator === "<<-" ? mapKnown(text, (known) => known.replace(/^\t+/gm, "")) : text;
}

export function expandRedirections(shell: Shell, nodes: readonly RedirectionNode[]): Streams {
  const streams: Streams = { input: undefined, redirections: [] };
  for (const node of nodes) {
    if (node.type === "HereDoc") streams.input = documentText(shell, node);
    if (node.type === "HereDoc" || !node.target) continue;
    const target = expandText(shell, node.target);
    if (node.type === "HereString") {
      streams.input = concat([target, shell.literal("\n")]);
      continue;
    }
    const descriptor = node.descriptor?.type === "FileDescriptor" ? node.descriptor.value : undefined;
    streams.redirections.push({ operator: node.operator, descriptor, target });
    if (node.operator === "<")
      streams.input = readWritten(shell, target) ?? shell.unknown(`$(<${display(target)})`, [target]);
  }
  return streams;
}

/** Whether it sends standard output to a file or to another stream. */
function divertsOutput({ operator, descriptor }: Redirection): boolean {
  return operator.includes(">") && operator !== "<>" && (descriptor ?? 1) === 1;
}

export function redirected(shell: Shell, { input, redirections }: Streams, body: () => Status): Status {
  if (!input && redirections.length === 0) return body();
  const frame = {
    input: input ?? shell.frame.input,
    redirections: [...shell.frame.redirections, ...redirections],
  };
  const diversion = redirections.findLast(divertsOutput);
  if (!diversion) return shell.within(frame, body);
  if (diversion.operator === ">&" || isDevice(diversion.target))
    return shell.within({ ...frame, output: "ignored" }, body);
  if (isSkippedLog(shell, diversion.target.text)) return shell.within({ ...frame, output: "logged" }, body);
  const { output, status } = shell.within(frame, () => capture(shell, body));
  writeFile(shell, diversion.target, output, diversion.operator.endsWith(">>"));
  return status;
}

function trimLineEnds(text: Text): Text {
  const last = text.fragments.at(-1);
  if (last?.hole?.options) {
    const options = last.hole.options.map(trimLineEnds);
    return concat([slice(text, 0, text.text.length - 1), oneOf(options, last.hole.label, last)]);
  }
  let end = text.text.length;
  while (text.text[end - 1] === "\n") end--;
  return slice(text, 0, end);
}

/** What `$(...)` stands for. */
export function substitute(shell: Shell, tree: ParsedScript | undefined): Text {
  if (!tree) return shell.unknown("$(…)");
  const source = tree.source ? textSource(shell.literal(tree.source), shell.origin) : shell.frame.source;
  refuseSyntaxErrors({ source, tree });
  const { output, status } = shell.within({ source, redirections: [] }, () =>
    capture(shell, () => subshell(shell, () => shell.run(tree))),
  );
  shell.status = status;
  return trimLineEnds(output);
}
