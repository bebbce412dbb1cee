import {
  entriesAt,
  itemsAt,
  parseYaml,
  type SourceFile,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import { literal, type Origin, type Text } from "../../shell/text.ts";

const CODE_KEY = /(?:^|[_-])(?:run|commands?|cmd|args|script|entrypoint|preamble|setup)$/i;

export interface Field extends Origin {
  /** The nearest key above the value. */
  key: string;
  value: string;
}

function fieldsIn(node: YamlNode, key: string, path: string): Field[] {
  if (node.kind === "scalar")
    return typeof node.value === "string" ? [{ key, value: node.value, path, line: node.line }] : [];
  return [
    ...entriesAt(node).flatMap(([name, value]) => fieldsIn(value, name, path)),
    ...itemsAt(node).flatMap((item) => fieldsIn(item, key, path)),
  ];
}

/** Every string of a YAML file. Each of its documents is parsed alone, keeping its line numbers. */
export function yamlFields(file: SourceFile): Field[] {
  const documents = file.text.split(/^---[ \t]*$/m);
  let linesAbove = 0;
  return documents.flatMap((text, index) => {
    const offset = linesAbove;
    linesAbove += text.split("\n").length - 1;
    const document = documents.length === 1 ? file : { ...file, text, blob: `${file.blob}:${index}` };
    return fieldsIn(parseYaml(document), "", file.path).map((field) => ({
      ...field,
      line: field.line + offset,
    }));
  });
}

/** The shell code in a field, with a workflow's expressions turned into variables. */
export function shellCodeOf({ key, value, path, line }: Field): Text | undefined {
  if (!CODE_KEY.test(key) || !/\s/.test(value)) return undefined;
  const code = value.replace(/\$\{\{[^\n]{0,300}?\}\}/g, "${EXPRESSION}");
  return literal(code, { path, line: value.includes("\n") ? line + 1 : line });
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
