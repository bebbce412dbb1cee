import { entriesAt, itemsAt, plainValue, textAt, type YamlNode } from "../../../../engine/pack-api.ts";
import type { ChangelogEntry, LineValue } from "./entry.ts";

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
