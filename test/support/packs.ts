import { withBuiltInPacks } from "../../src/packs/built-in.ts";

/** Loads the InferenceX pack only for a policy that needs it, which keeps other tests quick to start. */
export const packs = withBuiltInPacks();
