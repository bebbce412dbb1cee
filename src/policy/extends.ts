import { suggestName } from "../text/nearest.ts";
import { code } from "../text/phrases.ts";
import { type Fields, isFields, type PolicyDocument, parsePolicyDocument } from "./document.ts";
import type { PackSet } from "./pack-set.ts";
import { PolicyError } from "./policy-error.ts";

/** Maps merge, lists and values replace, and `off` removes what was inherited. */
function merge(inherited: Fields, own: Fields): Fields {
  const merged = new Map(Object.entries(inherited));
  for (const [key, value] of Object.entries(own)) {
    const below = merged.get(key);
    if (value === "off" && below !== undefined) merged.delete(key);
    else if (isFields(below) && (isFields(value) || value === null))
      merged.set(key, merge(below, value ?? {}));
    else merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

/** The document's fields on top of those of the built-in policies that it extends. */
export function resolveExtends(document: PolicyDocument, packs: PackSet, path: string): Fields {
  const { extends: names = [], ...own } = document.fields;
  const layers = [names].flat().map((name) => {
    const text = packs.policies.get(String(name));
    if (text === undefined) {
      const advice = suggestName(String(name), [...packs.policies.keys()]);
      const message = `There is no built-in policy ${code(String(name))}. ${advice}`;
      throw new PolicyError(path, [document.problemAt(["extends"], message)]);
    }
    return resolveExtends(parsePolicyDocument(text, String(name)), packs, String(name));
  });
  return [...layers, own].reduce(merge, {});
}
