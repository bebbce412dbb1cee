import type { SourceFile } from "../../../evidence/snapshot.ts";
import type { Text } from "../../../shell/text.ts";
import type { TraceOptions } from "../../../shell/trace.ts";
import { createTracer, type Tracer } from "../../../shell/tracer.ts";
import { globMatcher } from "../../../text/globs.ts";
import type { Layout } from "../layout-schema.ts";
import type { Launch } from "../model.ts";
import type { Repository } from "../repository.ts";
import { traceSettings } from "./trace-settings.ts";

export type Traced = Pick<Launch, "settings" | "files" | "gaps">;

/** Follows scripts as the runners would start them. Nothing is executed. */
export class ScriptRunner {
  readonly #layout: Layout;
  readonly #tracer: Tracer;
  readonly #options: TraceOptions;

  constructor({ layout, read }: Repository) {
    const isSetByRunner = globMatcher(layout.scripts["set-by-runner"]);
    this.#layout = layout;
    this.#tracer = createTracer(read);
    this.#options = {
      roots: layout.scripts.roots,
      isOpaque: globMatcher(layout.scripts.opaque),
      isUnset: (name) => !isSetByRunner(name),
    };
  }

  async follow(script: SourceFile | Text, options: TraceOptions, multinode: boolean): Promise<Traced> {
    const trace = await this.#tracer.trace(script, { ...this.#options, ...options });
    return { ...traceSettings(trace, this.#layout, multinode), files: trace.scripts };
  }
}
