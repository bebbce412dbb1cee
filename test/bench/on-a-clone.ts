import { spawnSync } from "node:child_process";
import { Clone } from "../../src/git/clone.ts";
import { bundled, type Figures, pathTo, percentile, spread } from "./measure.ts";
import { type RealPull, realPulls } from "./real-pulls.ts";

export const POLICY = "inferencex-2026-08";
const COMMAND_ROUNDS = 21;
const AUDITED_SINCE = "2026-07-11";

export async function withClone<Result>(directory: string, work: (clone: Clone) => Promise<Result>) {
  const clone = new Clone(directory);
  return work(clone).finally(() => clone.close());
}

function timeNode(...args: string[]) {
  const started = performance.now();
  // The environment may hold settings that slow every start of Node, and so flatter the ratio.
  const options = { env: { PATH: process.env.PATH, HOME: process.env.HOME }, maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  if (!stdout.length && status !== 0) throw new Error(String(stderr));
  return { ms: performance.now() - started, stdout };
}

const signoff = (command: string, directory: string, ...args: string[]) =>
  timeNode(pathTo("../../dist/main.js"), command, "--repo", directory, "--policy", POLICY, ...args);

const median = (rounds: number, run: () => { ms: number }) =>
  percentile(
    Array.from({ length: rounds }, () => run().ms),
    0.5,
  );
const check = (directory: string, { base, head, at }: RealPull) =>
  signoff("check", directory, "--base", base, "--head", head, "--at", at);
const ratio = (ms: number, other: number) =>
  `${(ms / other).toFixed(1)} (${Math.round(ms)} ms against ${Math.round(other)} ms)`;

async function changesAHelper(clone: Clone, { base, head }: RealPull) {
  const files = await clone.changedFiles(await clone.mergeBase(base, head), head);
  return files.some(({ path }) => path.endsWith("/job.slurm"));
}

/** Whole processes, as ratios within one run. */
export function benchCommand(directory: string): Promise<Figures> {
  return withClone(directory, async (clone) => {
    const pulls = (await realPulls(clone)).reverse();
    const bare = median(COMMAND_ROUNDS, () => timeNode("-e", "0"));
    const ordinary = percentile(
      pulls.slice(0, COMMAND_ROUNDS).map((pull) => check(directory, pull).ms),
      0.5,
    );
    let helper = pulls[0];
    for (helper of pulls) if (await changesAHelper(clone, helper)) break;
    const { base, head } = pulls[0];
    const general = ["check", "--repo", directory, "--policy", "starter", "--base", base, "--head", head];
    const audit = signoff("audit", directory, "--since", AUDITED_SINCE, "--format", "json");
    return {
      "An ordinary check, against node -e 0": ratio(ordinary, bare),
      "A general policy, against node -e 0": ratio(
        median(COMMAND_ROUNDS, () => timeNode(pathTo("../../dist/main.js"), ...general)),
        bare,
      ),
      "A change to a shared helper, against an ordinary check": ratio(
        median(3, () => check(directory, helper)),
        ordinary,
      ),
      [`An audit of ${JSON.parse(String(audit.stdout)).pulls.length} merges, against an ordinary check`]:
        ratio(audit.ms, ordinary),
    };
  });
}

export async function benchAudit(directory: string): Promise<Figures> {
  const { ms, stdout } = signoff("audit", directory, "--since", "2000-01-01", "--format", "json");
  return { Merges: JSON.parse(String(stdout)).pulls.length, Seconds: Math.round(ms / 1000) };
}

export async function benchEvaluations(directory: string): Promise<Figures> {
  const { stdout } = timeNode(await bundled("every-pull.ts"), directory, POLICY);
  const { times, crashed } = JSON.parse(String(stdout));
  return {
    "CPU for one evaluation": spread(times),
    "Over 500 ms": times.filter((ms: number) => ms > 500).length,
    "Pull requests that crash a check": crashed.join() || 0,
  };
}
