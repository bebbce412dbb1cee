import { entriesAt, fitsWildcard, itemsAt, textAt, type YamlNode } from "../../../../engine/pack-api.ts";
import { literal } from "../../shell/text.ts";
import type { Layout } from "../layout-schema.ts";
import type { RecipeUse, Role, Setting } from "../model.ts";
import { SERVER_ROLES } from "../settings.ts";
import { argumentSettings, assignmentsIn, environmentSettings, splitWords } from "./command-line.ts";
import { settingsOfMap } from "./nested-settings.ts";

function sectionsAt(root: YamlNode, places: readonly string[]): YamlNode[] {
  const descend = (nodes: YamlNode[], pattern: string): YamlNode[] =>
    nodes.flatMap((node) =>
      entriesAt(node).flatMap(([key, value]) => (fitsWildcard(pattern, key) ? [value] : [])),
    );
  return places.flatMap((place) => place.split(".").reduce(descend, [root]));
}

/** A section of arguments is a map, or a command line as a string or a list. */
export function argumentsIn(section: YamlNode, role: Role, path: string): Setting[] {
  const owner = { role, path, line: section.line, certain: true };
  if (section.kind === "map") return settingsOfMap({ ...owner, kind: "argument" }, section);
  const parts = section.kind === "list" ? itemsAt(section) : [section];
  const words = parts.flatMap((part) => splitWords(literal(textAt(part) ?? "", { path, line: part.line })));
  return argumentSettings(owner, words);
}

/** A section of variables is a map, or assignments in one string. */
export function variablesIn(section: YamlNode, role: Role, path: string): Setting[] {
  const owner = { role, path, line: section.line, certain: true };
  if (section.kind === "scalar")
    return environmentSettings(owner, assignmentsIn(literal(section.text, owner)));
  return entriesAt(section).flatMap(([name, node]) => {
    const value = textAt(node);
    return value === undefined
      ? []
      : environmentSettings(owner, [[name, literal(value, { path, line: node.line })]]);
  });
}

function without(node: YamlNode, taken: ReadonlySet<YamlNode>): YamlNode {
  if (node.kind !== "map") return node;
  const kept = entriesAt(node).filter(([, value]) => !taken.has(value));
  return { ...node, entries: new Map(kept.map(([key, value]) => [key, without(value, taken)])) };
}

function lastOfEach(settings: Setting[]): Setting[] {
  return [...new Map(settings.map((setting) => [`${setting.kind} ${setting.name}`, setting])).values()];
}

/** Whether a recipe has a section for some server where the policy expects one. */
export function describesServer({ value }: RecipeUse, { recipes }: Layout): boolean {
  const places = SERVER_ROLES.flatMap((role) => [...recipes.arguments[role], ...recipes.environment[role]]);
  return sectionsAt(value, places).length > 0;
}

export function recipeSettings({ path, value }: RecipeUse, { recipes }: Layout): Setting[] {
  const shared = sectionsAt(value, recipes["shared-environment"]);
  const sections = [...SERVER_ROLES, "frontend" as const, "client" as const].map((role) => ({
    role,
    options: sectionsAt(value, recipes.arguments[role]),
    variables: sectionsAt(value, recipes.environment[role]),
  }));
  const taken = new Set([
    ...shared,
    ...sections.flatMap(({ options, variables }) => [...options, ...variables]),
  ]);
  const byRole = sections.flatMap(({ role, options, variables }) => {
    if (options.length + variables.length === 0) return [];
    const inherited = role === "frontend" || role === "client" ? [] : shared;
    return lastOfEach([
      ...options.flatMap((section) => argumentsIn(without(section, taken), role, path)),
      ...[...inherited, ...variables].flatMap((section) => variablesIn(section, role, path)),
    ]);
  });
  return [...byRole, ...(value.kind === "map" ? argumentsIn(without(value, taken), "recipe", path) : [])];
}
