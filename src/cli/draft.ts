import type { Command } from "commander";
import { draftSignoff } from "../engine/draft.ts";
import { packs } from "./packs.ts";
import { givenPolicy, type SourceOptions, withEvidence, withSourceOptions } from "./pull-source.ts";

async function draft(url: string | undefined, { signer, ...source }: SourceOptions): Promise<void> {
  const options = { packs, signer: signer?.replace(/^@/, "") };
  const text = await withEvidence(url, source, async (evidence) =>
    draftSignoff(evidence, { ...options, policy: await givenPolicy(source, evidence) }),
  );
  process.stdout.write(text);
}

export function register(program: Command): void {
  withSourceOptions(program.command("draft"))
    .description("print the checklist, ready to paste, with what was verified written in")
    .option("--signer <login>", "the login for the Signed line")
    .action(draft);
}
