import { parsePolicy } from "../../src/policy/load.ts";
import { packs } from "./packs.ts";

await packs.loadAll();

export const BUILT_IN_POLICIES = packs.policies;
export const CHECKS = packs.checks;

/** With every pack loaded, there is nothing to wait for. */
export const loadPolicy = (text: string, path?: string) => parsePolicy(text, packs, path);
