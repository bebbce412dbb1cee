import type { Layout } from "./layout-schema.ts";
import type { Point } from "./model.ts";
import { fillName } from "./paths.ts";

/** Where the runners' launchers look for a row's script, in order. */
export function scriptCandidates({ entry, scenario, speculation }: Point, { scripts }: Layout): string[] {
  const places = scripts.places?.[entry.multinode ? "multi-node" : "single-node"];
  if (!places) return [];
  const { prefix, precision, framework } = entry;
  const hardware = entry.hardware ?? entry.runner.replace(/^\w+:/, "").split("-")[0] ?? "";
  const templates = places.names.filter(
    (name) => name.includes("{framework}") || !scripts["always-named"].includes(framework),
  );
  // One script may serve plain and speculative rows alike.
  const suffixes = speculation === "none" ? [""] : [`_${speculation}`, ""];
  const names = suffixes.flatMap((suffix) =>
    templates.map((name) => fillName(name, { prefix, precision, hardware, framework, suffix })),
  );
  const folders = scenario.agentic ? places.agentic : places.other;
  return [...new Set(folders.flatMap((folder) => names.map((name) => `${folder}/${name}`)))];
}
