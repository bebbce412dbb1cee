import { existsSync } from "node:fs";
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { withBuiltInPacks } from "../packs/built-in.ts";

/** The packs of this run of the command. */
export const packs = withBuiltInPacks();

/** Where the command is installed globally, a pack's `import "signoff-bot"` finds nothing, so it gets this copy. */
const RESOLVE_OWN_PACKAGE = `export const resolve = (specifier, context, next) =>
  Promise.resolve(next(specifier, context)).catch((error) => {
    if (specifier.split("/")[0] !== "signoff-bot") throw error;
    return next(specifier, { ...context, parentURL: ${JSON.stringify(import.meta.url)} });
  });`;

async function addPack(file: string): Promise<void> {
  try {
    if (!existsSync(file)) throw new Error("There is no such file.");
    const module: { default?: unknown } = await import(pathToFileURL(file).href);
    if (!module.default)
      throw new Error("It has no default export. Write `export default definePack({ … })`.");
    packs.add(module.default);
  } catch (error) {
    throw new Error(`Cannot load the pack ${file}. ${error instanceof Error ? error.message : error}`);
  }
}

/** Gives a command `--pack`. Only this flag makes the command run code; a policy cannot name any. */
export function withPackOption(command: Command): Command {
  return command
    .option(
      "--pack <file>",
      "also load this module's default export as a pack; may be repeated",
      (file: string, earlier: string[] = []) => [...earlier, file],
    )
    .hook("preAction", async () => {
      const { pack: files = [] } = command.opts<{ pack?: string[] }>();
      if (files.length > 0) register(`data:text/javascript,${encodeURIComponent(RESOLVE_OWN_PACKAGE)}`);
      for (const file of new Set(files)) await addPack(file);
    });
}
