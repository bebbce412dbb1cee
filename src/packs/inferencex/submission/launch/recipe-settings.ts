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
import type { Gap, Launch, RecipeUse, Role, Setting, Source } from "../model.ts";
import { remembered } from "../repository.ts";
import { isServerRole, SERVER_ROLES, UNKNOWN_OPTIONS } from "../settings.ts";
import { argumentSettings, assignmentsIn, environmentSettings, splitWords } from "./command-line.ts";
import { settingsOfField } from "./nested-settings.ts";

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

/** The values at dotted keys, in which `*` matches within a key. */
function sectionsAt(root: YamlNode, places: readonly string[]): YamlNode[] {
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
  if (section.kind === "map")
    return entriesAt(section).flatMap(([key, node]) => settingsOfField(role, key, node, path));
  const owner = { role, path, line: section.line, certain: true };
  const parts = section.kind === "list" ? itemsAt(section) : [section];
  const words = parts.flatMap((part) => splitWords(literal(textAt(part) ?? "", sourceOf(part, path))));
  const settings = argumentSettings(owner, words);
  // Text without an option is mostly a map that a typing error has spoilt.
  const isSpoilt = settings.length === 0 && section.kind === "scalar" && words.length > 0;
  return isSpoilt
    ? [{ ...owner, ...sourceOf(section, path), kind: "argument", name: UNKNOWN_OPTIONS, value: null }]
    : settings;
}

function settingsOfVariable(role: Role, name: string, node: YamlNode, recipePath: string): Setting[] {
  const [value, source] = [textAt(node), sourceOf(node, recipePath)];
  const owner = { role, certain: true, path: source.path, line: source.line };
  return value === undefined ? [] : environmentSettings(owner, [[name, literal(value, source)]]);
}

/** A section of variables is a map, or assignments in one string. */
export function variablesIn(section: YamlNode, role: Role, path: string): Setting[] {
  if (section.kind !== "scalar")
    return entriesAt(section).flatMap(([name, node]) => settingsOfVariable(role, name, node, path));
  const owner = { role, ...sourceOf(section, path), certain: true };
  return environmentSettings(owner, assignmentsIn(literal(section.text, owner)));
}

/** The node itself, if nothing in it is taken. */
function without(node: YamlNode, taken: ReadonlySet<YamlNode>): YamlNode {
  if (node.kind !== "map") return node;
  let entries: Map<string, YamlNode> | undefined;
  node.entries.forEach((value, key) => {
    const rest = taken.has(value) ? undefined : without(value, taken);
    if (rest === value) return;
    entries ??= new Map(node.entries);
    if (rest) entries.set(key, rest);
    else entries.delete(key);
  });
  return entries ? { ...node, entries } : node;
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
  if (services.length === 0) return [];
  const hasRole = hasServerRole(recipe, layout);
  const startsEngine = (service: YamlNode): boolean =>
    layout.scripts.programs.server?.test(
      wordsOf(service, recipe.path)
        .map(({ text }) => text)
        .join(" "),
    ) ?? false;
  const servers = services.filter(
    (service) => startsEngine(service) || (nodeAt(service, "nodes") && !hasRole),
  );
  return servers.length > 0 || hasRole ? servers : services.filter((service) => nodeAt(service, "args"));
}

function hasServerRole({ value }: RecipeUse, { recipes }: Layout): boolean {
  const has = (places: string[]): boolean => sectionsAt(value, places).length > 0;
  return SERVER_ROLES.some((role) => has(recipes.arguments[role]) || has(recipes.environment[role]));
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

const NOTHING: ReadonlySet<YamlNode> = new Set();

/** The value that a key had last, and its settings. */
interface Field {
  node: YamlNode;
  settings: Setting[];
}

/** Reads the variants of one file. They repeat nearly all of its base, and so share the settings of those values. */
export class RecipeReader {
  readonly #path: string;
  readonly #layout: Layout;
  readonly #arguments = remembered(() => new Map<string, Field>());
  readonly #variables = remembered(() => new Map<string, Field>());

  constructor(path: string, layout: Layout) {
    this.#path = path;
    this.#layout = layout;
  }

  /** `gaps` says what of the recipe is not where the policy expects it. */
  read(recipe: RecipeUse): Pick<Launch, "settings" | "gaps"> {
    const { path, value } = recipe;
    const { recipes } = this.#layout;
    const shared = sectionsAt(value, recipes["shared-environment"]);
    const servers = serversIn(recipe, this.#layout);
    const roles = ROLES.map((role) => ({
      role,
      options: sectionsAt(value, recipes.arguments[role]),
      variables: sectionsAt(value, recipes.environment[role]),
    })).filter(({ options, variables }) => options.length + variables.length > 0);
    const ofRoles = joined(roles.map(({ options, variables }) => options.concat(variables)));
    const ofServers = servers.map((service) => sectionsAt(service, ["args", "env"]));
    const taken = new Set(joined([ofRoles, shared, ...ofServers]));
    const hasServer = servers.length > 0 || roles.some(({ role }) => isServerRole(role));
    // The orchestrator sets a recipe's top-level variables after each server's own, so they win.
    const variablesOf = (role: Role, own: YamlNode[]): Setting[] => {
      const inOrder = role === "frontend" ? own : role === "client" ? shared.concat(own) : own.concat(shared);
      return lastOfEach(inOrder.map((section) => this.#variablesIn(section, role)));
    };
    const parts: Setting[][] = [];
    for (const { role, options, variables } of roles)
      parts.push(
        lastOfEach(options.map((section) => this.#argumentsIn(section, role, taken))),
        variablesOf(role, variables),
      );
    for (const service of servers)
      parts.push(serverArguments(service, path), variablesOf("aggregate", sectionsAt(service, ["env"])));
    if (!hasServer) parts.push(variablesOf("aggregate", []));
    if (value.kind === "map")
      parts.push(this.#argumentsIn(withNamedServices(recipe, this.#layout), "recipe", taken));
    const gaps = hasServer ? unknownRoleGaps(recipe, ofRoles, this.#layout) : [noServerGap(recipe)];
    return { settings: joined(parts), gaps };
  }

  /** Without the sections inside it that are `taken`, which are read by themselves. */
  #argumentsIn(section: YamlNode, role: Role, taken: ReadonlySet<YamlNode>): Setting[] {
    if (section.kind !== "map") return argumentsIn(section, role, this.#path);
    return this.#fieldsOf(section.entries, taken, this.#arguments(role), (key, node) =>
      settingsOfField(role, key, node, this.#path),
    );
  }

  #variablesIn(section: YamlNode, role: Role): Setting[] {
    if (section.kind !== "map") return variablesIn(section, role, this.#path);
    return this.#fieldsOf(section.entries, NOTHING, this.#variables(role), (name, node) =>
      settingsOfVariable(role, name, node, this.#path),
    );
  }

  #fieldsOf(
    fields: Map<string, YamlNode>,
    taken: ReadonlySet<YamlNode>,
    known: Map<string, Field>,
    read: (key: string, node: YamlNode) => Setting[],
  ): Setting[] {
    const settings: Setting[] = [];
    fields.forEach((node, key) => {
      if (taken.has(node)) return;
      const rest = without(node, taken);
      let field = known.get(key);
      if (field?.node !== rest) {
        field = { node: rest, settings: read(key, rest) };
        known.set(key, field);
      }
      for (const setting of field.settings) settings.push(setting);
    });
    return settings;
  }
}

/** As `flat` does, but several times quicker, and with no spare room in the result. */
function joined<Item>(lists: Item[][]): Item[] {
  const items: Item[] = [];
  for (const list of lists) for (const item of list) items.push(item);
  return items.slice();
}

/** Of settings of one role and kind, the last of each name. */
function lastOfEach(sections: Setting[][]): Setting[] {
  const byName = new Map<string, Setting>();
  for (const settings of sections) for (const setting of settings) byName.set(setting.name, setting);
  return [...byName.values()];
}

function noServerGap({ path, line }: RecipeUse): Gap {
  return { kind: "unresolved", message: `No server's settings could be found in ${code(path)}.`, path, line };
}

function unknownRoleGaps({ path, value }: RecipeUse, known: YamlNode[], { recipes }: Layout): Gap[] {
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
    ...ROLES.flatMap((role) => imagesAt(recipe.value, layout.recipes.images[role], isServerRole(role))),
    ...servicesOf(recipe, layout).flatMap((service) =>
      imagesAt(service, ["container", "container_image"], servers.includes(service)),
    ),
  ];
}
