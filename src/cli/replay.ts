import { type Command, InvalidArgumentError, Option } from "commander";
import colors from "picocolors";
import { type Replay, replay, replayFails } from "../records/replay.ts";
import { replayReport } from "../records/replay-report.ts";
import { policyArgument, readInput } from "./arguments.ts";
import { packs } from "./packs.ts";

const FORMATS = {
  text: (result: Replay): string => replayReport(result, colors),
  json: (result: Replay): string => JSON.stringify(result, null, 2),
};

interface ReplayArguments {
  policy?: string;
  digest?: string;
  format: keyof typeof FORMATS;
}

function digestArgument(value: string): string {
  if (!/^[0-9a-f]{12,64}$/i.test(value)) throw new InvalidArgumentError("Expected 12 to 64 hex digits.");
  return value.toLowerCase();
}

async function replayFile(file: string, { digest, format, ...options }: ReplayArguments): Promise<void> {
  const policy = options.policy ? await policyArgument(options.policy) : undefined;
  const result = await replay(await readInput(file), { packs, policy, digest }).catch((error: Error) => {
    throw new Error(`Cannot replay ${file}. ${error.message}`);
  });
  console.log(FORMATS[format](result));
  process.exitCode = replayFails(result) ? 1 : 0;
}

export function register(program: Command): void {
  program
    .command("replay")
    .description("verify a pull request's exported records, and evaluate each verdict again offline")
    .argument("<file>", "the export from the pull request's page on the dashboard (- is standard input)")
    .option(
      "--digest <hex>",
      "a digest from the verdict comment or the dashboard, which the chain must hold",
      digestArgument,
    )
    .option("--policy <name|file>", "show what this policy would have said")
    .addOption(
      new Option("--format <format>", "how to print it").choices(Object.keys(FORMATS)).default("text"),
    )
    .addHelpText(
      "after",
      "\nExits 1 if the record is not intact or (without --policy) a result differs, 2 if it cannot be read, else 0.",
    )
    .action(replayFile);
}
