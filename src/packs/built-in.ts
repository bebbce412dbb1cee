import type { Pack } from "../core/pack.ts";
import { type LazyPack, PackSet } from "../policy/pack-set.ts";
import signoff from "../signoff/pack.ts";
import general from "./general/index.ts";

/** It holds the shell evaluator, so it is loaded only for a policy that uses it. A test keeps the names true. */
export const lazyInferencex: LazyPack = {
  name: "inferencex",
  names: {
    check: [
      "acceptance-length",
      "append-only",
      "architecture",
      "changelog",
      "chat-template",
      "consistency",
      "deprecations",
      "description",
      "draft-precision",
      "engine-order",
      "evals",
      "images",
      "other-settings",
      "overview",
      "pareto",
      "patches",
      "recipes",
      "regressions",
      "removed-points",
      "reuse",
      "runs",
      "setting",
      "shared-files",
    ],
    policy: ["inferencex", "inferencex-2026-08"],
    field: ["submission"],
  },
  load: async () => (await import("./inferencex/index.ts")).default,
};

/** The packs that ship with the product, and then the user's. Only entry points call this. */
export function withBuiltInPacks(added: readonly Pack[] = []): PackSet {
  const packs = new PackSet([signoff, general], [lazyInferencex]);
  for (const pack of added) packs.add(pack);
  return packs;
}
