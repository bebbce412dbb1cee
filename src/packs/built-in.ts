import type { Pack } from "../core/pack.ts";
import { PackSet } from "../policy/pack-set.ts";
import signoff from "../signoff/pack.ts";
import general from "./general/index.ts";

/** The packs that ship with the product, and then the given ones. Only entry points call this. */
export function withBuiltInPacks(packs: readonly Pack[] = []): PackSet {
  const inferencex = async (): Promise<Pack> => (await import("./inferencex/index.ts")).default;
  return new PackSet([signoff, general, ...packs], [inferencex]);
}
