import { alternatives, display } from "../../../../src/packs/inferencex/shell/text.ts";
import type { TraceOptions } from "../../../../src/packs/inferencex/shell/trace.ts";
import { createTracer } from "../../../../src/packs/inferencex/shell/tracer.ts";

/** Traces `code` as `run.sh`, in a repository that holds `files`. */
export function traced(code: string, files: Record<string, string> = {}, options?: TraceOptions) {
  const source = (path: string, text: string) => ({ commit: "c", path, blob: path, text });
  const tracer = createTracer(async (path) =>
    Object.hasOwn(files, path) ? source(path, files[path]) : null,
  );
  return tracer.trace(source("run.sh", code), options);
}

/** The arguments of each call of `show`: choices joined by `|`, and `?` after a call that may not happen. */
export async function shown(code: string, files?: Record<string, string>) {
  const { commands } = await traced(code, files);
  return commands
    .filter(({ name }) => name === "show")
    .map(({ words, certain }) => {
      const args = words.slice(1).map((word) => `<${alternatives(word).map(display).sort().join("|")}>`);
      return args.join("") + (certain ? "" : "?");
    })
    .join(" ");
}
