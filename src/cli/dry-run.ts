import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import colors from "picocolors";
import type { LoadedPolicy } from "../core/check.ts";
import type { Evidence } from "../core/evidence/evidence.ts";
import type { FileBlob, Pull, TreeEntry } from "../core/evidence/facts.ts";
import { askingOnce, evidenceFrom } from "../core/evidence/questions.ts";
import type { Level } from "../core/outcome.ts";
import type { CheckResult } from "../engine/evaluation.ts";
import { contextWith } from "../engine/open-context.ts";
import { oneLine } from "../engine/render/escape.ts";
import { prominentBlock } from "../engine/render/text.ts";
import { runCheck } from "../engine/run-check.ts";
import { type Clone, textOf, withClone } from "../git/clone.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import { globMatcher, type PathMatcher } from "../text/globs.ts";
import { counted } from "../text/phrases.ts";
import { pathsIn } from "./work-tree.ts";

/** These stand where commit ids would: the files on disk, and the same without those that count as added. */
const [ON_DISK, BEFORE] = ["on-disk", "before"];

const NO_PULL: Pull = {
  repository: null,
  serverUrl: "https://github.com",
  number: null,
  title: "",
  body: "",
  author: null,
  state: "open",
  draft: false,
  labels: [],
  baseRef: null,
  headRef: null,
  headRepository: null,
  head: ON_DISK,
  mergeBase: BEFORE,
  rulesCommit: ON_DISK,
  policyCommit: ON_DISK,
  retargetedAt: null,
  notGiven: ["title", "body", "labels"],
};

function blobAt(file: string): FileBlob {
  // To git, a link's content is its target.
  const content = lstatSync(file).isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file);
  return { id: createHash("sha1").update(content).digest("hex"), text: textOf(content) };
}

function evidenceOnDisk(clone: Clone, paths: string[], isAdded: PathMatcher): Evidence {
  const trees = new Map([
    [ON_DISK, new Set(paths)],
    [BEFORE, new Set(paths.filter((path) => !isAdded(path)))],
  ]);
  return askingOnce({
    ...evidenceFrom(() => Promise.reject(new EvidenceError("awaited", "A dry run reads only the checkout."))),
    now: async () => new Date().toISOString(),
    pull: async () => NO_PULL,
    async file(commit, path): Promise<FileBlob | null> {
      const tree = trees.get(commit);
      if (!tree) return clone.file(commit, path);
      return tree.has(path) ? blobAt(join(clone.directory, path)) : null;
    },
    async tree(commit, folder): Promise<TreeEntry[]> {
      const tree = trees.get(commit);
      if (!tree) return clone.tree(commit, folder);
      const start = folder.replace(/([^/])$/, "$1/");
      return [...tree].filter((path) => path.startsWith(start)).map((path) => ({ path, blob: path }));
    },
  });
}

/** Runs the checks that can judge a checkout alone, as if a pull request added all that they look at. */
export async function dryRun(root: string, policy: LoadedPolicy): Promise<CheckResult[]> {
  const checks = policy.checks.filter(({ check }) => check.dryRun);
  if (checks.length === 0) throw new Error("None of the policy's checks can judge a checkout alone.");
  const patterns = [...new Set(checks.flatMap(({ check }) => check.dryRun?.(policy) ?? []))];
  return withClone(root, async (clone) => {
    // Git also lists submodules, and files that were deleted from the disk.
    const paths = (await pathsIn(root)).filter(
      (path) => lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory() === false,
    );
    const isAdded = globMatcher(patterns);
    const added = paths.filter(isAdded);
    if (added.length === 0)
      throw new Error(`There is nothing to judge: no file matches ${patterns.join(", ")}.`);
    const files = added.map((path) => ({ path, status: "added" as const }));
    const context = await contextWith(evidenceOnDisk(clone, paths, isAdded), policy, files);
    const results: CheckResult[] = [];
    for (const check of checks) {
      const attempt = await runCheck(
        { ...context, dryRun: true, signoffs: [] },
        { ...check, paths: undefined },
        true,
      );
      results.push(attempt.result);
    }
    return results;
  });
}

const TALLIED: [levels: Level[], one: string, many: string][] = [
  [["fail", "exception"], "would fail", "would fail"],
  [["unreadable", "awaited"], "cannot be resolved", "cannot be resolved"],
  [["judgement"], "is left to a person", "are left to a person"],
  [["warn"], "warning", "warnings"],
];

function tallyOf({ findings, summary }: CheckResult): string {
  const counts = TALLIED.flatMap(([levels, one, many]) => {
    const count = findings.filter(({ level }) => levels.includes(level)).length;
    return count > 0 ? [counted(count, one, many)] : [];
  });
  return counts.join(", ") || colors.dim(oneLine(summary));
}

/** Every finding by check, and then one line for each check. */
export function renderDryRun(results: CheckResult[]): string {
  const width = Math.max(...results.map(({ id }) => id.length));
  const table = results.map((result) => `${result.id.padEnd(width)}  ${tallyOf(result)}`);
  return [
    ...results.filter(({ findings }) => findings.length > 0).map((result) => prominentBlock(result, colors)),
    [colors.bold("If every config were new"), ...table].join("\n"),
  ].join("\n\n");
}
