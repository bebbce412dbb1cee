import { withBuiltInPacks } from "../packs/built-in.ts";

/** The packs of this run of the command. */
export const packs = withBuiltInPacks();
