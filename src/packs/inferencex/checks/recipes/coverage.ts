import { code, codeList, type Finding, groupBy, listed, nodeAt } from "../../../../engine/pack-api.ts";
import type { Entry, Launch, Setting } from "../../submission/model.ts";
import { isServerRole, SERVER_ROLES, settingsNamed } from "../../submission/settings.ts";
import { type Comparison, comparedValue, compareSetting, isAmount } from "./compare-setting.ts";
import { namesFamily, namesModel, type Recipe, type Statement } from "./recipe.ts";
import type { RecipeSource } from "./recipe-files.ts";
import type { MajorSetting } from "./recipe-rules.ts";

/** A config with all the ways in which its affected points are launched. */
export interface LaunchedConfig {
  entry: Entry;
  launches: Launch[];
  /** The servers' settings that the change brings in, but for the major ones and the harness's. */
  added: Setting[];
}

const MAX_NAMED = 40;

const GET_IT_MERGED =
  "Get it merged into the upstream recipe, or link the published page if that has it by now.";

function shown({ kind, name, value }: Setting): string {
  if (kind === "environment") return code(value === null ? name : `${name}=${value}`);
  return code(value === null || value === "true" ? `--${name}` : `--${name} ${value}`);
}

function restriction({ value, scope }: Statement): string {
  if (value === null) return "with a value that is left open";
  if (scope.from === "code") return "in a program that builds the command";
  const limits = [scope.model, scope.hardware?.join(", ")].flatMap((limit) => (limit ? [code(limit)] : []));
  return `only for ${limits.join(" on ")}`;
}

function whatRecipeHas({ near, otherValues }: Exclude<Comparison, { result: "stated" }>): string {
  if (near) return `has it ${restriction(near)}`;
  return otherValues.length > 0 ? `has ${codeList(otherValues, { joiner: "or" })} instead` : "lacks it";
}

function settingFindings(
  setting: Setting,
  major: MajorSetting,
  entry: Entry,
  recipe: Recipe,
  { rules }: RecipeSource,
): Finding[] {
  const { path, line, value, certain } = setting;
  if (value === null)
    return [
      {
        level: "judgement",
        message: `The value of ${shown(setting)} cannot be determined. Compare it with ${recipe.label}.`,
        path,
        line,
      },
    ];
  if (comparedValue(value, major, rules) === null) return [];
  const comparison = compareSetting({ ...setting, value }, major, entry, recipe.statements, rules);
  if (comparison.result === "stated") return [];
  const level = comparison.result === "lacking" && certain ? major["if-missing"] : "judgement";
  const runs = `${code(entry.model)} on ${code(entry.hardware ?? entry.runner)} ${certain ? "runs" : "may run"}`;
  return [
    {
      level,
      message: `${runs} with ${shown(setting)}, but the recipe of ${recipe.label} ${whatRecipeHas(comparison)}.`,
      fix: level === "fail" ? GET_IT_MERGED : "See whether the recipe comes to the same.",
      path,
      line,
      url: recipe.url,
    },
  ];
}

function checkpointFindings(entry: Entry, recipe: Recipe): Finding[] {
  if (namesModel(recipe, entry.model)) return [];
  const computed = recipe.statements.some(({ scope }) => scope.from === "code");
  return [
    {
      level: computed ? "judgement" : "fail",
      message: `The recipe of ${recipe.label} does not name the checkpoint ${code(entry.model)}, only others of that model.`,
      fix: computed ? "See whether its command builder offers that checkpoint." : GET_IT_MERGED,
      path: entry.path,
      line: nodeAt(entry.fields, "model")?.line,
      url: recipe.url,
    },
  ];
}

function disaggregationFindings(entry: Entry, recipe: Recipe, { rules }: RecipeSource): Finding[] {
  if (!entry.disaggregated) return [];
  const place = { path: entry.path, line: entry.line, url: recipe.url };
  if (rules.disaggregation && !rules.disaggregation.test(recipe.text)) {
    const message = `${code(entry.key)} has separate prefill and decode workers, and the recipe of ${recipe.label} has none.`;
    return [{ level: "fail", message, fix: GET_IT_MERGED, ...place }];
  }
  const message = `Compare the workers, transport and router of ${code(entry.key)} with the recipe of ${recipe.label}.`;
  return [{ level: "judgement", message, ...place }];
}

function unseenSettings({ entry, launches }: LaunchedConfig, { label }: Recipe): Finding[] {
  const [gap] = launches.flatMap(({ gaps }) => gaps);
  const isBlank = ({ settings }: Launch): boolean => !settings.some(({ role }) => isServerRole(role));
  if (!gap && !launches.some(isBlank)) return [];
  const { path, line } = gap ?? entry;
  const message = `Not all of the server's settings could be determined. ${gap?.message ?? ""}`.trim();
  return [{ level: "judgement", message, fix: `Compare them with the recipe of ${label}.`, path, line }];
}

function isDocumented(
  setting: Setting,
  entry: Entry,
  { statements }: Recipe,
  { rules }: RecipeSource,
): boolean {
  const { name, value } = setting;
  if (value === null) return statements.some((statement) => statement.name === name);
  const asMajor: MajorSetting = {
    names: [name],
    compare: "value",
    "if-missing": "judgement",
    "implied-by": {},
  };
  const comparison = compareSetting({ ...setting, value }, asMajor, entry, statements, rules);
  return comparison.result !== "lacking" || (isAmount(value) && comparison.otherValues.length > 0);
}

function undocumentedSettings(
  { entry, added }: LaunchedConfig,
  recipe: Recipe,
  source: RecipeSource,
): Finding[] {
  const missing = added.filter((setting) => !isDocumented(setting, entry, recipe, source));
  return groupBy(missing, ({ path }) => path).map((inFile) => ({
    level: "judgement",
    message: `${code(entry.key)} gains ${listed([...new Set(inFile.map(shown))], { most: MAX_NAMED })}, which the recipe of ${recipe.label} does not state.`,
    fix: "Get into the recipe what a user needs to reproduce the result. A maintainer can list the rest under `harness-only`.",
    path: inFile[0].path,
    line: inFile[0].line,
    url: recipe.url,
  }));
}

/** The linked recipes for a config's model, taken as one; null if none is for that model. */
export function recipeFor({ model }: Entry, recipes: Recipe[]): Recipe | null {
  const exact = recipes.filter((recipe) => namesModel(recipe, model));
  const relevant = exact.length > 0 ? exact : recipes.filter((recipe) => namesFamily(recipe, model));
  if (!relevant[0]) return null;
  return {
    label: listed([...new Set(relevant.map(({ label }) => label))]),
    url: relevant[0].url,
    text: relevant.map(({ text }) => text).join("\n"),
    models: relevant.flatMap(({ models }) => models),
    statements: relevant.flatMap(({ statements }) => statements),
  };
}

/** Where a recipe falls short of what a config runs. */
export function coverageFindings(served: LaunchedConfig, recipe: Recipe, source: RecipeSource): Finding[] {
  const { entry, launches } = served;
  const settings = source.upstream.major.flatMap((major) => {
    const used = launches.flatMap((launch) => settingsNamed(launch, major.names, SERVER_ROLES));
    const keyOf = ({ value }: Setting): string | null => value && comparedValue(value, major, source.rules);
    // One finding for each value, at a place where it is certainly set if there is one.
    const distinct = new Map(
      used
        .toSorted((one, other) => Number(one.certain) - Number(other.certain))
        .map((setting) => [`${setting.value === null} ${keyOf(setting)}`, setting]),
    );
    return [...distinct.values()].flatMap((setting) =>
      settingFindings(setting, major, entry, recipe, source),
    );
  });
  return [
    ...checkpointFindings(entry, recipe),
    ...settings,
    ...undocumentedSettings(served, recipe, source),
    ...disaggregationFindings(entry, recipe, source),
    ...unseenSettings(served, recipe),
  ];
}
