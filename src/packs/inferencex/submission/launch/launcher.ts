import { code } from "../../../../engine/pack-api.ts";
import { isTrue } from "../entry.ts";
import { problemFrom } from "../masters.ts";
import type { Launch, LooseFile, Point, Source } from "../model.ts";
import type { Repository } from "../repository.ts";
import { evalRecipeRoute, type RecipeRoute, type Route, routeOf } from "../routes.ts";
import { serverRolesOf } from "../settings.ts";
import { type Plan, unknownPlan } from "./plan.ts";
import { RecipePlanner } from "./recipe-plans.ts";
import { ScriptPlanner } from "./script-plans.ts";
import { speculationOf } from "./speculation.ts";
import { looseEnvironment } from "./workflow-environment.ts";

/** A row's request has effect only if its launcher calls the injector, and that knows the framework. */
async function isInjected(repository: Repository, point: Point): Promise<boolean> {
  const { injector } = repository.layout;
  if (!injector || !isTrue(point.variables.get(injector.switch)?.value)) return false;
  const [launchers, backends] = await Promise.all([
    repository.launchersOf(point.entry),
    repository.list(injector.backends).then((paths) => repository.readAll(paths)),
  ]);
  const calls = (row: string): boolean => row.includes(injector.call) && !row.trimStart().startsWith("#");
  const names = [`"${point.entry.framework}"`, `'${point.entry.framework}'`];
  return (
    launchers.some(({ text }) => text.split("\n").some(calls)) &&
    backends.some(({ text }) => names.some((name) => text.includes(name)))
  );
}

/** Gives the servers the injected value, which is null where the row leaves it to the injector. */
async function withInjection(repository: Repository, point: Point, launches: Plan[]): Promise<Plan[]> {
  const { injector } = repository.layout;
  if (!injector || !(await isInjected(repository, point))) return launches;
  const given = point.variables.get(injector.variable);
  const { path, line } = given ?? point.variables.get(injector.switch) ?? point;
  const setting = {
    kind: "argument",
    name: injector.setting,
    value: given?.value ?? null,
    certain: true,
  } as const;
  return launches.map((launch) => {
    const roles = serverRolesOf(launch);
    const added = (roles.length > 0 ? roles : point.workers.map(({ role }) => role)).map((role) => ({
      ...setting,
      role,
      path,
      line,
    }));
    return { ...launch, settings: [...launch.settings, ...added] };
  });
}

function withoutRecipe({ concurrencies }: Point, mention: RecipeRoute): Plan {
  const { written, candidates, mayBeExternal } = mention;
  return mayBeExternal
    ? unknownPlan(
        concurrencies,
        "external",
        `The recipe ${code(written)} is not in this repository.`,
        mention,
      )
    : unknownPlan(
        concurrencies,
        "missing",
        `The recipe ${code(candidates[0] ?? written)} does not exist.`,
        mention,
      );
}

function withoutScript(point: Point, { scriptsTried: [first] }: Route): Plan {
  const start = `A row of ${code(point.entry.key)} names no recipe`;
  // A launcher may route by rules of its own, so a script that is not found is not proven missing.
  return first === undefined
    ? unknownPlan(point.concurrencies, "missing", `${start}.`, point)
    : unknownPlan(point.concurrencies, "unresolved", `${start}, and there is no ${code(first)}.`, point);
}

/** Works out how points are started, each once. A file that cannot be read becomes a gap. */
export class Launcher {
  readonly #repository: Repository;
  readonly #scripts: ScriptPlanner;
  readonly #recipes: RecipePlanner;
  readonly #known = new Map<object, Promise<Launch[]>>();

  constructor(repository: Repository) {
    this.#repository = repository;
    this.#scripts = new ScriptPlanner(repository);
    this.#recipes = new RecipePlanner(repository, this.#scripts);
  }

  ofPoint(point: Point): Promise<Launch[]> {
    // An affected point is a copy, but shares its workers and variables with the original.
    return this.#once(point.workers, point.concurrencies, point, () => this.#planPoint(point));
  }

  async ofEvals(point: Point): Promise<Launch[]> {
    const mention = evalRecipeRoute(point, this.#repository.layout);
    if (!mention) return [];
    return this.#once(point.variables, point.concurrencies, point, async () => {
      const tree = await this.#repository.launchTree();
      const path = mention.candidates.find((each) => tree.has(each));
      return path === undefined
        ? [withoutRecipe(point, mention)]
        : this.#recipes.ofPoint(point, mention, path, null);
    });
  }

  ofLooseFile(file: LooseFile): Promise<Launch[]> {
    return this.#once(file, [], { path: file.path, line: 1 }, () => this.#planLoose(file));
  }

  #once(key: object, concurrencies: number[], at: Source, plan: () => Promise<Plan[]>): Promise<Launch[]> {
    const { layout } = this.#repository;
    const launches =
      this.#known.get(key) ??
      plan()
        .catch((error: unknown) => {
          const { message, path = at.path, line = 1 } = problemFrom(error);
          return [unknownPlan(concurrencies, "unreadable", message, { path, line })];
        })
        .then((plans) => plans.map((each) => ({ speculation: speculationOf(each, layout), ...each })));
    this.#known.set(key, launches);
    return launches;
  }

  async #planPoint(point: Point): Promise<Plan[]> {
    const route = await routeOf(this.#repository, point);
    const { recipe } = route;
    // The recipe is asked for now, so that it shares the script's round trip.
    const [script = null] = await Promise.all(
      [route.script, route.script && recipe].map((path) =>
        path === null ? null : this.#repository.read(path),
      ),
    );
    if (!route.mention) return script ? this.#scripts.ofPoint(point, script) : [withoutScript(point, route)];
    const plans = recipe
      ? await this.#recipes.ofPoint(point, route.mention, recipe, script)
      : [withoutRecipe(point, route.mention)];
    return withInjection(this.#repository, point, plans);
  }

  async #planLoose(loose: LooseFile): Promise<Plan[]> {
    const file = await this.#repository.read(loose.path);
    if (!file) return [];
    if (loose.kind === "recipe") return this.#recipes.ofLooseFile(loose, file);
    const environment = looseEnvironment(loose, this.#repository.layout);
    return [await this.#scripts.ofScript(file, { environment }, false)];
  }
}
