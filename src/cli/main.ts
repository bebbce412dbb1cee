#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { withPackOption } from "./packs.ts";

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

const program = new Command("signoff")
  .description("Verifies the claims in a code owner's sign-off checklist.")
  .version(version)
  .exitOverride();

// A reader that stops early, such as `head`, is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? undefined : 2),
);

try {
  const named = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
  for (const [, load] of named.length > 0 ? named : Object.entries(COMMANDS))
    (await load()).register(program);
  for (const command of program.commands) withPackOption(command);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`signoff: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 2;
  }
}
