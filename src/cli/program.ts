import "./zod-settings.ts";
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { messageOf } from "../text/describe-error.ts";
import { type PackLoader, withPackOption } from "./packs.ts";

// Only the command that runs is loaded, which keeps start-up short.
const COMMANDS: Record<string, () => Promise<{ register(program: Command): void }>> = {
  check: () => import("./check.ts"),
  owners: () => import("./owners.ts"),
  draft: () => import("./draft.ts"),
  audit: () => import("./audit/index.ts"),
  replay: () => import("./replay.ts"),
  init: () => import("./init/index.ts"),
  validate: () => import("./validate.ts"),
  setup: () => import("./setup/index.ts"),
};

/** Runs the command that `args` name, and sets `process.exitCode`. */
export async function run(args: string[], loader: PackLoader): Promise<void> {
  const program = new Command("signoff")
    .description("Verifies the claims in a code owner's sign-off checklist.")
    .version(version)
    .exitOverride();
  try {
    const named = Object.entries(COMMANDS).filter(([name]) => name === args[0]);
    for (const [, load] of named.length > 0 ? named : Object.entries(COMMANDS))
      (await load()).register(program);
    for (const command of program.commands) withPackOption(command, loader);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else {
      console.error(`signoff: ${messageOf(error)}`);
      process.exitCode = 2;
    }
  }
}
