import type { LoadedPolicy } from "../core/check.ts";
import { policySchema } from "../core/policy-schema.ts";
import { parsePolicy } from "./load.ts";
import type { PackSet } from "./pack-set.ts";

function topLevelValue(text: string, field: string): string | undefined {
  return new RegExp(`^${field}: *["']?(?<value>[\\w ./-]*\\w)`, "m").exec(text)?.groups?.value;
}

/**
 * What a broken policy still says about how to publish. The failure must appear under the name that
 * branch protection requires, and a team in shadow mode must stay undisturbed.
 * `texts` are the policy and those that it extends, nearest first.
 */
export function fallbackPolicy(texts: readonly string[], packs: PackSet): LoadedPolicy {
  const valuesOf = (field: string): string[] => texts.flatMap((text) => topLevelValue(text, field) ?? []);
  const defaults = {
    ...policySchema.omit({ checklists: true }).parse({}),
    checklists: {},
    checks: [],
    packFields: {},
    sharedFrom: [],
    version: "",
  };
  const parent = valuesOf("extends")
    .map((name) => packs.policies.get(name))
    .find(Boolean);
  const inherited = parent ? parsePolicy(parent, packs) : defaults;
  const own = <Field extends "mode" | "check-name">(field: Field): unknown =>
    valuesOf(field)[0] ?? inherited[field];
  return {
    ...defaults,
    mode: policySchema.shape.mode.catch("enforce").parse(own("mode")),
    "check-name": policySchema.shape["check-name"].catch(inherited["check-name"]).parse(own("check-name")),
  };
}
