import {
  code,
  EvidenceError,
  globMatcher,
  isUnreadable,
  type SourceFile,
} from "../../../../engine/pack-api.ts";
import { StatementCache } from "../../shell/statement-cache.ts";
import { isKnown, type Text } from "../../shell/text.ts";
import type { Trace, TraceOptions } from "../../shell/trace.ts";
import { createTracer, type Options, type Tracer } from "../../shell/tracer.ts";
import { problemFrom } from "../masters.ts";
import type { Point } from "../model.ts";
import type { Repository } from "../repository.ts";
import { serverRolesOf } from "../settings.ts";
import { mayEditModelConfig, modelConfigEdits } from "./model-config-edits.ts";
import { tableRowOf } from "./model-table.ts";
import { Placeholders } from "./placeholders.ts";
import { type Plan, type PlanPart, withMore } from "./plan.ts";
import { settingPool } from "./setting-pool.ts";
import { configPathIn, programOf, traceSettings } from "./trace-settings.ts";
import { type Environment, pointEnvironment } from "./workflow-environment.ts";

/** What one launch gives to its script. */
interface Inputs extends Pick<TraceOptions, "given"> {
  environment: Environment;
}

/** Follows scripts as the runners would start them. Nothing is executed. */
export class ScriptPlanner {
  readonly #repository: Repository;
  readonly #tracer: Tracer;
  readonly #options: Options;
  readonly #firstTraces = new Map<string, Promise<unknown>>();
  readonly #idle = new Map<string, Promise<PlanPart | null>>();
  readonly #shared = settingPool();

  constructor(repository: Repository) {
    const { scripts } = repository.layout;
    const isSetByRunner = globMatcher(scripts["set-by-runner"]);
    this.#repository = repository;
    this.#tracer = createTracer(repository.readAsScript);
    this.#options = {
      roots: scripts.roots,
      isOpaque: globMatcher(scripts.opaque),
      isUnset: (name) => !isSetByRunner(name),
      lists: (command) => programOf(command, repository.layout) !== null || mayEditModelConfig(command),
      skipsLogs: true,
      fileReadBy: (words) => configPathIn(words, repository.layout),
      cache: new StatementCache(),
    };
  }

  /** A single node runs one job for each concurrency; several nodes run the whole row in one. */
  async ofPoint(point: Point, script: SourceFile): Promise<Plan[]> {
    const { concurrencies, entry } = point;
    const table = await tableRowOf(this.#repository, point);
    const jobs =
      entry.multinode || concurrencies.length === 0 ? [concurrencies] : concurrencies.map((one) => [one]);
    return Promise.all(
      jobs.map(async (job) => {
        const environment = pointEnvironment(point, job, this.#repository.layout);
        const plan = await this.ofScript(script, { environment, given: table?.variable }, entry.multinode);
        return {
          ...withMore(plan, { settings: table?.settings, files: table ? [table.path] : [] }),
          concurrencies: job,
        };
      }),
    );
  }

  async ofScript(script: SourceFile, inputs: Inputs, multinode: boolean): Promise<Plan> {
    const plan = await this.#follow(script, inputs, multinode);
    if (serverRolesOf(plan).length > 0) return plan;
    const message = `No server command could be found by following ${code(script.path)}.`;
    return withMore(plan, { gaps: [{ kind: "unresolved", message, path: script.path, line: 1 }] });
  }

  /** What a script that runs beside a recipe adds: its client, and its edits to the model. */
  async besideRecipe(script: SourceFile | Text, environment: () => Environment): Promise<PlanPart> {
    const idle = this.#idle.get(script.text) ?? this.#ifIdle(script);
    this.#idle.set(script.text, idle);
    const known = await idle;
    if (known) return known;
    const { settings, files } = await this.#follow(script, { environment: environment() }, true);
    return { settings: settings.filter(({ role }) => role === "client" || role === "model"), files };
  }

  /** The files of a script that adds nothing whatever its variables are, so that one trace serves thousands of launches. */
  async #ifIdle(script: SourceFile | Text): Promise<PlanPart | null> {
    const options = { ...this.#options, isUnset: undefined, lists: undefined, cache: undefined };
    const take = (trace: Trace): PlanPart | null => {
      const { settings, files } = this.#planOf(trace, true);
      const isPlain =
        trace.unfollowed.every(({ target }) => isKnown(target)) &&
        trace.commands.every(({ words }) => !words[0] || isKnown(words[0]));
      return settings.length === 0 && isPlain ? { files } : null;
    };
    return this.#tracer.distil(script, options, take).catch((error: unknown) => {
      // With its variables known, it may stay within the limits.
      problemFrom(error);
      return null;
    });
  }

  /** A trace starts again for each file that it lacks, so one goes ahead and reads for the rest. */
  async #follow(script: SourceFile | Text, inputs: Inputs, multinode: boolean): Promise<Plan> {
    const first = this.#firstTraces.get(script.text);
    if (first) await first;
    const places = new Placeholders(inputs.environment);
    const options = { ...this.#options, given: inputs.given, environment: places.environment };
    const plan = this.#tracer
      .distil(script, options, (trace) => this.#planOf(trace, multinode, places))
      .catch((error: unknown) => {
        throw isUnreadable(error)
          ? new EvidenceError(error.kind, error.message, places.inPlace(error.details))
          : error;
      });
    if (!first) this.#firstTraces.set(script.text, Promise.allSettled([plan]));
    return plan;
  }

  #planOf(trace: Trace, multinode: boolean, places = new Placeholders({})): Plan {
    const { settings, gaps } = traceSettings(trace, this.#repository.layout, multinode);
    return {
      concurrencies: [],
      settings: settings.concat(modelConfigEdits(trace)).map((each) => this.#shared(places.inPlace(each))),
      files: trace.scripts,
      recipe: null,
      gaps: gaps.map((gap) => places.inPlace(gap)),
    };
  }
}
