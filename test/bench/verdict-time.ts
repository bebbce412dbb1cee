import { setTimeout as sleep } from "node:timers/promises";
import { type Deployment, deployLocally } from "../demo/local-deployment.ts";
import { archived } from "../demo/play-stories.ts";
import { settledVerdict } from "../demo/posted-verdict.ts";
import { PEOPLE } from "../sample/files.ts";
import { SAMPLE_TIME, Sample } from "../sample/sample.ts";
import type { Call } from "../stand-in/faults.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import { type Figures, percentile, spread } from "./measure.ts";

const LATENCY_MS = 50;
const ROUNDS = { fresh: 5, warm: 40 };
/** Longer than the window in which events share an evaluation. */
const QUIET_MS = 1300;
const FOR_ARTIFACTS = /artifacts|storage/;

/** The longest chain of calls of which each began after the last was answered. */
function sequentialCalls(calls: Call[]) {
  let [count, free] = [0, 0];
  for (const { at } of calls) if (at >= free) [count, free] = [count + 1, at + LATENCY_MS];
  return count;
}

/** From the delivery to the moment when both the comment and the check run say APPROVED. */
async function timeSignoff({ github, setClock, until }: Deployment, sample: Sample, pull: Pull) {
  sample.sign(pull);
  await setClock(github.stamp({ act: false }));
  const [first, started] = [github.calls.length, performance.now()];
  const { verdict } = await until("the verdict", () => settledVerdict(pull));
  const ms = performance.now() - started;
  if (verdict !== "APPROVED") throw new Error(`The sample was ${verdict}.`);
  return { ms, calls: github.calls.slice(first) };
}

async function swept(sample: Sample) {
  const pull = await sample.propose({ prefix: "lynx", hardware: "h200" });
  sample.sweep(pull);
  return pull;
}

/** The sign-off is the first thing that a new isolate hears of. */
async function timeFresh() {
  const deployment = await deployLocally({ at: SAMPLE_TIME, latencyMs: LATENCY_MS });
  try {
    const sample = await Sample.addTo(deployment.github);
    const pull = await swept(sample);
    deployment.github.outbox.length = 0;
    return await timeSignoff(deployment, sample, pull);
  } finally {
    await deployment.close();
  }
}

/** The Worker has seen the pull request open, as it has in use. A comment then changes nothing. */
async function timeWarm(deployment: Deployment, sample: Sample) {
  const { github } = deployment;
  const pull = await swept(sample);
  await archived(deployment, pull, ({ kind }) => kind === "verdict");
  await sleep(2 * QUIET_MS);
  const signed = await timeSignoff(deployment, sample, pull);
  await sleep(QUIET_MS);
  const first = github.calls.length;
  pull.comment(PEOPLE.author, "Thanks.");
  await github.deliverAll();
  await sleep(QUIET_MS);
  return { ...signed, idleCalls: github.calls.slice(first) };
}

function describeCalls(runs: Call[][]) {
  const median = (count: (calls: Call[]) => number) => percentile(runs.map(count), 0.5);
  const apart = median((calls) => calls.filter(({ path }) => FOR_ARTIFACTS.test(path)).length);
  const floor = median(sequentialCalls) * LATENCY_MS;
  return `${median(({ length }) => length)}, with ${apart} for artifacts; floor ${floor} ms`;
}

export async function benchVerdictTime(): Promise<Figures> {
  const [fresh, warm] = [[], []];
  for (let round = 0; round < ROUNDS.fresh; round++) fresh.push(await timeFresh());
  const deployment = await deployLocally({ at: SAMPLE_TIME, latencyMs: LATENCY_MS });
  try {
    const sample = await Sample.addTo(deployment.github);
    for (let round = 0; round < ROUNDS.warm; round++) warm.push(await timeWarm(deployment, sample));
  } finally {
    await deployment.close();
  }
  return {
    "Sign-off to verdict": spread(warm.map(({ ms }) => ms)),
    "The same, in a new isolate": spread(fresh.map(({ ms }) => ms)),
    "Calls, in a new isolate": describeCalls(fresh.map(({ calls }) => calls)),
    "Calls, for a sign-off": describeCalls(warm.map(({ calls }) => calls)),
    "Calls, when nothing changed": describeCalls(warm.map(({ idleCalls }) => idleCalls)),
  };
}
