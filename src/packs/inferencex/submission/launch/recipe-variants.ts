import {
  entriesAt,
  fitsWildcard,
  itemsAt,
  parseYaml,
  type SourceFile,
  splitYaml,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import type { RecipeUse } from "../model.ts";

const OVERRIDE = /^(?<zip>zip_)?override_/;
const SELECTOR = /^(?<key>[^[]*)(?:\[(?<index>\d+)\])?$/;

/** Maps merge, other values replace, and null removes. `byName` lets lists of named items merge too. */
export function merge(base: YamlNode | undefined, override: YamlNode, byName = false): YamlNode {
  if (byName && base?.kind === "list" && override.kind === "list") return mergeItems(base, override);
  if (base?.kind !== "map" || override.kind !== "map") return override;
  const entries = new Map<string, YamlNode>();
  base.entries.forEach((value, key) => {
    entries.set(key, value);
  });
  override.entries.forEach((value, key) => {
    if (value.kind === "scalar" && value.value === null) entries.delete(key);
    else entries.set(key, merge(entries.get(key), value, byName));
  });
  return { ...override, entries };
}

/** A recipe's service completes the shared block's service of that name. */
function mergeItems(base: YamlNode, override: YamlNode & { kind: "list" }): YamlNode {
  const items = override.items.map((item) => {
    const name = textAt(item, "name");
    return merge(
      name === undefined ? undefined : itemsAt(base).find((each) => textAt(each, "name") === name),
      item,
    );
  });
  return { ...override, items };
}

function zipLength(node: YamlNode): number {
  if (node.kind === "list") return node.items.length;
  return entriesAt(node).reduce((most, [, value]) => Math.max(most, zipLength(value)), 1);
}

/** In a zip override each list holds one value for each variant, or one for all. */
function unzip(node: YamlNode, index: number): YamlNode {
  if (node.kind === "list") return node.items[node.items.length === 1 ? 0 : index] ?? node;
  if (node.kind === "scalar") return node;
  return { ...node, entries: new Map(entriesAt(node).map(([key, value]) => [key, unzip(value, index)])) };
}

function overridesIn(key: string, node: YamlNode): { selector: string; value: YamlNode }[] {
  if (!OVERRIDE.exec(key)?.groups?.zip) return [{ selector: key, value: node }];
  return Array.from({ length: zipLength(node) }, (_, index) => ({
    selector: `${key}[${index}]`,
    value: unzip(node, index),
  }));
}

/** An override on its base. Thousands of merged trees would fill the heap, so only the latest is kept. */
class Variant implements RecipeUse {
  static #latest: { of: Variant; value: YamlNode } | undefined;
  readonly path: string;
  readonly line: number;
  readonly selector: string;
  readonly #base: YamlNode;
  readonly #override: YamlNode;

  constructor(path: string, selector: string, base: YamlNode, override: YamlNode) {
    this.path = path;
    this.line = override.line;
    this.selector = selector;
    this.#base = base;
    this.#override = override;
  }

  get value(): YamlNode {
    if (this.#override.kind !== "map") return this.#base;
    if (Variant.#latest?.of !== this)
      Variant.#latest = { of: this, value: merge(this.#base, this.#override) };
    return Variant.#latest.value;
  }
}

/** The names that a selector may have. */
export function selectorsIn(file: SourceFile): string[] {
  const keys = splitYaml(file).blocks.map(({ key }) => key ?? "");
  return keys.filter((key) => key === "base" || OVERRIDE.test(key));
}

/** What a selector picks from a recipe file, merged onto the base and the shared blocks. Without one, every override. */
export function variantsOf(file: SourceFile, selector: string | null, shared?: YamlNode): RecipeUse[] {
  const { path } = file;
  const blocks = /^["']?base["']?:/m.test(file.text) ? splitYaml(file).blocks : [];
  const own = blocks.find(({ key }) => key === "base")?.value();
  if (!own && selector !== null) return [];
  const base = merge(shared, own ?? parseYaml(file), true);
  if (!own) return [{ path, line: 1, selector, value: base }];
  const overrides = blocks.filter(({ key }) => OVERRIDE.test(key ?? ""));
  if (selector === "base" || (selector === null && overrides.length === 0)) {
    return [{ path, line: base.line, selector: null, value: base }];
  }
  const { key: wanted = "", index } = SELECTOR.exec(selector ?? "*")?.groups ?? {};
  return overrides
    .filter(({ key }) => fitsWildcard(wanted, key ?? ""))
    .flatMap((block) => overridesIn(block.key ?? "", block.value()))
    .filter((override) => index === undefined || override.selector.endsWith(`[${Number(index)}]`))
    .map(({ selector: name, value }) => new Variant(path, name, base, value));
}
