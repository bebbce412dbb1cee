import { spawnSync } from "node:child_process";
import { Clone } from "../../src/git/clone.ts";
import { bundled, type Figures, pathTo, percentile, spread } from "./measure.ts";
import { realPulls } from "./real-pulls.ts";

export const POLICY = "inferencex-2026-08";
const COMMAND_ROUNDS = 21;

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

export async function benchCommand(directory: string): Promise<Figures> {
  const latest = (await withClone(directory, realPulls)).slice(-COMMAND_ROUNDS);
  const bare = percentile(
    latest.map(() => timeNode("-e", "0").ms),
    0.5,
  );
  const times = latest.map(
    ({ base, head, at }) => signoff("check", directory, "--base", base, "--head", head, "--at", at).ms,
  );
  return {
    "signoff check": spread(times),
    "node -e 0": `median ${Math.round(bare)} ms`,
    Ratio: (percentile(times, 0.5) / bare).toFixed(1),
  };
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
