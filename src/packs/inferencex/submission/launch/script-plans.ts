import { code, globMatcher, type SourceFile } from "../../../../engine/pack-api.ts";
import { isKnown, type Text } from "../../shell/text.ts";
import type { Trace, TraceOptions } from "../../shell/trace.ts";
import { createTracer, type Tracer } from "../../shell/tracer.ts";
import { problemFrom } from "../masters.ts";
import type { Point } from "../model.ts";
import type { Repository } from "../repository.ts";
import { serverRolesOf } from "../settings.ts";
import { modelConfigEdits } from "./model-config-edits.ts";
import { tableRowOf } from "./model-table.ts";
import { type Plan, type PlanPart, withMore } from "./plan.ts";
import { settingPool } from "./setting-pool.ts";
import { traceSettings } from "./trace-settings.ts";
import { type Environment, pointEnvironment } from "./workflow-environment.ts";

/** Follows scripts as the runners would start them. Nothing is executed. */
export class ScriptPlanner {
  readonly #repository: Repository;
  readonly #tracer: Tracer;
  readonly #options: TraceOptions;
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

  async ofScript(script: SourceFile, options: TraceOptions, multinode: boolean): Promise<Plan> {
    const plan = await this.#follow(script, options, multinode);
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
    const options = { ...this.#options, isUnset: undefined };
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
  async #follow(script: SourceFile | Text, options: TraceOptions, multinode: boolean): Promise<Plan> {
    const first = this.#firstTraces.get(script.text);
    if (first) await first;
    const plan = this.#tracer.distil(script, { ...this.#options, ...options }, (trace) =>
      this.#planOf(trace, multinode),
    );
    if (!first) this.#firstTraces.set(script.text, Promise.allSettled([plan]));
    return plan;
  }

  #planOf(trace: Trace, multinode: boolean): Plan {
    const { settings, gaps } = traceSettings(trace, this.#repository.layout, multinode);
    return {
      concurrencies: [],
      settings: [...settings, ...modelConfigEdits(trace)].map(this.#shared),
      files: trace.scripts,
      recipe: null,
      gaps,
    };
  }
}
