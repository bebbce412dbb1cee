import { Command } from "commander";
import colors from "picocolors";
import { numberArgument } from "../../src/cli/arguments.ts";
import { pullPath } from "../../src/dashboard/paths.ts";
import { LIBRARY_NAME } from "../sample/library.ts";
import { SAMPLE_NAME } from "../sample/sample.ts";
import { deployLocally } from "./local-deployment.ts";
import { type Played, playLibrary, playStories, STORIES_START } from "./play-stories.ts";
import { forTerminal } from "./posted-verdict.ts";

const { once, port } = new Command("npm start --")
  .description(
    "Runs the Worker beside a GitHub stand-in, and signs off pull requests of two sample repositories.",
  )
  .option("--once", "exit after the last verdict; with 1 if one was not as expected")
  .option("--port <port>", "the Worker's port (default: a free one)", numberArgument)
  .parse()
  .opts();

console.log(`Starting the Worker in workerd, beside a GitHub stand-in with two made-up repositories.
Each sign-off reaches the Worker as a signed webhook. Under it is the comment that the Worker posted.`);
const deployment = await deployLocally({ at: STORIES_START, port }).catch((error: Error) => {
  console.error(`Could not start. ${error.message}`);
  process.exit(2);
});

async function show(title: string, steps: AsyncIterable<Played>) {
  console.log(`\n${colors.bold(colors.underline(title))}`);
  for await (const { step, pull, body, surprise } of steps) {
    console.log(
      `\n${colors.bold(step.name)} ${colors.dim(`· #${pull.number} ${pull.title}`)}\n${forTerminal(body)}`,
    );
    if (!once) console.log(`  ${colors.cyan(deployment.url + pullPath(pull.repository.name, pull.number))}`);
    if (surprise) console.error(colors.red(`  ${surprise}`));
    if (surprise) process.exitCode = 1;
  }
}

try {
  await show(`${SAMPLE_NAME}: a code owner fills in a checklist`, playStories(deployment));
  await show(`${LIBRARY_NAME}: the author ticks the template. First, signoff init:`, playLibrary(deployment));
} catch (error) {
  await deployment.close();
  throw error;
}

if (once) await deployment.close();
else
  console.log(`
Dashboard: ${colors.bold(colors.cyan(`${deployment.url}/?days=7`))}
Its links to GitHub lead nowhere, since the stand-in serves only the API. Press Ctrl-C to stop.`);
