import {
  code,
  entriesAt,
  fitsWildcard,
  itemsAt,
  nodeAt,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import { literal, type Text, UNKNOWN } from "../../shell/text.ts";
import type { Layout } from "../layout-schema.ts";
import type { Gap, RecipeUse, Role, Setting, Source } from "../model.ts";
import { remembered } from "../repository.ts";
import { SERVER_ROLES, UNKNOWN_OPTIONS } from "../settings.ts";
import { argumentSettings, assignmentsIn, environmentSettings, splitWords } from "./command-line.ts";
import { settingsOfMap } from "./nested-settings.ts";

/** The settings by which a recipe starts shell code: the client's, and the setup script of its containers. */
export const [CLIENT_COMMAND, SETUP_SCRIPT] = ["command", "setup-script"];
export const SCRIPT_SETTINGS = [CLIENT_COMMAND, SETUP_SCRIPT];

const ROLES = [...SERVER_ROLES, "frontend", "client"] as const;

const keysOfPlace = remembered((place) => place.split("."));

function collect(node: YamlNode | undefined, keys: string[], depth: number, found: YamlNode[]): void {
  const key = keys[depth];
  if (node && key === undefined) found.push(node);
  if (node?.kind !== "map" || key === undefined) return;
  if (!key.includes("*")) collect(node.entries.get(key), keys, depth + 1, found);
  else
    for (const [name, value] of node.entries)
      if (fitsWildcard(key, name)) collect(value, keys, depth + 1, found);
}

/** The values at dotted keys, in which `*` matches within a key. It runs some fifty times for each launch. */
export function sectionsAt(root: YamlNode, places: readonly string[]): YamlNode[] {
  const found: YamlNode[] = [];
  for (const place of places) collect(root, keysOfPlace(place), 0, found);
  return found;
}

/** Where a value of a recipe is written: in the recipe, or in a shared block. */
export function sourceOf(node: YamlNode, recipePath: string): Source {
  return { path: node.path ?? recipePath, line: node.line };
}

/** A section of arguments is a map, or a command line as a string or a list. */
export function argumentsIn(section: YamlNode, role: Role, path: string): Setting[] {
  const owner = { role, path, line: section.line, certain: true };
  if (section.kind === "map") return settingsOfMap({ ...owner, kind: "argument" }, section);
  const parts = section.kind === "list" ? itemsAt(section) : [section];
  const words = parts.flatMap((part) => splitWords(literal(textAt(part) ?? "", sourceOf(part, path))));
  const settings = argumentSettings(owner, words);
  // Text without an option is mostly a map that a typing error has spoilt.
  const isSpoilt = settings.length === 0 && section.kind === "scalar" && words.length > 0;
  return isSpoilt
    ? [{ ...owner, ...sourceOf(section, path), kind: "argument", name: UNKNOWN_OPTIONS, value: null }]
    : settings;
}

/** A section of variables is a map, or assignments in one string. */
export function variablesIn(section: YamlNode, role: Role, path: string): Setting[] {
  const owner = { role, ...sourceOf(section, path), certain: true };
  if (section.kind === "scalar")
    return environmentSettings(owner, assignmentsIn(literal(section.text, owner)));
  return entriesAt(section).flatMap(([name, node]) => {
    const [value, source] = [textAt(node), sourceOf(node, path)];
    return value === undefined
      ? []
      : environmentSettings({ role, certain: true, ...source }, [[name, literal(value, source)]]);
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

function servicesOf({ value }: RecipeUse, { recipes }: Layout): YamlNode[] {
  return recipes.services === undefined ? [] : itemsAt(value, recipes.services);
}

/** A service's command line. The launcher fills in placeholders such as `{model_path}`. */
function wordsOf(service: YamlNode, path: string): Text[] {
  return sectionsAt(service, ["command", "args"]).flatMap((section) => {
    const word = (node: YamlNode): Text =>
      literal(textAt(node)?.replace(/\{\w+\}/g, UNKNOWN) ?? "", sourceOf(node, path));
    return section.kind === "list" ? section.items.map(word) : splitWords(word(section));
  });
}

/** The services that serve the model: those that own nodes or start an engine, or a recipe's only kind of program. */
function serversIn(recipe: RecipeUse, layout: Layout): YamlNode[] {
  const services = servicesOf(recipe, layout);
  const startsEngine = (service: YamlNode): boolean =>
    layout.scripts.programs.server?.test(
      wordsOf(service, recipe.path)
        .map(({ text }) => text)
        .join(" "),
    ) ?? false;
  const servers = services.filter(
    (service) => startsEngine(service) || (nodeAt(service, "nodes") && !hasServerRole(recipe, layout)),
  );
  return servers.length > 0 || hasServerRole(recipe, layout)
    ? servers
    : services.filter((service) => nodeAt(service, "args"));
}

function hasServerRole({ value }: RecipeUse, { recipes }: Layout): boolean {
  const places = SERVER_ROLES.flatMap((role) => [...recipes.arguments[role], ...recipes.environment[role]]);
  return sectionsAt(value, places).length > 0;
}

/** A wrapper's own options come before `--`. */
function serverArguments(service: YamlNode, path: string): Setting[] {
  const words = wordsOf(service, path);
  const start = words.findIndex(({ text }) => text === "--") + 1;
  return argumentSettings(
    { role: "aggregate", ...sourceOf(service, path), certain: true },
    words.slice(start),
  );
}

/** The recipe with its services as a map by name, so that each of their fields becomes a setting. */
function withNamedServices(recipe: RecipeUse, layout: Layout): YamlNode {
  const { value } = recipe;
  const services = servicesOf(recipe, layout);
  if (value.kind !== "map" || !services[0]) return value;
  const named = services.map(
    (service, index) => [textAt(service, "name") ?? String(index), service] as const,
  );
  const map: YamlNode = {
    kind: "map",
    ...sourceOf(services[0], recipe.path),
    entries: new Map(named),
    repeated: [],
  };
  return { ...value, entries: new Map(value.entries).set(layout.recipes.services ?? "", map) };
}

/** The orchestrator sets a recipe's top-level variables after each server's own, so they win. */
export function recipeSettings(recipe: RecipeUse, layout: Layout): Setting[] {
  const { path, value } = recipe;
  const { recipes } = layout;
  const shared = sectionsAt(value, recipes["shared-environment"]);
  const servers = serversIn(recipe, layout);
  const sections = ROLES.map((role) => ({
    role,
    options: sectionsAt(value, recipes.arguments[role]),
    variables: sectionsAt(value, recipes.environment[role]),
  })).filter(({ options, variables }) => options.length + variables.length > 0);
  const taken = new Set([
    ...shared,
    ...sections.flatMap(({ options, variables }) => [...options, ...variables]),
    ...servers.flatMap((service) => sectionsAt(service, ["args", "env"])),
  ]);
  const variablesOf = (role: Role, own: YamlNode[]): Setting[] => {
    const inOrder = role === "frontend" ? own : role === "client" ? [...shared, ...own] : [...own, ...shared];
    return lastOfEach(inOrder.flatMap((section) => variablesIn(section, role, path)));
  };
  const hasServer = servers.length > 0 || hasServerRole(recipe, layout);
  return [
    ...sections.flatMap(({ role, options, variables }) => [
      ...lastOfEach(options.flatMap((section) => argumentsIn(without(section, taken), role, path))),
      ...variablesOf(role, variables),
    ]),
    ...servers.flatMap((service) => [
      ...serverArguments(service, path),
      ...variablesOf("aggregate", sectionsAt(service, ["env"])),
    ]),
    ...(hasServer ? [] : variablesOf("aggregate", [])),
    ...(value.kind === "map"
      ? argumentsIn(without(withNamedServices(recipe, layout), taken), "recipe", path)
      : []),
  ];
}

/** What of a recipe is not where the policy expects it. */
export function recipeGaps(recipe: RecipeUse, layout: Layout): Gap[] {
  const { path, line, value } = recipe;
  const { recipes } = layout;
  if (!hasServerRole(recipe, layout) && serversIn(recipe, layout).length === 0)
    return [
      { kind: "unresolved", message: `No server's settings could be found in ${code(path)}.`, path, line },
    ];
  const known = sectionsAt(
    value,
    ROLES.flatMap((role) => [...recipes.arguments[role], ...recipes.environment[role]]),
  );
  const other = sectionsAt(value, recipes["role-sections"]).find((section) => !known.includes(section));
  if (!other) return [];
  const message = `${code(other.path ?? path)} has a role that the policy does not know, so its settings were not read.`;
  return [{ kind: "unresolved", message, ...sourceOf(other, path) }];
}

/** An image that a recipe names. */
export interface RecipeImage extends Source {
  image: string;
  /** It runs the engine, and not a router, a client or another service. */
  serves: boolean;
}

export function recipeImages(recipe: RecipeUse, layout: Layout): RecipeImage[] {
  const servers = serversIn(recipe, layout);
  const imagesAt = (root: YamlNode, places: string[], serves: boolean): RecipeImage[] =>
    sectionsAt(root, places).flatMap((node) => {
      const image = textAt(node);
      return image ? [{ image, serves, ...sourceOf(node, recipe.path) }] : [];
    });
  return [
    ...ROLES.flatMap((role) =>
      imagesAt(recipe.value, layout.recipes.images[role], role !== "frontend" && role !== "client"),
    ),
    ...servicesOf(recipe, layout).flatMap((service) =>
      imagesAt(service, ["container", "container_image"], servers.includes(service)),
    ),
  ];
}
