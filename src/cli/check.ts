import { type Command, Option } from "commander";
import colors from "picocolors";
import { POLICY_PATH } from "../core/policy-schema.ts";
import { evaluate } from "../engine/evaluate.ts";
import type { Evaluation } from "../engine/evaluation.ts";
import { renderComment } from "../engine/render/comment.ts";
import { renderText } from "../engine/render/text.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import { numberArgument } from "./arguments.ts";
import { packs } from "./packs.ts";
import {
  givenPolicy,
  type SourceOptions,
  withEvidence,
  withPullOptions,
  withSourceOptions,
} from "./pull-source.ts";

const FORMATS = {
  text: (evaluation: Evaluation): string => renderText(evaluation, colors),
  markdown: (evaluation: Evaluation): string => renderComment(evaluation),
  json: (evaluation: Evaluation): string => JSON.stringify(evaluation, null, 2),
};

interface CheckOptions extends SourceOptions {
  only?: string[];
  format: keyof typeof FORMATS;
  publish?: boolean;
  appId?: number;
}

async function check(url: string | undefined, options: CheckOptions): Promise<void> {
  if (options.publish && !url) throw new Error("--publish needs a pull request's URL.");
  if (options.publish && options.only) throw new Error("A verdict from --only is never published.");
  async function takeBack(cause: string | null): Promise<void> {
    if (!options.publish || !url) return;
    const { takeBackRemotely } = await import("./remote-pull.ts");
    await takeBackRemotely(url, options, cause);
  }
  async function failClosed(error: unknown): Promise<never> {
    if (error instanceof EvidenceError) await takeBack(error.message);
    throw error;
  }
  const evaluation = await withEvidence(url, options, async (evidence) =>
    evaluate(evidence, { packs, policy: await givenPolicy(options, evidence), only: options.only }),
  ).catch(failClosed);
  if (!evaluation.configured) {
    await takeBack(null);
    throw new Error(
      `The repository has no ${POLICY_PATH}. Run \`signoff init\` and commit it, or give --policy.`,
    );
  }
  console.log(FORMATS[options.format](evaluation));
  if (options.publish && url) {
    const { publishRemotely } = await import("./remote-pull.ts");
    const passes = evaluation.verdict === "APPROVED" || evaluation.verdict === "NOT REQUIRED";
    await publishRemotely(url, options, evaluation).catch(passes ? undefined : failClosed);
  }
  process.exitCode = evaluation.checks.some((result) => result.blocks) ? 1 : 0;
}

export function register(program: Command): void {
  withPullOptions(withSourceOptions(program.command("check")))
    .description("judge a pull request on GitHub, or a change in a local clone")
    .option("--signoff <file>", "judge this file as a sign-off written against --head (- is standard input)")
    .option("--signer <login>", "who wrote --signoff")
    .option("--only <ids>", "run just these checks, separated by commas; never APPROVED", (ids) =>
      ids.split(",").map((id) => id.trim()),
    )
    .addOption(
      new Option("--format <format>", "how to print the verdict")
        .choices(Object.keys(FORMATS))
        .default("text"),
    )
    .option("--publish", "post the comment, the check run and a commit status on the pull request")
    .option("--app-id <id>", "the App that GITHUB_TOKEN belongs to, if it is an App's", numberArgument)
    .addHelpText("after", "\nExits 1 if a check blocks, 2 if it could not evaluate, else 0.")
    .action(check);
}
