import { type Deployment, deployLocally } from "../demo/local-deployment.ts";
import { settledVerdict } from "../demo/posted-verdict.ts";
import { PEOPLE } from "../sample/files.ts";
import { SAMPLE_TIME, Sample } from "../sample/sample.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import { describeCalls, LATENCY_MS, quietFor } from "./calls.ts";
import { type Figures, spread } from "./measure.ts";

const ROUNDS = { fresh: 5, soon: 21, later: 9 };
/** Longer than the window in which events share an evaluation. */
const SOON_MS = 2000;
/** Longer than the API's usual lag, after which a list of jobs is read once more. */
const LATER_MS = 60_000;
const QUIET_MS = 3 * LATENCY_MS;

async function withSample<Result>(work: (deployment: Deployment, sample: Sample) => Promise<Result>) {
  const deployment = await deployLocally({ at: SAMPLE_TIME, latencyMs: LATENCY_MS });
  try {
    return await work(deployment, await Sample.addTo(deployment.github));
  } finally {
    await deployment.close();
  }
}

/** Delivers what is waiting, and gives all the calls that it sets off. */
async function callsUntil(event: string, { github, log, until }: Deployment) {
  const [calls, lines] = [github.calls.length, log.length];
  await until(event, () => log.slice(lines).some((line) => line.includes(event)));
  await quietFor(QUIET_MS, github);
  return github.calls.slice(calls);
}

/** From the delivery to the moment when both the comment and the check run say APPROVED. */
async function timeSignoff(deployment: Deployment, sample: Sample, pull: Pull) {
  const { github, skip, until } = deployment;
  sample.sign(pull);
  await skip(0);
  const [first, started] = [github.calls.length, performance.now()];
  const { verdict } = await until("the verdict", () => settledVerdict(pull));
  const ms = performance.now() - started;
  if (verdict !== "APPROVED") throw new Error(`The sample was ${verdict}.`);
  await quietFor(QUIET_MS, github);
  return { ms, calls: github.calls.slice(first) };
}

async function swept(sample: Sample) {
  const pull = await sample.propose({ prefix: "lynx", hardware: "h200" });
  sample.sweep(pull);
  return pull;
}

/** The sign-off is the first thing that a new isolate hears of. */
async function timeFresh(deployment: Deployment, sample: Sample) {
  const pull = await swept(sample);
  deployment.github.outbox.length = 0;
  return timeSignoff(deployment, sample, pull);
}

/** The Worker has seen the pull request open, as it has in use. A comment then changes nothing. */
async function timeWarm(deployment: Deployment, sample: Sample, pauseMs: number) {
  const { github, skip } = deployment;
  const pull = await swept(sample);
  // One delivery makes one evaluation, which reads all that the others would tell.
  github.outbox.splice(0, Infinity, ...github.outbox.filter(({ payload }) => payload.action === "opened"));
  await skip(0);
  await callsUntil("verdict.published", deployment);
  await skip(pauseMs);
  const signed = await timeSignoff(deployment, sample, pull);
  pull.comment(PEOPLE.author, "Thanks.");
  await skip(SOON_MS);
  const idleCalls = await callsUntil("verdict.published", deployment);
  // Left open, it would be looked at again in the middle of a later round.
  pull.close();
  await skip(SOON_MS);
  await callsUntil("pull.closed", deployment);
  return { ...signed, idleCalls };
}

export async function benchVerdictTime(): Promise<Figures> {
  const [fresh, soon, later] = [[], [], []];
  for (let round = 0; round < ROUNDS.fresh; round++) fresh.push(await withSample(timeFresh));
  await withSample(async (...given) => {
    for (let round = 0; round < ROUNDS.soon; round++) soon.push(await timeWarm(...given, SOON_MS));
    for (let round = 0; round < ROUNDS.later; round++) later.push(await timeWarm(...given, LATER_MS));
  });
  const figures: Figures = {};
  for (const [name, runs] of Object.entries({
    "seconds after the sweep": soon,
    "a minute after the sweep": later,
    "in a new isolate": fresh,
  })) {
    figures[`Sign-off to verdict, ${name}`] = spread(runs.map(({ ms }) => ms));
    figures[`Calls, ${name}`] = describeCalls(runs.map(({ calls }) => calls));
  }
  return { ...figures, "Calls, when nothing changed": describeCalls(soon.map(({ idleCalls }) => idleCalls)) };
}
