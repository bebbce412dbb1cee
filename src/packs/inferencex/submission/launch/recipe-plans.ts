import { code, listed, type SourceFile, suggestName, textAt } from "../../../../engine/pack-api.ts";
import { literal, type Text } from "../../shell/text.ts";
import type { Layout } from "../layout-schema.ts";
import type { Gap, Point, RecipeUse } from "../model.ts";
import { joinPath } from "../paths.ts";
import type { RecipeRoute } from "../recipe-route.ts";
import type { Repository } from "../repository.ts";
import { settingsNamed } from "../settings.ts";
import { type Plan, unknownPlan, withMore } from "./plan.ts";
import { fitVariants } from "./recipe-fit.ts";
import { describesServer, recipeSettings } from "./recipe-settings.ts";
import { selectorsIn, variantsOf } from "./recipe-variants.ts";
import type { ScriptPlanner } from "./script-plans.ts";
import { type Environment, pointEnvironment } from "./workflow-environment.ts";

function clientCommand(plan: Plan): Text | undefined {
  const [command] = settingsNamed(plan, "command", ["client"]);
  if (!command?.value) return undefined;
  // The text of a block scalar starts on the line after its key.
  return literal(command.value, {
    path: command.path,
    line: command.line + Number(command.value.includes("\n")),
  });
}

function clientEnvironment({ settings }: Plan): Environment {
  const variables = settings.filter(({ role, kind }) => role === "client" && kind === "environment");
  return Object.fromEntries(
    variables.map((setting) => [setting.name, literal(setting.value ?? "", setting)]),
  );
}

function gapsIn(recipe: RecipeUse, layout: Layout): Gap[] {
  if (describesServer(recipe, layout)) return [];
  const { path, line } = recipe;
  return [
    { kind: "unresolved", message: `No server's settings could be found in ${code(path)}.`, path, line },
  ];
}

export class RecipePlanner {
  readonly #repository: Repository;
  readonly #scripts: ScriptPlanner;
  readonly #known = new Map<string, Plan[]>();

  constructor(repository: Repository, scripts: ScriptPlanner) {
    this.#repository = repository;
    this.#scripts = scripts;
  }

  /** `script` is the row's own, which starts the client where the recipe has none. */
  async ofPoint(
    point: Point,
    mention: RecipeRoute,
    file: SourceFile,
    script: SourceFile | null,
  ): Promise<Plan[]> {
    const { layout } = this.#repository;
    const variants = this.#variants(file, mention.selector);
    if (variants.length === 0) {
      const selector = mention.selector ?? "";
      const message = `${code(file.path)} has no ${code(selector)}. ${suggestName(selector, selectorsIn(file))}`;
      return [unknownPlan(point.concurrencies, "missing", message.trim(), mention)];
    }
    const mustFit =
      mention.selector === null && variants[0]?.recipe?.selector && point.concurrencies.length > 0;
    const { fitted, unfitted } = mustFit
      ? fitVariants(variants, point, layout)
      : {
          fitted: variants.map((variant) => ({ ...variant, concurrencies: point.concurrencies })),
          unfitted: [],
        };
    const plans = await Promise.all(
      fitted.map((plan) => this.#complete(plan, pointEnvironment(point, plan.concurrencies, layout), script)),
    );
    if (unfitted.length === 0) return plans;
    const message = `No override in ${code(file.path)} fits this row at concurrency ${listed(unfitted.map(String))}.`;
    return [...plans, unknownPlan(unfitted, "missing", message, mention)];
  }

  ofFile(file: SourceFile, environment: Environment): Promise<Plan[]> {
    return Promise.all(this.#variants(file, null).map((plan) => this.#complete(plan, environment, null)));
  }

  #variants(file: SourceFile, selector: string | null): Plan[] {
    const key = `${file.path}:${selector}`;
    const plans =
      this.#known.get(key) ??
      variantsOf(file, selector).map((recipe) => ({
        concurrencies: [],
        settings: recipeSettings(recipe, this.#repository.layout),
        files: [recipe.path],
        recipe,
        gaps: gapsIn(recipe, this.#repository.layout),
      }));
    this.#known.set(key, plans);
    return plans;
  }

  async #setupScript({ recipe }: Plan): Promise<SourceFile | null> {
    const name = textAt(recipe?.value, "setup_script");
    if (name === undefined) return null;
    const tree = await this.#repository.launchTree();
    const places = this.#repository.layout.recipes["setup-scripts"].map((folder) => joinPath(folder, name));
    const path = places.find((place) => tree.has(place));
    return path === undefined ? null : this.#repository.read(path);
  }

  async #complete(plan: Plan, workflow: Environment, script: SourceFile | null): Promise<Plan> {
    const hasClient = plan.settings.some(({ role }) => role === "client");
    const scripts = [await this.#setupScript(plan), clientCommand(plan) ?? (hasClient ? null : script)];
    const environment = { ...workflow, ...clientEnvironment(plan) };
    const parts = await Promise.all(
      scripts.map((each) => (each ? this.#scripts.besideRecipe(each, environment) : {})),
    );
    return parts.reduce<Plan>(withMore, plan);
  }
}
