// The Worker's heap in workerd itself, while real pull requests that are signed at the same moment are evaluated.
import { setTimeout as sleep } from "node:timers/promises";
import { fetch } from "miniflare";
import { POLICY_PATH } from "../../src/core/policy-schema.ts";
import { openContext } from "../../src/engine/open-context.ts";
import type { Clone } from "../../src/git/clone.ts";
import { gitEvidence } from "../../src/git/git-evidence.ts";
import { readTemplate } from "../../src/signoff/read-template.ts";
import { type Deployment, deployLocally, freePort } from "../demo/local-deployment.ts";
import { addGreenSweep, greenSweep } from "../packs/inferencex/sweep/green-sweep.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import { loadPolicy } from "../support/all-packs.ts";
import { LATENCY_MS } from "./calls.ts";
import type { Figures } from "./measure.ts";
import { POLICY, withClone } from "./on-a-clone.ts";
import { type RealPull, realPulls } from "./real-pulls.ts";

const LIMIT_MB = 128;
/** A collection takes a tenth of a second or more, which must not starve the evaluations. */
const PAUSE_MS = { watching: 10, collecting: 700 };
const PATIENCE_MS = 5 * 60_000;
const SIGNER = "sample-owner";
const POLICY_TEXT = `extends: ${POLICY}\n`;

const megabytes = (bytes: number) => Math.round(bytes / 2 ** 20);

/** Gives a way to send commands of the DevTools protocol to the Worker's isolate. */
async function inspect(port: number) {
  const targets = await (await fetch(`http://127.0.0.1:${port}/json`)).json();
  const { pathname } = new URL(targets[0].webSocketDebuggerUrl);
  const { webSocket } = await fetch(`http://127.0.0.1:${port}${pathname}`, {
    headers: { upgrade: "websocket" },
  });
  const waiting = [];
  webSocket.addEventListener("message", ({ data }) => {
    const { id, result, error } = JSON.parse(data);
    if (error) waiting[id]?.reject(new Error(`The inspector refused: ${error.message}`));
    else waiting[id]?.resolve(result);
  });
  webSocket.accept();
  return (method: string, params?: object) =>
    new Promise((resolve, reject) => {
      webSocket.send(JSON.stringify({ id: waiting.push({ resolve, reject }) - 1, method, params }));
    });
}

/** Each gets a repository of its own, since each has its own target branch. So they share no cached file. */
async function addSigned(github: StandIn, clone: Clone, directory: string, change: RealPull) {
  const { number } = change.pull;
  const repository = await github.addClone(`example/clone-${number}`, directory, {
    main: change.base,
    files: { [POLICY_PATH]: POLICY_TEXT },
    roles: { [SIGNER]: "write" },
  });
  const pull = await repository.open({ number, head: change.head, author: "sample-author" });
  const policy = loadPolicy(POLICY_TEXT, POLICY);
  const evidence = await gitEvidence(clone, { ...change, at: github.stamp() });
  const sweep = await greenSweep(evidence, policy, number);
  if (sweep) addGreenSweep(pull, sweep, SIGNER);
  const [checklist] = Object.values(policy.checklists);
  // An early target branch has no template, and nobody can sign there.
  const file = await readTemplate(await openContext(evidence, policy), checklist).catch(() => null);
  pull.review(SIGNER, file?.template.source.replaceAll("[ ]", "[x]") ?? "");
}

/** The verdict of each pull request that has been evaluated to the end, and whose record has reached D1. */
async function finished({ github, log }: Deployment, digests) {
  // While workerd computes, it may drop this connection. The next look makes a new one.
  const { results } = await digests.all().catch(() => ({ results: [] }));
  const published = log.filter((line) => line.includes("verdict.published")).map((line) => JSON.parse(line));
  const isFinal = ({ record, repository, head }) =>
    results.some(({ digest }) => digest === record) &&
    // On a busy machine a call may be lost. That evaluation has read too little, and the Worker tries again.
    !JSON.stringify(github.repositories.get(repository).checkRun(head)).includes("did not answer");
  const latest = new Map(published.map((line) => [line.pr, line]));
  return new Map([...latest.values()].filter(isFinal).map(({ pr, verdict }) => [pr, verdict]));
}

/** Delivers all the sign-offs at once, and samples the heap until the last verdict is stored. */
async function sampleHeap(deployment: Deployment, port: number, count: number, collects: boolean) {
  const { github, log, db } = deployment;
  const digests = db.prepare("SELECT digest FROM records");
  const ask = await inspect(port);
  // workerd never answers `collectGarbage`, but V8 also collects before it gives this profile.
  if (collects) await ask("HeapProfiler.startSampling", { samplingInterval: 2 ** 30 });
  async function sample() {
    // Sent together, so that the Worker has little time to run between the two.
    const answers = [collects && ask("HeapProfiler.getSamplingProfile"), ask("Runtime.getHeapUsage")];
    return (await Promise.all(answers))[1];
  }
  const samples = [await sample()];
  let verdicts = new Map();
  const deadline = Date.now() + PATIENCE_MS;
  async function evaluate() {
    const reviews = github.outbox.splice(0).filter(({ event }) => event === "pull_request_review");
    await Promise.all(reviews.map((delivery) => github.deliver(delivery)));
    for (; verdicts.size < count; await sleep(500)) {
      if (Date.now() > deadline)
        throw new Error([`Only ${verdicts.size} of ${count} verdicts came.`, ...log.slice(-10)].join("\n"));
      verdicts = await finished(deployment, digests);
    }
  }
  async function keepSampling() {
    for (; verdicts.size < count; await sleep(collects ? PAUSE_MS.collecting : PAUSE_MS.watching))
      samples.push(await sample());
  }
  await Promise.all([evaluate(), keepSampling()]);
  const peak = (size: (sample) => number) => megabytes(Math.max(...samples.map(size)));
  return {
    verdicts,
    samples: samples.length,
    before: megabytes(samples[0].usedSize),
    used: peak(({ usedSize }) => usedSize),
    reserved: peak(({ totalSize }) => totalSize),
    withBuffers: peak(
      ({ usedSize, backingStorageSize, embedderHeapUsedSize }) =>
        usedSize + backingStorageSize + embedderHeapUsedSize,
    ),
  };
}

async function inNewIsolate(clone: Clone, directory: string, changes: RealPull[], collects: boolean) {
  const inspectorPort = await freePort(0);
  // By the latest of their dates, the most checks have taken effect.
  const at = new Date(Math.max(...changes.map((change) => Date.parse(change.at)))).toISOString();
  const deployment = await deployLocally({ at, latencyMs: LATENCY_MS, inspectorPort });
  try {
    for (const change of changes) await addSigned(deployment.github, clone, directory, change);
    await deployment.skip(60_000);
    return await sampleHeap(deployment, inspectorPort, changes.length, collects);
  } finally {
    await deployment.close();
  }
}

/**
 * Local workerd has no limit, so V8 lets garbage pile up that it would collect in a deployment. What must fit is
 * what survives a collection, and a second run measures that.
 */
export async function benchWorkerdMemory(directory: string, numbers?: string): Promise<Figures> {
  if (!numbers) return { Skipped: "it needs --pulls" };
  return withClone(directory, async (clone) => {
    const all = await realPulls(clone);
    const changes = [...new Set(numbers.split(",").map(Number))].map((number) => {
      const change = all.find(({ pull }) => pull.number === number);
      if (!change) throw new Error(`Of --pulls ${numbers}, the clone has no refs/pull/${number}/head.`);
      return change;
    });
    const left = await inNewIsolate(clone, directory, changes, false);
    const live = await inNewIsolate(clone, directory, changes, true);
    return {
      Verdicts: [...live.verdicts].map(([pr, verdict]) => `#${pr} ${verdict}`).join(", "),
      "Peak heap, with its garbage": `${left.used} MB used, ${left.reserved} MB reserved (${left.samples} samples)`,
      "Peak heap, after a collection": `${live.used} MB, from ${live.before} MB at rest (${live.samples} samples)`,
      "The same, with buffers": `${live.withBuffers} MB, ${live.withBuffers <= LIMIT_MB ? "within" : "OVER"} ${LIMIT_MB} MB`,
    };
  });
}
