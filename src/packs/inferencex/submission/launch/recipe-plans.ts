import {
  code,
  listed,
  type SourceFile,
  suggestName,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import { isBelow, joinPath } from "../../paths.ts";
import { literal, type Text } from "../../shell/text.ts";
import type { Gap, LooseFile, Point, Role, Setting } from "../model.ts";
import { type Repository, remembered } from "../repository.ts";
import type { RecipeRoute } from "../routes.ts";
import { serverRolesOf, settingsNamed } from "../settings.ts";
import { type Clusters, readClusters } from "./clusters.ts";
import { type Plan, unknownPlan, withMore } from "./plan.ts";
import { fitVariants } from "./recipe-fit.ts";
import { CLIENT_COMMAND, RecipeReader, SETUP_SCRIPT } from "./recipe-settings.ts";
import { merge, selectorsIn, variantsOf } from "./recipe-variants.ts";
import type { ScriptPlanner } from "./script-plans.ts";
import {
  isOfKind,
  kindOf,
  type PointKind,
  readSharedBlock,
  sharedBlocksFor,
  sharedBlocksOf,
} from "./shared-blocks.ts";
import { speculationOf } from "./speculation.ts";
import {
  type Environment,
  looseEnvironment,
  looseScenario,
  pointEnvironment,
  variablesOf,
} from "./workflow-environment.ts";

/** Shared blocks, merged in their order. */
interface Blocks {
  paths: string[];
  value: YamlNode | undefined;
}

function clientCommand(plan: Plan): Text | undefined {
  const [command] = settingsNamed(plan, CLIENT_COMMAND, ["client"]);
  if (!command?.value) return undefined;
  // The text of a block scalar starts on the line after its key.
  return literal(command.value, {
    path: command.path,
    line: command.line + Number(command.value.includes("\n")),
  });
}

/** Puts a recipe together as the launcher does: shared blocks, the recipe, its override, and the job's variables. */
export class RecipePlanner {
  readonly #repository: Repository;
  readonly #scripts: ScriptPlanner;
  readonly #known = new Map<string, Plan[]>();
  readonly #blocks = remembered((paths) => this.#readBlocks(paths.split("\n").filter(Boolean)));
  #clusters: Promise<Clusters> | undefined;

  constructor(repository: Repository, scripts: ScriptPlanner) {
    this.#repository = repository;
    this.#scripts = scripts;
  }

  /** `script` is the row's own, which starts the client where the recipe has none. */
  async ofPoint(
    point: Point,
    mention: RecipeRoute,
    path: string,
    script: SourceFile | null,
  ): Promise<Plan[]> {
    const { layout } = this.#repository;
    this.#clusters ??= readClusters(this.#repository);
    const [file, blocks, clusters] = await Promise.all([
      this.#repository.read(path),
      this.#blocks(sharedBlocksOf(point, layout).join("\n")),
      this.#clusters,
    ]);
    const variants = file ? this.#variants(file, mention.selector, blocks) : [];
    if (variants.length === 0) {
      const selector = mention.selector ?? "";
      const message = `${code(path)} has no ${code(selector)}. ${suggestName(selector, file ? selectorsIn(file) : [])}`;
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
      fitted.map((plan) => {
        const whole = this.#withJob(this.#withLauncher(plan, kindOf(point)), point, clusters);
        return this.#withScripts(whole, () => pointEnvironment(point, plan.concurrencies, layout), script);
      }),
    );
    if (unfitted.length === 0) return plans;
    const message = `No override in ${code(path)} fits this row at concurrency ${listed(unfitted.map(String))}.`;
    return [...plans, unknownPlan(unfitted, "missing", message, mention)];
  }

  async ofLooseFile(loose: LooseFile, file: SourceFile): Promise<Plan[]> {
    const { layout } = this.#repository;
    const folder = layout.recipes.directories?.["multi-node"];
    const kind = { scenario: looseScenario(loose, layout), multinode: isBelow(file.path, folder ?? "") };
    const blocks = await this.#blocks(sharedBlocksFor(kind, layout).join("\n"));
    const plans = this.#variants(file, null, blocks).map((plan) =>
      this.#withScripts(this.#withLauncher(plan, kind), () => looseEnvironment(loose, layout), null),
    );
    return Promise.all(plans);
  }

  async #readBlocks(paths: string[]): Promise<Blocks> {
    const blocks = await Promise.all(paths.map((path) => readSharedBlock(this.#repository, path)));
    return {
      paths: paths.filter((_, index) => blocks[index]),
      value: blocks.reduce<YamlNode | undefined>(
        (under, block) => (block ? merge(under, block) : under),
        undefined,
      ),
    };
  }

  #variants(file: SourceFile, selector: string | null, blocks: Blocks): Plan[] {
    const key = [file.path, selector, ...blocks.paths].join("\n");
    const known = this.#known.get(key);
    if (known) return known;
    const first = this.#repository.firstCopyOf(file);
    const reader = new RecipeReader(file.path, this.#repository.layout);
    const files = [file.path, ...blocks.paths];
    const plans = variantsOf(first, selector, blocks.value).map((recipe): Plan => {
      const { settings, gaps } = reader.read(recipe);
      return { concurrencies: [], settings, files, recipe, gaps };
    });
    this.#known.set(key, plans);
    return plans;
  }

  /** The client's variables that the launcher sets. They are placed at the recipe, which decides them. */
  #withLauncher(plan: Plan, kind: PointKind): Plan {
    const { layout } = this.#repository;
    const { path = "", line = 1 } = plan.recipe ?? {};
    const settings = layout.recipes["launcher-variables"]
      .filter((rule) => isOfKind(kind, rule))
      .filter(
        ({ speculative }) =>
          speculative === undefined || speculative === (speculationOf(plan, layout) !== null),
      )
      .flatMap(({ client }) => Object.entries(client))
      .map(
        ([name, value]): Setting => ({
          role: "client",
          kind: "environment",
          name,
          value,
          certain: true,
          path,
          line,
        }),
      );
    return settings.length > 0 ? withMore(plan, { settings }) : plan;
  }

  /** Every program inherits the job's variables: the cluster's, and over them the row's. The recipe's own win. */
  #withJob(plan: Plan, point: Point, clusters: Clusters): Plan {
    const { layout } = this.#repository;
    if (!layout.clusters) return plan;
    const ofCluster = clusters
      .variablesOf(point.entry.runner)
      .filter(({ name }) => !point.variables.has(name));
    const ofRow = [...point.variables].map(([name, variable]) => ({ ...variable, name, certain: true }));
    const [server = "aggregate", ...others] = serverRolesOf(plan);
    const roles: Role[] = [server, ...others, "client"];
    const settings = roles.flatMap((role) =>
      [...ofCluster, ...ofRow].map((variable): Setting => ({ ...variable, role, kind: "environment" })),
    );
    const files = ofCluster.map(({ path }) => path);
    return withMore(plan, { settings, files, gaps: this.#scenarioGaps(point) });
  }

  #scenarioGaps({ scenario, path }: Point): Gap[] {
    const blocks = Object.values(this.#repository.layout.recipes["shared-blocks"]);
    if (blocks.some((block) => block.scenario === scenario.type)) return [];
    if (blocks.every((block) => block.scenario === undefined)) return [];
    const message = `The policy does not know the scenario ${code(scenario.type)}, or the shared block under its recipes.`;
    return [{ kind: "unresolved", message, path, line: scenario.line }];
  }

  async #setupScript(plan: Plan): Promise<SourceFile | null> {
    const name = textAt(plan.recipe?.value, "setup_script");
    if (name === undefined) return null;
    const tree = await this.#repository.launchTree();
    const places = this.#repository.layout.recipes["setup-scripts"].map((folder) => joinPath(folder, name));
    const path = places.find((place) => tree.has(place));
    return path === undefined ? null : this.#repository.read(path);
  }

  async #withScripts(plan: Plan, workflow: () => Environment, script: SourceFile | null): Promise<Plan> {
    const hasClient = plan.settings.some(({ role }) => role === "client");
    // The settings tell more cheaply than the recipe's tree that there is none.
    const setup = settingsNamed(plan, SETUP_SCRIPT).length > 0 ? await this.#setupScript(plan) : null;
    const scripts = [setup, clientCommand(plan) ?? (hasClient ? null : script)].filter(
      (each) => each !== null,
    );
    const environment = (): Environment => ({ ...workflow(), ...variablesOf(plan, ["client"]) });
    const parts = await Promise.all(scripts.map((each) => this.#scripts.besideRecipe(each, environment)));
    return parts.reduce<Plan>(withMore, plan);
  }
}
