import type { SourceFile } from "../../../evidence/snapshot.ts";
import { literal } from "../../../shell/text.ts";
import { suggestName } from "../../../text/nearest.ts";
import { code, listed } from "../../../text/phrases.ts";
import { textAt } from "../../../text/yaml-node.ts";
import { type Route, routeOf } from "../launch-files.ts";
import { problemFrom } from "../masters.ts";
import type { Gap, Launch, LooseFile, Point, RecipeUse, Setting, Source } from "../model.ts";
import { joinPath } from "../paths.ts";
import type { RecipeRoute } from "../recipe-route.ts";
import type { Repository } from "../repository.ts";
import { serverRolesOf, settingsNamed } from "../settings.ts";
import { withInjection } from "./injection.ts";
import { tableRowOf } from "./model-table.ts";
import { fitVariants } from "./recipe-fit.ts";
import { recipeSettings } from "./recipe-settings.ts";
import { selectorsIn, variantsOf } from "./recipe-variants.ts";
import { ScriptRunner, type Traced } from "./script-runner.ts";
import { type Environment, looseEnvironment, pointEnvironment } from "./workflow-environment.ts";

function unknownLaunch(concurrencies: number[], kind: Gap["kind"], message: string, at: Source): Launch {
  return {
    concurrencies,
    settings: [],
    files: [],
    recipe: null,
    gaps: [{ kind, message, path: at.path, line: at.line }],
  };
}

function brokenLaunch(concurrencies: number[], error: unknown, fallback: Source): Launch[] {
  const { message, path = fallback.path, line = 1 } = problemFrom(error);
  return [unknownLaunch(concurrencies, "unreadable", message, { path, line })];
}

function absentRecipe({ concurrencies }: Point, mention: RecipeRoute): Launch {
  const [kind, message] = mention.mayBeExternal
    ? (["external", `The recipe ${code(mention.written)} is not in this repository.`] as const)
    : (["missing", `The recipe ${code(mention.candidates[0] ?? mention.written)} does not exist.`] as const);
  return unknownLaunch(concurrencies, kind, message, mention);
}

function withMore(launch: Launch, more: Partial<Traced>): Launch {
  const id = ({ role, kind, name }: Setting): string => `${role} ${kind} ${name}`;
  const known = new Set(launch.settings.map(id));
  return {
    ...launch,
    settings: [...launch.settings, ...(more.settings ?? []).filter((setting) => !known.has(id(setting)))],
    files: [...new Set([...launch.files, ...(more.files ?? [])])],
    gaps: [...launch.gaps, ...(more.gaps ?? [])],
  };
}

function clientPart({ settings, files }: Traced): Partial<Traced> {
  return { settings: settings.filter(({ role }) => role === "client"), files };
}

/** Works out how points are started, each once. */
export class Launcher {
  readonly #repository: Repository;
  readonly #scripts: ScriptRunner;
  readonly #known = new Map<object, Promise<Launch[]>>();

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#scripts = new ScriptRunner(repository);
  }

  ofPoint(point: Point): Promise<Launch[]> {
    const launches =
      this.#known.get(point.variables) ??
      this.#launchPoint(point).catch((error: unknown) => brokenLaunch(point.concurrencies, error, point));
    this.#known.set(point.variables, launches);
    return launches;
  }

  ofLooseFile(file: LooseFile): Promise<Launch[]> {
    const launches =
      this.#known.get(file) ??
      this.#launchLoose(file).catch((error: unknown) =>
        brokenLaunch([], error, { path: file.path, line: 1 }),
      );
    this.#known.set(file, launches);
    return launches;
  }

  async #launchLoose(loose: LooseFile): Promise<Launch[]> {
    const file = await this.#repository.read(loose.path);
    if (!file) return [];
    const environment = looseEnvironment(loose, this.#repository.layout);
    if (loose.kind === "script") return [await this.#fromScript(file, environment, [])];
    const variants = variantsOf(file, null).map((recipe) => this.#fromRecipe(recipe, []));
    return Promise.all(variants.map((variant) => this.#completeRecipe(variant, environment)));
  }

  async #launchPoint(point: Point): Promise<Launch[]> {
    const route = await routeOf(this.#repository, point);
    const [recipe, script] = await Promise.all(
      [route.recipe, route.script].map((path) => (path === null ? null : this.#repository.read(path))),
    );
    if (route.mention) {
      const launches = recipe
        ? await this.#launchRecipe(point, route.mention, recipe, script ?? null)
        : [absentRecipe(point, route.mention)];
      return withInjection(this.#repository, point, launches);
    }
    return script ? this.#launchScript(point, script) : [this.#absentScript(point, route)];
  }

  #absentScript(point: Point, { scriptsTried: [first] }: Route): Launch {
    const message = `This row of ${code(point.entry.key)} names no recipe`;
    // A launcher may route by rules of its own, so a script that is not found is not proven missing.
    return first === undefined
      ? unknownLaunch(point.concurrencies, "missing", `${message}.`, point)
      : unknownLaunch(
          point.concurrencies,
          "unresolved",
          `${message}, and there is no ${code(first)}.`,
          point,
        );
  }

  /** A single node runs one job for each concurrency; several nodes run the whole row in one. */
  #launchScript(point: Point, script: SourceFile): Promise<Launch[]> {
    const { concurrencies, entry } = point;
    const jobs =
      entry.multinode || concurrencies.length === 0 ? [concurrencies] : concurrencies.map((one) => [one]);
    return Promise.all(
      jobs.map((job) =>
        this.#fromScript(script, pointEnvironment(point, job, this.#repository.layout), job, point),
      ),
    );
  }

  async #fromScript(
    script: SourceFile,
    environment: Environment,
    concurrencies: number[],
    point?: Point,
  ): Promise<Launch> {
    const table = point && (await tableRowOf(this.#repository, point));
    const options = { environment, given: table?.variable };
    const traced = await this.#scripts.follow(script, options, point?.entry.multinode ?? false);
    const launch = withMore({ ...traced, concurrencies, recipe: null }, { files: [script.path] });
    if (serverRolesOf(launch).length === 0) {
      const message = `No server command could be found by following ${code(script.path)}.`;
      launch.gaps.push({ kind: "unresolved", message, path: script.path, line: 1 });
    }
    return table ? withMore(launch, { settings: table.settings, files: [table.path] }) : launch;
  }

  #fromRecipe(recipe: RecipeUse, concurrencies: number[]): Launch {
    const settings = recipeSettings(recipe, this.#repository.layout);
    return { concurrencies, settings, files: [recipe.path], recipe, gaps: [] };
  }

  async #launchRecipe(
    point: Point,
    mention: RecipeRoute,
    file: SourceFile,
    script: SourceFile | null,
  ): Promise<Launch[]> {
    const { layout } = this.#repository;
    const variants = variantsOf(file, mention.selector).map((each) =>
      this.#fromRecipe(each, point.concurrencies),
    );
    if (variants.length === 0) {
      const advice = suggestName(mention.selector ?? "", selectorsIn(file));
      const message = `${code(file.path)} has no ${code(mention.selector ?? "")}. ${advice}`.trim();
      return [unknownLaunch(point.concurrencies, "missing", message, mention)];
    }
    const mustFit =
      mention.selector === null &&
      variants[0]?.recipe?.selector &&
      Object.keys(layout.recipes.fit).length > 0;
    const { fitted, unfitted } =
      mustFit && point.concurrencies.length > 0
        ? fitVariants(variants, point, layout)
        : { fitted: variants, unfitted: [] };
    const launches = await Promise.all(
      fitted.map((each) =>
        this.#completeRecipe(each, pointEnvironment(point, each.concurrencies, layout), script),
      ),
    );
    if (unfitted.length === 0) return launches;
    const message = `No override in ${code(file.path)} fits this row at concurrency ${listed(unfitted.map(String))}.`;
    return [...launches, unknownLaunch(unfitted, "missing", message, mention)];
  }

  /** Adds the setup script, and the client that a custom command or the row's own script starts. */
  async #completeRecipe(
    launch: Launch,
    workflow: Environment,
    script: SourceFile | null = null,
  ): Promise<Launch> {
    const { layout } = this.#repository;
    const hook = textAt(launch.recipe?.value, "setup_script");
    const tree = hook === undefined ? new Set() : await this.#repository.launchTree();
    const hooks = layout.recipes["setup-scripts"].map((folder) => joinPath(folder, hook ?? ""));
    const withHook = withMore(launch, { files: hooks.filter((path) => tree.has(path)).slice(0, 1) });
    const client = launch.settings.filter(({ role }) => role === "client");
    const [command] = settingsNamed(launch, "command", ["client"]);
    const start = command?.value ? literal(command.value, command) : client.length === 0 && script;
    if (!start) return withHook;
    const own = client
      .filter(({ kind }) => kind === "environment")
      .map((each) => [each.name, literal(each.value ?? "", each)]);
    const environment = { ...workflow, ...Object.fromEntries(own) };
    return withMore(withHook, clientPart(await this.#scripts.follow(start, { environment }, true)));
  }
}
