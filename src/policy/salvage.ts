import { BUILT_IN_POLICIES } from "./built-in.ts";
import { type LoadedPolicy, loadPolicy } from "./load.ts";
import { policySchema } from "./schema.ts";

function topLevelValue(text: string, field: string): string | undefined {
  return new RegExp(`^${field}: *["']?(?<value>[\\w ./-]*\\w)`, "m").exec(text)?.groups?.value;
}

/**
 * What a broken policy still says about how to publish. The failure must appear under the name that
 * branch protection requires, and a team in shadow mode must stay undisturbed.
 */
export function salvagePolicy(text: string): LoadedPolicy {
  const defaults = { ...policySchema.omit({ checklists: true }).parse({}), checklists: {}, checks: [] };
  const parent = BUILT_IN_POLICIES.get(topLevelValue(text, "extends") ?? "");
  const inherited = parent ? loadPolicy(parent) : defaults;
  const own = <Field extends "mode" | "check-name">(field: Field): unknown =>
    topLevelValue(text, field) ?? inherited[field];
  return {
    ...defaults,
    mode: policySchema.shape.mode.catch("enforce").parse(own("mode")),
    "check-name": policySchema.shape["check-name"].catch(inherited["check-name"]).parse(own("check-name")),
  };
}
