import { existsSync } from "node:fs";
import type { Command } from "commander";
import { withBuiltInPacks } from "../packs/built-in.ts";
import { messageOf } from "../text/describe-error.ts";

/** The packs of this run of the command. */
export const packs = withBuiltInPacks();

/** Imports a user's module. Code from V8's cache cannot use `import()`, so main.ts does it. */
export type PackLoader = (file: string) => Promise<{ default?: unknown }>;

async function addPack(file: string, load: PackLoader): Promise<void> {
  try {
    if (!existsSync(file)) throw new Error("There is no such file.");
    const module = await load(file);
    if (!module.default)
      throw new Error("It has no default export. Write `export default definePack({ … })`.");
    packs.add(module.default);
  } catch (error) {
    throw new Error(`Cannot load the pack ${file}. ${messageOf(error)}`);
  }
}

/** Gives a command `--pack`. Only this flag makes the command run code; a policy cannot name any. */
export function withPackOption(command: Command, load: PackLoader): Command {
  return command
    .option(
      "--pack <file>",
      "also load this module's default export as a pack; may be repeated",
      (file: string, earlier: string[] = []) => [...earlier, file],
    )
    .hook("preAction", async () => {
      const { pack: files = [] } = command.opts<{ pack?: string[] }>();
      for (const file of new Set(files)) await addPack(file, load);
    });
}
