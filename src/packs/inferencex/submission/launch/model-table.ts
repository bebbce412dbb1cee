import { entriesAt, nodeAt, splitYaml, textAt, type YamlNode } from "../../../../engine/pack-api.ts";
import { fileNameOf, fillName } from "../../paths.ts";
import { literal, type Text } from "../../shell/text.ts";
import type { Point, Setting } from "../model.ts";
import type { Repository } from "../repository.ts";
import { familiesOf } from "../routes.ts";
import { argumentsIn, variablesIn } from "./recipe-settings.ts";

/** One model's row in a table of flags. Scripts read such tables with Python, which the tracer cannot follow. */
export interface TableRow {
  path: string;
  /** The value that a shell variable gets from it. */
  variable(name: string): Text | undefined;
  /** The flags and variables that every launch takes from it. */
  settings: Setting[];
}

function settingsOfColumn(field: string, node: YamlNode, path: string): Setting[] {
  const read = field.endsWith("env") ? variablesIn : argumentsIn;
  const roles = (["prefill", "decode"] as const).filter((role) => field.startsWith(role));
  return (roles.length > 0 ? roles : (["prefill", "decode"] as const)).flatMap((role) =>
    read(node, role, path),
  );
}

export async function tableRowOf(
  repository: Repository,
  { entry, scenario }: Point,
): Promise<TableRow | null> {
  const table = familiesOf(entry, repository.layout).find((family) => family.table)?.table;
  const file = table && (await repository.read(table.path));
  if (!file) return null;
  const { path } = file;
  const { blocks } = splitYaml(file);
  const row = table.keys[scenario.agentic ? "agentic" : "other"]
    .map((template) => fillName(template, { "model-name": fileNameOf(entry.model) }))
    .map((name) => blocks.find(({ key }) => key === name))
    .find((block) => block !== undefined)
    ?.value();
  if (!row) return null;
  const fields = new Map([
    ...entriesAt(row).flatMap(([field]) =>
      table.prefixes.map((start) => [start + field.toUpperCase(), field] as const),
    ),
    ...Object.entries(table.variables),
  ]);
  return {
    path,
    variable(name: string): Text | undefined {
      const node = nodeAt(row, fields.get(name) ?? "");
      return node && literal(textAt(node) ?? "", { path, line: node.line });
    },
    settings: entriesAt(row)
      .filter(([field]) => table.always.includes(field))
      .flatMap(([field, node]) => settingsOfColumn(field, node, path)),
  };
}
