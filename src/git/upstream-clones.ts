import type { Evidence } from "../core/evidence/evidence.ts";
import type { LinkedPull } from "../core/evidence/facts.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import { code } from "../text/phrases.ts";
import type { Clone } from "./clone.ts";

interface Landing {
  commit: string;
  at: string;
}

/** The commit that GitHub made on the default branch for a pull request, by squashing or by merging. */
async function landingOf(clone: Clone, number: number): Promise<Landing | null> {
  const log = await clone.git(
    "log",
    "--first-parent",
    "--format=%H %ct %s",
    "--fixed-strings",
    `--grep=#${number}`,
    "HEAD",
  );
  const subject = new RegExp(
    `^(?<commit>\\w+) (?<seconds>\\d+) (?:Merge pull request #${number} .*|.*\\(#${number}\\))$`,
    "m",
  );
  const { commit, seconds } = subject.exec(log)?.groups ?? {};
  return commit ? { commit, at: new Date(Number(seconds) * 1000).toISOString() } : null;
}

async function tipAt(clone: Clone, revisions: string, at: string): Promise<string> {
  const before = `--min-age=${Math.floor(Date.parse(at) / 1000)}`;
  return (await clone.git("rev-list", "-1", "--first-parent", before, revisions, "--")).trim();
}

async function pathsBetween(clone: Clone, from: string, to: string): Promise<string[]> {
  return (await clone.changedFiles(from, to)).map(({ path }) => path);
}

/** A clone cannot tell a closed pull request from an open one. */
async function pullAt(clone: Clone, number: number, at: string): Promise<LinkedPull | null> {
  const landing = await landingOf(clone, number);
  if (landing && Date.parse(landing.at) <= Date.parse(at)) {
    const { commit } = landing;
    return {
      state: "merged",
      mergedAt: landing.at,
      commit,
      paths: await pathsBetween(clone, `${commit}^`, commit),
    };
  }
  const ref = `refs/pull/${number}/head`;
  const last = (await clone.git("for-each-ref", "--format=%(objectname)", ref)).trim() || landing?.commit;
  if (!last) return null;
  const base = await clone.mergeBase(landing ? `${landing.commit}^` : "HEAD", last);
  const commit = (await tipAt(clone, `${base}..${last}`, at)) || last;
  const paths = await pathsBetween(clone, await clone.mergeBase(base, commit), commit);
  return { state: "open", mergedAt: null, commit, paths };
}

export type OtherRepositories = Pick<
  Evidence,
  "linkedPull" | "upstreamFile" | "upstreamTree" | "sharedFile" | "sharedHistory"
>;

/** Answers look-ups in other repositories from local clones of them (by `owner/name`), as they stood at a time. */
export function upstreamClones(clones: ReadonlyMap<string, Clone>, at: string): OtherRepositories {
  const byName = new Map([...clones].map(([name, clone]) => [name.toLowerCase(), clone]));

  function cloneOf(repository: string): Clone {
    const clone = byName.get(repository.toLowerCase());
    if (clone) return clone;
    const flag = code(`--upstream ${repository}=DIR`);
    throw new EvidenceError("awaited", `A local run cannot look up ${code(repository)} without ${flag}.`);
  }

  async function commitOf(repository: string, ref: string): Promise<string> {
    const commit = ref === "HEAD" ? await tipAt(cloneOf(repository), ref, at) : ref;
    if (commit) return commit;
    throw new EvidenceError("awaited", `The clone of ${code(repository)} has no history as early as ${at}.`);
  }

  const file: Evidence["upstreamFile"] = async (repository, ref, path) =>
    cloneOf(repository).file(await commitOf(repository, ref), path);

  return {
    async linkedPull(repository, number): Promise<LinkedPull> {
      const pull = await pullAt(cloneOf(repository), number, at);
      if (pull) return pull;
      const message = `The clone of ${code(repository)} does not hold pull request ${number}. Fetch its \`refs/pull/*\`.`;
      throw new EvidenceError("awaited", message);
    },
    upstreamFile: file,
    sharedFile: file,
    sharedHistory: async (repository, path) =>
      cloneOf(repository).history(await commitOf(repository, "HEAD"), path),
    upstreamTree: async (repository, ref, folder) =>
      cloneOf(repository).tree(await commitOf(repository, ref), folder),
  };
}
