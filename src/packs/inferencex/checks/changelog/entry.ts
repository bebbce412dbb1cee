import {
  entriesAt,
  fitsWildcard,
  itemsAt,
  plainValue,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";

export interface LineValue {
  value: string;
  line: number;
}

/** One entry of the changelog. A field that is absent or malformed has its empty value here. */
export interface ChangelogEntry {
  path: string;
  line: number;
  /** Config keys, in which `*` is a wildcard. */
  keys: LineValue[];
  description: LineValue[];
  link: LineValue | null;
  /** Such as `agentic-coding`; null for every scenario. */
  scenarioTypes: string[] | null;
  evalsOnly: boolean;
  allEvals: boolean;
  noEvals: boolean;
  appendOnly: boolean;
  evalMinPrefillEp: number | null;
  /** Every field as written, by its name with dashes. */
  fields: { name: string; value: unknown; line: number }[];
  node: YamlNode;
}

function texts(node: YamlNode | undefined): LineValue[] {
  const nodes = node?.kind === "scalar" ? [node] : itemsAt(node);
  return nodes.flatMap((each) => {
    const value = textAt(each);
    return value === undefined ? [] : [{ value, line: each.line }];
  });
}

/** The sweep reads the file as YAML 1.1, where `yes` and `on` are true. */
export function readFlag(value: unknown): boolean | undefined {
  if (/^(?:true|yes|on)$/i.test(String(value))) return true;
  return /^(?:false|no|off)$/i.test(String(value)) ? false : undefined;
}

/** Takes what it can from an entry; whether the entry is valid is for the `changelog` check to say. */
export function readEntry(path: string, node: YamlNode): ChangelogEntry {
  const written = entriesAt(node).map(([name, value]) => [name.replaceAll("_", "-"), value] as const);
  const fields = new Map(written);
  const flag = (name: string): boolean => readFlag(textAt(fields.get(name))) ?? false;
  const scenarioTypes = texts(fields.get("scenario-type")).map(({ value }) => value);
  return {
    path,
    line: node.line,
    keys: texts(fields.get("config-keys")),
    description: texts(fields.get("description")),
    link: texts(fields.get("pr-link"))[0] ?? null,
    scenarioTypes: scenarioTypes.length > 0 ? scenarioTypes : null,
    evalsOnly: flag("evals-only"),
    allEvals: flag("all-evals"),
    noEvals: flag("no-evals"),
    appendOnly: flag("append-only"),
    evalMinPrefillEp: Number(textAt(fields.get("eval-min-prefill-ep"))) || null,
    fields: written.map(([name, value]) => ({ name, value: plainValue(value), line: value.line })),
    node,
  };
}

/** Equal for entries that differ in nothing but their link. */
export function identityWithoutLink(entry: ChangelogEntry): string {
  const fields = entry.fields.filter(({ name }) => name !== "pr-link");
  return JSON.stringify(fields.map(({ name, value }) => [name, value]).sort());
}

/** Whether an entry sweeps a config, or one type of its scenarios. */
export function entrySelects(entry: ChangelogEntry, key: string, scenarioType?: string): boolean {
  const inScope = scenarioType === undefined || (entry.scenarioTypes?.includes(scenarioType) ?? true);
  return inScope && entry.keys.some(({ value }) => fitsWildcard(value, key));
}

export function makesBenchmarks(entry: ChangelogEntry): boolean {
  return !entry.evalsOnly && !entry.allEvals;
}

export function makesEvals(entry: ChangelogEntry): boolean {
  return !entry.appendOnly && !entry.noEvals;
}
