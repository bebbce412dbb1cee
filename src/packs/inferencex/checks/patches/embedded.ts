import {
  EvidenceError,
  entriesAt,
  itemsAt,
  nodeAt,
  parseYaml,
  type SourceFile,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import { concat, literal, type Origin, type Text } from "../../shell/text.ts";

const CODE_KEY = /(?:^|[_-])(?:run|commands?|cmd|args|script|entrypoint|preamble|setup)$|\.(?:sh|bash)$/i;
const PYTHON_IMPORT = /^(?:import [\w.]+|from [\w.]+ import )/m;

type Document = Omit<SourceFile, "blob">;

export interface Field extends Origin {
  /** The nearest key above the value, or the `name` beside it. */
  key: string;
  value: string;
  /** Of a command that is given as a list of words: the same for a shell. */
  command?: Text;
}

function textOf({ value, path, line }: Field): Text {
  // The text of a block scalar starts on the line after its key.
  return literal(value, { path, line: value.includes("\n") ? line + 1 : line });
}

/** A container's `command` and `args`, which only together say what language the last word is in. */
function listedCommand(node: YamlNode, path: string): Field | undefined {
  const program = itemsAt(node, "command");
  if (!program[0] || /\s/.test(textAt(program[0]) ?? " ")) return undefined;
  const origin = { path, line: program[0].line };
  const words = [...program, ...itemsAt(node, "args")].map((item) => {
    const value = `'${(textAt(item) ?? "").replaceAll("'", "'\\''")}' `;
    return textOf({ key: "", value, path, line: item.line });
  });
  const command = concat(words);
  return { key: "command", value: command.text, command, ...origin };
}

function fieldsIn(node: YamlNode, key: string, path: string): Field[] {
  if (node.kind === "scalar")
    return typeof node.value === "string" ? [{ key, value: node.value, path, line: node.line }] : [];
  const command = listedCommand(node, path);
  const isInCommand = (name: string): boolean =>
    command !== undefined && (name === "command" || name === "args") && nodeAt(node, name)?.kind === "list";
  return [
    ...(command ? [command] : []),
    ...entriesAt(node)
      .filter(([name]) => !isInCommand(name))
      .flatMap(([name, value]) => fieldsIn(value, (name === "value" && textAt(node, "name")) || name, path)),
    ...itemsAt(node).flatMap((item) => fieldsIn(item, key, path)),
  ];
}

/** A Jinja or Go template is YAML once its statements are dropped and its expressions are variables. */
function parseTemplate(file: Document): YamlNode {
  const text = file.text
    .replace(/^[ \t]*(?:\{%.*%\}|\{\{.*\}\}|\$\{?\w+\}?)[ \t]*$/gm, "")
    .replace(/\$?\{\{[^\n]{0,300}?\}\}|\$\{\w+\}/g, "$EXPRESSION");
  try {
    return parseYaml(file);
  } catch (error) {
    if (!(error instanceof EvidenceError) || text === file.text) throw error;
    return parseYaml({ ...file, text });
  }
}

/** Every string of a YAML text that starts on `firstLine`. Each of its documents is parsed alone. */
export function yamlFields(file: Document, firstLine = 1): Field[] {
  const documents = file.text.split(/^---[ \t]*$/m);
  let linesAbove = 0;
  return documents.flatMap((text) => {
    const padding = "\n".repeat(firstLine - 1 + linesAbove);
    linesAbove += text.split("\n").length - 1;
    return fieldsIn(parseTemplate({ ...file, text: padding + text }), "", file.path);
  });
}

/** The shell code in a field, with a workflow's expressions turned into variables. */
export function shellCodeOf(field: Field): Text | undefined {
  const { key, value, command } = field;
  if (command) return command;
  if (!(CODE_KEY.test(key) && /\s/.test(value)) && !/^#!.{0,40}\b(?:ba)?sh\b/.test(value)) return undefined;
  return textOf({ ...field, value: value.replace(/\$\{\{[^\n]{0,300}?\}\}/g, "${EXPRESSION}") });
}

/** A Python program that is a field's whole value, as in a ConfigMap or a variable. */
export function pythonCodeOf(field: Field): Text | undefined {
  const { key, value, command } = field;
  const isPython =
    key.endsWith(".py") || (!command && value.search(PYTHON_IMPORT) === value.search(/^[^#\s]/m));
  return isPython && /\S\s+\S/.test(value) ? textOf(field) : undefined;
}

/** A Dockerfile as the shell script of its `RUN` and `COPY` steps, line for line. */
export function dockerfileScript({ path, text }: SourceFile): Text {
  let keeping = false;
  let continued = false;
  const lines = text.split("\n").map((line) => {
    if (line.trimStart().startsWith("#")) return continued && keeping ? "\\" : "";
    if (!continued) keeping = /^(?:RUN|COPY|WORKDIR)\s/.test(line);
    continued = line.trimEnd().endsWith("\\");
    return keeping
      ? line
          .replace(/^RUN(?: --\S+)*/, "")
          .replace(/^COPY/, "cp")
          .replace(/^WORKDIR/, "cd")
      : "";
  });
  return literal(lines.join("\n"), { path, line: 1 });
}
