import { Command } from "commander";
import { numberArgument, readInput, timeArgument } from "../../src/cli/arguments.ts";
import { POLICY_PATH } from "../../src/core/policy-schema.ts";
import { Clone } from "../../src/git/clone.ts";
import { gitEvidence } from "../../src/git/git-evidence.ts";
import { addGreenSweep, greenSweep } from "../packs/inferencex/sweep/green-sweep.ts";
import type { Repository } from "../stand-in/world/repository.ts";
import { BUILT_IN_POLICIES, loadPolicy } from "../support/all-packs.ts";
import { type Deployment, deployLocally } from "./local-deployment.ts";
import { archived } from "./play-stories.ts";
import { forTerminal, postedVerdict } from "./posted-verdict.ts";

const options = new Command("npm run replay-pull --")
  .description(
    "Signs off a pull request of a clone through the GitHub stand-in, and prints what the Worker posts.",
  )
  .requiredOption("--repo <dir>", "a clone that has refs/pull/*")
  .requiredOption("--pr <number>", "the pull request", numberArgument)
  .requiredOption("--main <ref>", "where the target branch stood")
  .requiredOption("--at <time>", "when the sign-off arrives", timeArgument)
  .requiredOption("--signoff <file>", "the review's text")
  .requiredOption("--signer <login>", "who writes it")
  .option("--head <ref>", "the pull request's head (default: refs/pull/N/head)")
  .option("--policy <name|file>", "the policy to commit on the target branch", "inferencex-2026-08")
  .option("--markdown", "print the comment as it was posted")
  .parse()
  .opts();

/** A clone holds no runs, so the one that the sign-off links is made up, green, for just this change. */
async function describeChange(policyText: string, signoff: string) {
  const policy = loadPolicy(policyText, options.policy);
  const clone = new Clone(options.repo);
  try {
    const name = policy.repository ?? (await clone.origin())?.repository ?? "example/clone";
    const head = await clone.resolve(options.head ?? `refs/pull/${options.pr}/head`);
    const change = { base: options.main, head, at: options.at, pull: { number: options.pr } };
    const runId = Number(/\/actions\/runs\/(?<id>\d+)/.exec(signoff)?.groups?.id ?? 9001);
    const sweeps = policy.checks.some(({ check }) => check.meta.id === "runs");
    return {
      name,
      head,
      sweep: sweeps ? await greenSweep(await gitEvidence(clone, change), policy, runId) : null,
    };
  } finally {
    clone.close();
  }
}

/** Makes the links of a repository to itself, in its files and in any other text, lead to the stand-in. */
function relocate({ git, name, url }: Repository) {
  const relocated = (text: string) => text.replaceAll(`https://github.com/${name}/`, `${url}/`);
  const read = git.blob.bind(git);
  // Latin-1 keeps every other byte as it is.
  git.blob = async (id) => {
    const content = await read(id);
    return content && Buffer.from(relocated(content.toString("latin1")), "latin1");
  };
  return relocated;
}

async function replayPull(deployment: Deployment, policyText: string, signoff: string) {
  const { github } = deployment;
  const { name, head, sweep } = await describeChange(policyText, signoff);
  const repository = await github.addClone(name, options.repo, {
    main: options.main,
    files: { [POLICY_PATH]: policyText },
    roles: { [options.signer]: "write" },
  });
  const relocated = relocate(repository);
  const pull = await repository.open({ number: options.pr, head, author: "sample-author" });
  if (sweep) addGreenSweep(pull, sweep, options.signer);

  // All that was before the App's time: the review is the one webhook that it gets.
  github.outbox.length = 0;
  await deployment.setClock(options.at);
  pull.review(options.signer, relocated(signoff));
  const { verdict, summary } = await archived(deployment, pull, ({ kind }) => kind === "verdict");
  return postedVerdict(pull)?.body ?? `${verdict}, with no comment. ${summary}`;
}

let deployment: Deployment | undefined;
try {
  const policyText = BUILT_IN_POLICIES.has(options.policy)
    ? `extends: ${options.policy}\n`
    : await readInput(options.policy);
  const signoff = await readInput(options.signoff);
  deployment = await deployLocally({ at: new Date(Date.parse(options.at) - 3_600_000).toISOString() });
  const comment = await replayPull(deployment, policyText, signoff);
  console.log(options.markdown ? comment : forTerminal(comment));
} catch (error) {
  console.error(`replay-pull: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 2;
} finally {
  await deployment?.close();
}
