import { spawnSync } from "node:child_process";
import { Clone } from "../../src/evidence/git/clone.ts";
import { gitEvidence } from "../../src/evidence/git/git-evidence.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { evaluate } from "../../src/verdict/evaluate.ts";
import { cpuOf, type Figures, pathTo, percentile, spread } from "./measure.ts";
import { realPulls } from "./real-pulls.ts";

export const POLICY = "inferencex-2026-08";
const COMMAND_ROUNDS = 21;

export async function withClone<Result>(directory: string, work: (clone: Clone) => Promise<Result>) {
  const clone = new Clone(directory);
  return work(clone).finally(() => clone.close());
}

/** One after another in one process, so parses are shared as they are in an isolate. */
export function benchEvaluations(directory: string): Promise<Figures> {
  const policy = loadPolicy(`extends: ${POLICY}`);
  return withClone(directory, async (clone) => {
    const [times, crashed] = [[], []];
    for (const change of await realPulls(clone)) {
      // A branch that shares no history with the default one is no pull request to judge.
      const evidence = await gitEvidence(clone, change).catch(() => null);
      if (!evidence) continue;
      const { ms, result } = await cpuOf(() => evaluate(evidence, { policy }).catch(() => null));
      times.push(ms);
      const threw = result?.checks.some(({ findings }) => findings.some(isFromAThrow)) ?? true;
      if (threw) crashed.push(change.pull.number);
    }
    return {
      "CPU for one evaluation": spread(times),
      "Pull requests that crash a check": crashed.join() || 0,
    };
  });
}

const isFromAThrow = ({ message }: { message: string }) =>
  message.startsWith("The check stopped on an error");

function timeNode(...args: string[]) {
  const started = performance.now();
  // The environment may hold settings that slow every start of Node, and so flatter the ratio.
  const options = { env: { PATH: process.env.PATH, HOME: process.env.HOME }, maxBuffer: 2 ** 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  if (status !== 0 && status !== 1) throw new Error(String(stderr));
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
