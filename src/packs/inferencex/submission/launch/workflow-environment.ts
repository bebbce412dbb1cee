import { textAt } from "../../../../engine/pack-api.ts";
import { fileNameOf } from "../../paths.ts";
import { concat, literal, type Text, unknown } from "../../shell/text.ts";
import type { Layout } from "../layout-schema.ts";
import type { Launch, LooseFile, Point, Role, Source } from "../model.ts";
import { fieldOf } from "../points.ts";

export type Environment = Record<string, Text>;

const PLACEHOLDER = /(\{[^{}]+\})/;

/** Fills the policy's templates. `lookUp` gets a field's name and the template's default. */
function fill(
  layout: Layout,
  origin: Source,
  lookUp: (field: string, fallback: string) => Text,
): Environment {
  const fillPart = (part: string): Text => {
    if (!PLACEHOLDER.test(part)) return literal(part, origin);
    const [field = "", fallback = ""] = part.slice(1, -1).split("|");
    return lookUp(field, fallback);
  };
  return Object.fromEntries(
    Object.entries(layout.scripts.environment).map(([name, template]) => [
      name,
      concat(template.split(PLACEHOLDER).filter(Boolean).map(fillPart)),
    ]),
  );
}

/** What the workflow exports for one job of a point. */
export function pointEnvironment(point: Point, concurrencies: number[], layout: Layout): Environment {
  const { scenario, entry, path } = point;
  const derived = new Map([
    ["conc", String(concurrencies[0] ?? "")],
    ["conc-list", concurrencies.join(" ")],
    ["scenario", scenario.type],
    ["agentic", scenario.agentic ? "1" : "0"],
    ["model-name", fileNameOf(entry.model)],
  ]);
  const filled = fill(layout, point, (field, fallback) => {
    const node = derived.has(field) ? undefined : fieldOf(point, field);
    // A back end was once a name, and is now a map that has one.
    const text = derived.get(field) ?? textAt(node) ?? textAt(node, "name") ?? fallback;
    return literal(text, { path, line: node?.line ?? point.line });
  });
  for (const [name, variable] of point.variables) filled[name] = literal(variable.value, variable);
  return filled;
}

/** The variables that a launch gives to some of its roles. */
export function variablesOf({ settings }: Pick<Launch, "settings">, roles: readonly Role[]): Environment {
  const variables = settings.filter(({ role, kind }) => kind === "environment" && roles.includes(role));
  return Object.fromEntries(
    variables.map((setting) => [setting.name, literal(setting.value ?? "", setting)]),
  );
}

export function looseScenario({ agentic }: LooseFile, layout: Layout): string {
  return (agentic && layout["agentic-scenarios"][0]) || "fixed-seq-len";
}

/** For a script that no row reaches, only what its name tells is known. */
export function looseEnvironment(file: LooseFile, layout: Layout): Environment {
  const origin = { path: file.path, line: 1 };
  const known = new Map([
    ["model-prefix", file.prefix],
    ["precision", file.precision],
    ["agentic", file.agentic ? "1" : "0"],
    ["scenario", looseScenario(file, layout)],
    ["spec-decoding", file.speculation],
  ]);
  return fill(layout, origin, (field) => {
    const value = known.get(field);
    return value ? literal(value, origin) : unknown({ label: `{${field}}` }, origin);
  });
}
