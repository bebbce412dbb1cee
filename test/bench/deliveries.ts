import { spawn } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { type Deployment, deployLocally } from "../demo/local-deployment.ts";
import { archived } from "../demo/play-stories.ts";
import { settledVerdict } from "../demo/posted-verdict.ts";
import { PEOPLE } from "../sample/files.ts";
import { SAMPLE_TIME, Sample } from "../sample/sample.ts";
import { type Figures, pathTo, percentile, spread } from "./measure.ts";

const CONNECTIONS = 16;
const IDLE = { rounds: 7, seconds: 2 };
const LOAD = { perSecond: 100, seconds: 30, pulls: 200 };
const BURST = 50;

async function withSample(work: (deployment: Deployment, sample: Sample) => Promise<Figures>) {
  const deployment = await deployLocally({ at: SAMPLE_TIME, latencyMs: 50 });
  try {
    return await work(deployment, await Sample.addTo(deployment.github));
  } finally {
    await deployment.close();
  }
}

async function answersPerSecond(url: string, signed: Request, seconds: number) {
  const agent = new Agent({ keepAlive: true });
  const options = { method: "POST", agent, headers: Object.fromEntries(signed.headers) };
  const body = Buffer.from(await signed.clone().arrayBuffer());
  const end = performance.now() + seconds * 1000;
  let answered = 0;
  async function keepSending() {
    for (; performance.now() < end; answered++) {
      const [response] = await once(request(url, options).end(body), "response");
      if (response.statusCode >= 300) throw new Error(`${url} answered ${response.statusCode}.`);
      await once(response.resume(), "end");
    }
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, keepSending));
  agent.destroy();
  return Math.round(answered / seconds);
}

/** Each server gets GitHub's own example of a pull request being assigned. */
export function benchIdleDeliveries() {
  return withSample(async ({ github }) => {
    const payload = createRequire(import.meta.url)("@octokit/webhooks-examples")
      .find(({ name }) => name === "pull_request")
      .examples.find(({ action }) => action === "assigned");
    const signed = github.webhookRequest({ guid: "idle", event: "pull_request", payload });
    const env = { KEY: github.app.privateKey, SECRET: github.app.webhookSecret };
    const loaders = ["--import", "tsx", "--import", pathTo("../support/text-modules.mjs")];
    const peers = ["node-peer.ts", "probot-peer.ts"].map((name) =>
      spawn(process.execPath, [...loaders, pathTo(name)], { env }),
    );
    try {
      const ports = await Promise.all(peers.map(async ({ stdout }) => Number(await once(stdout, "data"))));
      const urls = [github.webhookUrl, ...ports.map((port) => `http://127.0.0.1:${port}/webhook`)];
      // They take turns, so that other load on the machine falls on all alike.
      const rates = urls.map(() => []);
      for (let round = 0; round < IDLE.rounds; round++)
        for (const [at, url] of urls.entries())
          rates[at].push(await answersPerSecond(url, signed, IDLE.seconds));
      const [workerd, node, probot] = rates.map((each) => percentile(each, 0.5));
      return {
        "Payload, bytes": JSON.stringify(payload).length,
        "Ours in workerd, each second": workerd,
        "Ours in Node, each second": node,
        "Probot, each second": probot,
      };
    } finally {
      for (const peer of peers) peer.kill();
    }
  });
}

const logged = ({ log }: Deployment, event: string) =>
  log.filter((line) => line.includes(`"${event}"`)).length;

/** Each pull request's last event is its sign-off, so a lost delivery leaves one without a verdict. */
function load(holdsEvaluations: boolean) {
  return withSample(async (deployment, sample) => {
    const { github } = deployment;
    const pulls = [];
    for (let count = 0; count < LOAD.pulls; count++) {
      pulls.push(await sample.propose({ prefix: "lynx", hardware: "h200" }));
      sample.sweep(pulls.at(-1));
    }
    github.outbox.length = 0;
    let release = () => {};
    const held = new Promise<undefined>((resolve) => {
      release = resolve;
    });
    if (holdsEvaluations) github.fault = () => held;
    const total = LOAD.perSecond * LOAD.seconds;
    const [started, answers] = [performance.now(), []];
    for (let sent = 0; sent < total; sent++) {
      const due = started + (sent * 1000) / LOAD.perSecond;
      if (due > performance.now()) await sleep(due - performance.now());
      const pull = pulls[sent % LOAD.pulls];
      if (sent < total - LOAD.pulls) pull.label(`round-${Math.floor(sent / LOAD.pulls)}`);
      else sample.sign(pull);
      // Timed from when it was due, so that a stall counts for every delivery behind it.
      const answer = github.deliver(github.outbox.at(-1)).catch((error) => error.cause?.code);
      answers.push(answer.then((status) => ({ status, ms: performance.now() - due })));
    }
    const answered = await Promise.all(answers);
    release();
    const unsettled = () => pulls.filter((pull) => settledVerdict(pull)?.verdict !== "APPROVED").length;
    await deployment.until("all verdicts", () => unsettled() === 0).catch(() => {});
    return {
      Acknowledgement: spread(answered.map(({ ms }) => ms)),
      "Not answered with 202":
        answered.flatMap(({ status }) => (status === 202 ? [] : String(status))).join() || 0,
      "Pull requests left without their verdict": unsettled(),
      Evaluations: logged(deployment, "evaluation.finished"),
      "Seconds until the last verdict": Math.round((performance.now() - started) / 1000),
    };
  });
}

export const benchLoad = () => load(false);

/** Local workerd runs all objects on one thread. With GitHub silent meanwhile, no evaluation stands in the way. */
export const benchAcknowledgement = () => load(true);

export function benchBurst() {
  return withSample(async (deployment, sample) => {
    const { github } = deployment;
    const pull = await sample.propose({ prefix: "lynx", hardware: "h200" });
    await archived(deployment, pull, ({ kind }) => kind === "verdict");
    await sleep(5000);
    const before = logged(deployment, "evaluation.finished");
    for (let count = 0; count < BURST; count++) pull.comment(PEOPLE.author, `Note ${count}.`);
    await Promise.all([...github.outbox].map((delivery) => github.deliver(delivery)));
    await sleep(10_000);
    return {
      [`Evaluations for ${BURST} events at once`]: logged(deployment, "evaluation.finished") - before,
    };
  });
}
