import { entriesAt, fitsWildcard, itemsAt, textAt, type YamlNode } from "../../../../engine/pack-api.ts";
import { argumentName } from "../../submission/settings.ts";
import { readGuide } from "./read-guide.ts";
import type { RecipeContent, Scope, Statement } from "./recipe.ts";
import type { Upstream } from "./recipe-rules.ts";
import { statementsIn } from "./scan-text.ts";

function textsAt(node: YamlNode, ...keys: string[]): string[] {
  return itemsAt(node, ...keys).map((item) => textAt(item) ?? "");
}

/** Lists named `*args` and maps named `*env` may stand at any depth: in features, modes, strategies and roles. */
function statementsBelow(node: YamlNode, scope: Scope): Statement[] {
  return entriesAt(node).flatMap(([key, value]) => {
    if (key.endsWith("args") && value.kind === "list") return statementsIn(textsAt(value).join(" "), scope);
    if (key.endsWith("env"))
      return entriesAt(value).map(([name, set]) => ({ name, value: textAt(set) ?? null, scope }));
    if (key !== "hardware_overrides") return statementsBelow(value, scope);
    return entriesAt(value).flatMap(([name, override]) =>
      statementsBelow(override, { ...scope, hardware: [name.toLowerCase()] }),
    );
  });
}

function strategyStatements(root: YamlNode, { strategies }: Upstream): Statement[] {
  const offered = [
    ...textsAt(root, "compatible_strategies"),
    ...entriesAt(root, "strategy_overrides").flatMap(([, strategy]) =>
      entriesAt(strategy).flatMap(([, role]) => textAt(role, "parallelism") ?? []),
    ),
  ];
  return Object.entries(strategies)
    .filter(([pattern]) => offered.some((strategy) => fitsWildcard(pattern, strategy)))
    .flatMap(([, added]) =>
      added.map((name) => ({ name: argumentName(name), value: "true", scope: { from: "data" } })),
    );
}

/** A model's YAML file in vLLM's recipes: base arguments, features, variants, overrides and a guide. */
export function readModelFile(
  root: YamlNode,
  upstream: Upstream,
  hardwareNames: ReadonlySet<string>,
): RecipeContent {
  const base = textAt(root, "model", "model_id");
  const variants = entriesAt(root, "variants").map(([, node]) => ({
    node,
    model: textAt(node, "model_id") ?? base,
  }));
  const shared = entriesAt(root).filter(([key]) => key !== "variants");
  const guide = readGuide(textAt(root, "guide") ?? "", hardwareNames);
  return {
    models: [base, ...variants.map(({ model }) => model), ...guide.models].filter(
      (model) => model !== undefined,
    ),
    statements: [
      ...statementsBelow(
        { kind: "map", line: root.line, entries: new Map(shared), repeated: [] },
        { from: "data" },
      ),
      ...variants.flatMap(({ node, model }) => statementsBelow(node, { model, from: "data" })),
      ...strategyStatements(root, upstream),
      ...guide.statements,
    ],
  };
}
