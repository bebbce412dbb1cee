import { entriesAt, itemsAt, nodeAt, textAt, type YamlNode } from "../../../engine/pack-api.ts";
import { isTrue } from "./entry.ts";
import type { Layout } from "./layout-schema.ts";
import type { Configs, Entry, Point, Scenario, ServerRole, Workers } from "./model.ts";

/** Before entries had `scenarios`, they had only fixed lengths, under this key. */
const OLDER_SCENARIOS = "seq-len-configs";
export const SCENARIO_FIELDS = ["scenarios", OLDER_SCENARIOS];
export const ROWS_FIELD = "search-space";

function numberAt(node: YamlNode | undefined, ...keys: string[]): number | null {
  const value = Number(textAt(node, ...keys) ?? Number.NaN);
  return Number.isFinite(value) ? value : null;
}

function lengthName(tokens: number): string {
  return tokens % 1024 === 0 ? `${tokens / 1024}k` : `${tokens}_`;
}

function readScenario(type: string, fields: YamlNode, layout: Layout): Scenario {
  const agentic = layout["agentic-scenarios"].includes(type);
  const [isl, osl] = [numberAt(fields, "isl"), numberAt(fields, "osl")];
  const lengths = isl !== null && osl !== null ? (lengthName(isl) + lengthName(osl)).replace(/_$/, "") : type;
  return { type, name: agentic ? "agentic" : lengths, agentic, isl, osl, line: fields.line, fields };
}

function scenariosOf({ fields }: Entry, layout: Layout): Scenario[] {
  const older = itemsAt(fields, OLDER_SCENARIOS).map((block) => readScenario("fixed-seq-len", block, layout));
  const named = entriesAt(fields, "scenarios").flatMap(([type, blocks]) =>
    (blocks.kind === "map" ? [blocks] : itemsAt(blocks)).map((block) => readScenario(type, block, layout)),
  );
  return [...older, ...named];
}

/** A range doubles from its start, and ends on its end. */
function concurrenciesOf(row: YamlNode): number[] {
  const listed = itemsAt(row, "conc-list").flatMap((item) => numberAt(item) ?? []);
  const [start, end] = [numberAt(row, "conc-start"), numberAt(row, "conc-end")];
  if (listed.length > 0 || start === null || end === null || start < 1 || end < start) return listed;
  for (let value = start; value < end; value *= 2) listed.push(value);
  return [...listed, end];
}

function readWorkers(role: ServerRole, fields: YamlNode): Workers {
  const size = (field: string): number => numberAt(fields, field) ?? 1;
  const [tp, pp, pcp] = [size("tp"), size("pp"), size("pcp-size")];
  return {
    role,
    count: size("num-worker"),
    tp,
    ep: size("ep"),
    pp,
    dcp: size("dcp-size"),
    pcp,
    gpus: numberAt(fields, "gpus-per-worker") ?? numberAt(fields, "gpus") ?? tp * pp * pcp,
    dpAttention: isTrue(textAt(fields, "dp-attn")),
    line: fields.line,
  };
}

function workersOf(row: YamlNode): Workers[] {
  const split = (["prefill", "decode"] as const).flatMap((role) => {
    const fields = nodeAt(row, role);
    return fields ? [readWorkers(role, fields)] : [];
  });
  return split.length > 0 ? split : [readWorkers("aggregate", nodeAt(row, "worker") ?? row)];
}

function variablesOf(row: YamlNode, path: string): Point["variables"] {
  const holders = [row, ...entriesAt(row).map(([, value]) => value)];
  const variables: Point["variables"] = new Map();
  for (const item of holders.flatMap((holder) => itemsAt(holder, "additional-settings"))) {
    const { name, value } = /^(?<name>\w+)=(?<value>.*)$/s.exec(textAt(item)?.trim() ?? "")?.groups ?? {};
    if (name && value !== undefined) variables.set(name, { value, path, line: item.line });
  }
  return variables;
}

export function readPoints(entry: Entry, layout: Layout): Point[] {
  return scenariosOf(entry, layout).flatMap((scenario) =>
    itemsAt(scenario.fields, ROWS_FIELD).map((row) => ({
      entry,
      scenario,
      row,
      path: entry.path,
      line: row.line,
      concurrencies: concurrenciesOf(row),
      workers: workersOf(row),
      speculation: textAt(row, "spec-decoding") ?? "none",
      variables: variablesOf(row, entry.path),
    })),
  );
}

export function offloadsKv(point: Point): boolean {
  return (textAt(fieldOf(point, "kv-offloading")) ?? "none") !== "none";
}

/** The rows that a point's config had for the same scenario at another commit. */
export function formerPoints(earlier: Configs, { entry, scenario }: Point): Point[] {
  const before = earlier.entry(entry.key);
  return before ? earlier.pointsOf(before).filter((point) => point.scenario.name === scenario.name) : [];
}

/** A field by dotted name, from the row, else its scenario, else its entry. */
export function fieldOf({ row, scenario, entry }: Point, name: string): YamlNode | undefined {
  const keys = name.split(".");
  return nodeAt(row, ...keys) ?? nodeAt(scenario.fields, ...keys) ?? nodeAt(entry.fields, ...keys);
}
