import { isTrue } from "../../submission/entry.ts";
import type { Entry, Setting } from "../../submission/model.ts";
import { argumentName } from "../../submission/settings.ts";
import { type Scope, type Statement, sameModel } from "./recipe.ts";
import type { MajorSetting, RecipeRules } from "./recipe-rules.ts";

/** `maybe`: the recipe has it, and a person must say whether for this hardware and checkpoint. */
type Fit = "yes" | "maybe" | "no";

export type Comparison =
  | { result: "stated" }
  /** `near` is where the recipe comes nearest to stating it. */
  | { result: "unclear" | "lacking"; near: Statement | null; otherValues: string[] };

function hardwareFit({ hardware: named, from }: Scope, { hardware }: Entry, rules: RecipeRules): Fit {
  if (!named) return "yes";
  if (hardware === null) return "maybe";
  const meant = named.flatMap((name) => rules.hardware[name] ?? [name]);
  if (meant.includes(hardware)) return "yes";
  // A guide's section for one GPU often serves for its maker's others.
  const isKin = Object.values(rules.hardware).some(
    (group) => group.includes(hardware) && meant.some((each) => group.includes(each)),
  );
  return from === "prose" && isKin ? "maybe" : "no";
}

function scopeFit(scope: Scope, entry: Entry, rules: RecipeRules): Fit {
  const otherModel = scope.model !== undefined && !sameModel(scope.model, entry.model);
  const hardware = hardwareFit(scope, entry, rules);
  if (hardware === "no" || (otherModel && scope.from === "data")) return "no";
  return hardware === "maybe" || otherModel || scope.from === "code" ? "maybe" : "yes";
}

function isInUse(value: string): boolean {
  return /^\d+$/.test(value) ? Number(value) > 1 : !/^(?:false|no|off)$/i.test(value);
}

/** A size or a count, which is tuned for each point. 0 and 1 mostly switch something. */
export function isAmount(value: string): boolean {
  return /^\d[\d.]*[KMG]?$/i.test(value) && value !== "0" && value !== "1";
}

/** What is compared of a value; null for one that asks nothing of the recipe. */
export function comparedValue(value: string, major: MajorSetting, rules: RecipeRules): string | null {
  if (major.compare === "use") return isInUse(value) ? "used" : null;
  const plain = value.toLowerCase();
  return plain === "" || rules.defaults.includes(plain) ? null : (rules.synonyms[plain] ?? plain);
}

/** Looks for a point's major setting among all that the linked recipes state. */
export function compareSetting(
  { value }: Setting & { value: string },
  major: MajorSetting,
  entry: Entry,
  statements: Statement[],
  rules: RecipeRules,
): Comparison {
  const wanted = comparedValue(value, major, rules);
  const names = new Set(major.names.flatMap((name) => [name, argumentName(name)]));
  const named = statements.filter(({ name }) => names.has(name));
  const implying = major["implied-by"][value.toLowerCase()];
  const valueFit = (statement: Statement): Fit => {
    if (statement.value === null) return major.compare === "use" ? "yes" : "maybe";
    return comparedValue(statement.value, major, rules) === wanted ? "yes" : "no";
  };
  const fit = ({ scope }: Statement): Fit => scopeFit(scope, entry, rules);
  const agreeing = [
    ...named.filter((statement) => valueFit(statement) === "yes"),
    ...statements.filter((statement) => statement.name === implying && isTrue(statement.value)),
  ];
  if (agreeing.some((statement) => fit(statement) === "yes")) return { result: "stated" };
  const possible = [...agreeing, ...named.filter((statement) => valueFit(statement) === "maybe")];
  const unclear = possible.find((statement) => fit(statement) !== "no");
  const otherValues = [
    ...new Set(named.filter((each) => fit(each) === "yes").flatMap((each) => each.value ?? [])),
  ];
  return { result: unclear ? "unclear" : "lacking", near: unclear ?? agreeing[0] ?? null, otherValues };
}
