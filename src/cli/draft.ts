import type { Command } from "commander";
import { draftSignoff } from "../engine/draft.ts";
import { policyArgument } from "./arguments.ts";
import { packs } from "./packs.ts";
import { type SourceOptions, withEvidence, withSourceOptions } from "./pull-source.ts";

async function draft(url: string | undefined, { signer, ...source }: SourceOptions): Promise<void> {
  const policy = source.policy ? await policyArgument(source.policy) : undefined;
  const options = { packs, policy, signer: signer?.replace(/^@/, "") };
  process.stdout.write(await withEvidence(url, source, (evidence) => draftSignoff(evidence, options)));
}

export function register(program: Command): void {
  withSourceOptions(program.command("draft"))
    .description("print the checklist, ready to paste, with what was verified written in")
    .option("--signer <login>", "the login for the Signed line")
    .action(draft);
}
