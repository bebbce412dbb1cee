import { spawnSync } from "node:child_process";
import { Clone } from "../../src/git/clone.ts";
import { bundled, type Figures, pathTo, percentile, spread } from "./measure.ts";
import { type RealPull, realPulls } from "./real-pulls.ts";

export const POLICY = "inferencex-2026-08";
const COMMAND_ROUNDS = 21;
const HELPER_CHANGES = 5;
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

/** The commands take turns, so that a slow spell of the machine falls on all of them. */
function medians(rounds: number, commands: (() => { ms: number })[]) {
  const times = Array.from({ length: rounds }, () => commands.map((run) => run().ms));
  return commands.map((_, at) =>
    percentile(
      times.map((round) => round[at]),
      0.5,
    ),
  );
}

const check = (directory: string, { base, head, at }: RealPull) =>
  signoff("check", directory, "--base", base, "--head", head, "--at", at);
const ratio = (ms: number, other: number) =>
  `${(ms / other).toFixed(1)} (${Math.round(ms)} ms against ${Math.round(other)} ms)`;

async function latestHelperChanges(clone: Clone, pulls: RealPull[]) {
  const found: RealPull[] = [];
  for (const pull of pulls) {
    const files = await clone.changedFiles(await clone.mergeBase(pull.base, pull.head), pull.head);
    if (files.some(({ path }) => path.endsWith("/job.slurm"))) found.push(pull);
    if (found.length === HELPER_CHANGES) break;
  }
  return found;
}

/** Whole processes, as ratios within one run. `number` is the ordinary pull request; by default, the latest. */
export function benchCommand(directory: string, number?: string): Promise<Figures> {
  return withClone(directory, async (clone) => {
    const pulls = (await realPulls(clone)).reverse();
    const ordinary = number ? pulls.find(({ pull }) => pull.number === Number(number)) : pulls[0];
    if (!ordinary) throw new Error(`The clone has no pull request ${number}.`);
    const { base, head } = ordinary;
    const starter = ["check", "--repo", directory, "--policy", "starter", "--base", base, "--head", head];
    const [bare, general, usual] = medians(COMMAND_ROUNDS, [
      () => timeNode("-e", "0"),
      () => timeNode(pathTo("../../dist/main.js"), ...starter),
      () => check(directory, ordinary),
    ]);
    const figures: Figures = {
      "A general policy, against node -e 0": ratio(general, bare),
      [`Pull request ${ordinary.pull.number}, against node -e 0`]: ratio(usual, bare),
    };
    for (const helper of await latestHelperChanges(clone, pulls)) {
      const [ms] = medians(3, [() => check(directory, helper)]);
      figures[`Pull request ${helper.pull.number}, which changes a shared helper, against it`] = ratio(
        ms,
        usual,
      );
    }
    const audit = signoff("audit", directory, "--since", AUDITED_SINCE, "--format", "json");
    const merges = JSON.parse(String(audit.stdout)).pulls.length;
    return { ...figures, [`An audit of ${merges} merges, against it`]: ratio(audit.ms, usual) };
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
