import { pullPath } from "../../src/dashboard/paths.ts";
import { PEOPLE } from "../sample/files.ts";
import { LIBRARY_STEPS, proposeToLibrary } from "../sample/library.ts";
import { SAMPLE_TIME, Sample } from "../sample/sample.ts";
import { STORIES, type Step } from "../sample/stories.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import type { Deployment } from "./local-deployment.ts";
import { postedVerdict, settledVerdict } from "./posted-verdict.ts";

export interface Played {
  step: Pick<Step, "name">;
  pull: Pull;
  /** The verdict comment. */
  body: string;
  /** How it is not what the step expects, if it is not. */
  surprise: string | null;
}

const QUIET_MS = 300;

const timeOf = (daysAgo: number) => new Date(Date.parse(SAMPLE_TIME) - daysAgo * 86_400_000).toISOString();

export const STORIES_START = timeOf(7);

/** Waits until D1 has a record of the pull request that `matches`, and gives its entry. */
export function archived(
  { db, until }: Deployment,
  pull: Pull,
  matches: (record: { digest: string; kind: string; entry: string }) => boolean,
) {
  const query = db.prepare("SELECT digest, kind, entry FROM records WHERE repository_id = ? AND pr = ?");
  return until(`a record of ${pullPath(pull.repository.name, pull.number)}`, async () => {
    const record = (await query.bind(pull.repository.id, pull.number).all()).results.find(matches);
    return record && JSON.parse(record.entry);
  });
}

async function playStep<Context>(
  deployment: Deployment,
  sample: Context,
  pull: Pull,
  step: Step<Context>,
): Promise<Played> {
  const before = postedVerdict(pull)?.verdict;
  await step.act(sample, pull);
  // The stand-in spaces acts a second apart, which puts them ahead of the clock.
  await deployment.setClock(deployment.github.stamp({ act: false }));
  const { verdict, body } = await deployment.until(`the verdict on "${step.name}"`, () => {
    const settled = settledVerdict(pull);
    return settled?.verdict === before ? null : settled;
  });
  const { blocking } = await archived(deployment, pull, ({ digest }) => body.includes(digest));
  const [expected, got] = [
    [step.verdict, ...(step.blocking ?? [])],
    [verdict, ...blocking],
  ].map((each) => each.join(" "));
  return { step, pull, body, surprise: expected === got ? null : `Expected ${expected}, but got ${got}.` };
}

/** An evaluation that is under way when the clock jumps seems to have taken a day, and its verdict is withdrawn. */
function untilQuiet({ github, until }: Deployment) {
  return until("the Worker to be idle", () => {
    const last = github.calls.at(-1);
    return !last || (last.status !== 0 && github.now() - last.at > QUIET_MS);
  });
}

/** A week in the sample repository, told to the Worker by signed webhooks. */
export async function* playStories(deployment: Deployment, stories = STORIES): AsyncGenerator<Played> {
  const sample = await Sample.addTo(deployment.github);
  for (const [index, { daysAgo, proposal, steps, merged }] of stories.entries()) {
    await untilQuiet(deployment);
    await deployment.setClock(timeOf(daysAgo - index / 100));
    const pull = await sample.propose(proposal);
    await archived(deployment, pull, ({ kind }) => kind === "verdict");
    for (const step of steps) yield await playStep(deployment, sample, pull, step);
    if (!merged) continue;
    await pull.merge(PEOPLE.maintainer);
    await archived(deployment, pull, ({ kind }) => kind === "merge");
  }
}

/** One pull request in an ordinary repository, under the policy that `signoff init` writes for it. */
export async function* playLibrary(deployment: Deployment): AsyncGenerator<Played> {
  const pull = await proposeToLibrary(deployment.github);
  await deployment.setClock(deployment.github.stamp({ act: false }));
  await archived(deployment, pull, ({ kind }) => kind === "verdict");
  for (const step of LIBRARY_STEPS) yield await playStep(deployment, null, pull, step);
}
