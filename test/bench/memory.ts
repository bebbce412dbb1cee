import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { LocalChange } from "../../src/git/git-evidence.ts";
import { type Files, NOW } from "../support/scenario.ts";
import { largeChange } from "./large-change.ts";
import { bundled, type Figures, scratch } from "./measure.ts";
import { POLICY, withClone } from "./on-a-clone.ts";
import { realPulls } from "./real-pulls.ts";

const HEAPS_MB = [32, 48, 64, 96, 128, 192, 256, 512];

/** Peak use says little, since V8 collects only when it must. The smallest heap that suffices says more. */
export async function smallestHeap(directory: string, change: LocalChange, policy = POLICY) {
  const args = [await bundled("one-record.ts"), directory, policy, JSON.stringify(change)];
  const fits = (heap: number) => {
    const { status, signal, stderr } = spawnSync(process.execPath, [`--max-old-space-size=${heap}`, ...args]);
    // V8 ends a process that has no heap left with a signal.
    if (status !== 0 && !signal) throw new Error(String(stderr));
    return status === 0;
  };
  return `${HEAPS_MB.find(fits) ?? `over ${HEAPS_MB.at(-1)}`} MB`;
}

/** A repository in the scratch folder, with one commit for each set of files. */
export function cloneWith(name: string, ...commits: Files[]) {
  const cwd = join(scratch, name);
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", ...args], {
      cwd,
    });
  mkdirSync(cwd);
  git("init", "--quiet");
  for (const written of commits) {
    for (const [path, text] of Object.entries(written)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    git("add", "--all");
    git("commit", "--quiet", "--message", "Change");
  }
  return cwd;
}

function heapForScripts(files: number) {
  const { base, head } = largeChange({ files });
  return smallestHeap(cloneWith(`${files}-files`, base, head), { base: "HEAD~", head: "HEAD", at: NOW });
}

export async function benchMemory(): Promise<Figures> {
  return { "300 scripts": await heapForScripts(300), "3,000 scripts": await heapForScripts(3000) };
}

/** The pull request with the most files, and the latest that changes a helper which many configs share. */
export function benchRealMemory(directory: string): Promise<Figures> {
  return withClone(directory, async (clone) => {
    const changes = [];
    for (const change of await realPulls(clone)) {
      const from = await clone.mergeBase(change.base, change.head).catch(() => null);
      if (from) changes.push({ change, files: await clone.changedFiles(from, change.head) });
    }
    const largest = changes.reduce((most, each) => (each.files.length > most.files.length ? each : most));
    const widest = changes.findLast(({ files }) => files.some(({ path }) => path.endsWith("/job.slurm")));
    const figures = {};
    for (const [name, { change, files }] of Object.entries({
      "Most files": largest,
      "A shared helper": widest,
    }))
      figures[`${name} (#${change.pull.number}, ${files.length})`] = await smallestHeap(directory, change);
    return figures;
  });
}
