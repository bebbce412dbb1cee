import { code } from "../../../../engine/pack-api.ts";
import { type Route, routeOf } from "../launch-files.ts";
import { problemFrom } from "../masters.ts";
import type { Launch, LooseFile, Point, Source } from "../model.ts";
import { evalRecipeRoute, type RecipeRoute } from "../recipe-route.ts";
import type { Repository } from "../repository.ts";
import { withInjection } from "./injection.ts";
import { type Plan, unknownPlan } from "./plan.ts";
import { RecipePlanner } from "./recipe-plans.ts";
import { ScriptPlanner } from "./script-plans.ts";
import { speculationOf } from "./speculation.ts";
import { looseEnvironment } from "./workflow-environment.ts";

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
        .then((plans) => plans.map((each) => ({ ...each, speculation: speculationOf(each, layout) })));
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
