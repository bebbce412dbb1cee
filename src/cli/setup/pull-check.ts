import * as z from "zod";
import { readCodeowners } from "../../core/evidence/codeowners.ts";
import { recording } from "../../core/evidence/recorded.ts";
import { snapshotAt } from "../../core/evidence/snapshot.ts";
import { POLICY_PATH } from "../../core/policy-schema.ts";
import { evaluate } from "../../engine/evaluate.ts";
import type { GitHubClient } from "../../github/client.ts";
import { GitHubError, graphqlErrorSchema } from "../../github/github-error.ts";
import { ownerAndRepo, type PullRef } from "../../github/names.ts";
import { queuedPulls } from "../../github/pulls.ts";
import { batchReads } from "../../github/read/batch.ts";
import { gitHubPull } from "../../github/read/github-pull.ts";
import { readOpenPulls } from "../../github/read/open-pulls.ts";
import { code, counted, shortCommit } from "../../text/phrases.ts";
import { packs } from "../packs.ts";
import { type Result, report } from "./report.ts";

const MAX_TEAMS = 20;
const SMALL_ARTIFACT_BYTES = 2 ** 20;

interface Probe {
  name: string;
  /** The permission that a refusal most likely means. */
  needs: string;
  /** Only some policies make this read, and the verdict's own line fails if this one does. */
  optional?: boolean;
  /** Gives what it found. */
  read(): Promise<string | Result>;
}

const skipped = (text: string): Result => ({ state: "skipped", text });

const errorsSchema = z.object({ errors: z.array(graphqlErrorSchema).default([]) });

/** A `fetch` that refuses to write, and notes the replies that were out of the ordinary, even if a read coped. */
export function watchingFetch(oddities: Set<string>): typeof fetch {
  return async (input, init) => {
    const { pathname } = new URL(String(input));
    const isQuery = pathname.endsWith("/graphql");
    if (!["GET", "HEAD"].includes(init?.method ?? "GET") && !isQuery && !pathname.endsWith("/access_tokens"))
      throw new Error("`signoff setup check` writes nothing");
    const response = await fetch(input, init);
    if (response.status >= 500) oddities.add(`${pathname} answered ${response.status}.`);
    if (!isQuery || !response.ok) return response;
    const text = await response.clone().text();
    const reply: unknown = await new Response(text).json().catch(() => null);
    for (const { type, message } of errorsSchema.safeParse(reply).data?.errors ?? [])
      if (type !== "NOT_FOUND") oddities.add(`GraphQL said: ${message}`);
    if (/"nodes":\[null|\},null[,\]]/.test(text)) oddities.add("A list has a null in it.");
    return response;
  };
}

function fixFor(error: unknown, needs: string): string[] {
  if (!(error instanceof GitHubError)) return [];
  const { status, kind, message } = error;
  if (status === 401) return ["Fix: use a token or key that is still valid, and check this machine's clock."];
  if (status === 403 || status === 404) return [`Fix: grant ${code(needs)}, and access to this repository.`];
  if (message.includes("unexpected form"))
    return ["Fix: report this line as a bug, with your GitHub's version."];
  return kind === "awaited"
    ? ["Fix: try again later. If it stays, check the API's address and GitHub's status page."]
    : [];
}

function probesFor(github: GitHubClient, ref: PullRef): Probe[] {
  const source = gitHubPull(github, ref, { now: new Date().toISOString() });
  const { evidence } = source;
  const names = ownerAndRepo(ref.repository);
  const actions = "GET /repos/{owner}/{repo}/actions";
  const head = async (): Promise<string> => (await source.node()).headRefOid;
  const rules = async (): Promise<string> => (await source.node()).landsOn.commit;
  const count = async (list: Promise<unknown[]>, noun: string): Promise<string> =>
    counted((await list).length, noun);
  let runId: string | undefined;

  async function readTeams(): Promise<string | Result> {
    const codeowners = await readCodeowners(snapshotAt(evidence, await rules()));
    const teams = (codeowners?.owners ?? []).filter((owner) => /^@.+\//.test(owner)).slice(0, MAX_TEAMS);
    if (teams.length === 0) return skipped("CODEOWNERS names no team.");
    const login = (await source.node()).author ?? "ghost";
    const answers = await Promise.all(teams.map((team) => evidence.membership(team.slice(1), login)));
    const hidden = teams.filter((_, index) => answers[index] === "hidden");
    if (hidden.length === 0) return counted(teams.length, "team");
    const fix = "Fix: check the names, and grant `members: read`. An Actions job's own token cannot have it.";
    return { state: "failed", text: `${hidden.join(", ")} cannot be seen.`, notes: [fix] };
  }

  async function readRuns(): Promise<string | Result> {
    const schema = z.object({ workflow_runs: z.array(z.object({ path: z.string() })) });
    const commit = await head();
    const [run] = (await github.rest(`${actions}/runs`, { ...names, head_sha: commit, per_page: 1 }, schema))
      .workflow_runs;
    const workflow = run?.path.replace(/@.*/, "").split("/").at(-1);
    if (!workflow) return skipped("the head has no run. Try a pull request that has.");
    const runs = await evidence.runsOn(workflow, [commit]);
    runId = runs[0]?.id;
    return `${counted(runs.length, "run")} of ${workflow}`;
  }

  async function readArtifact(id: string): Promise<string | Result> {
    const listed = await evidence.artifacts(id);
    const schema = z.object({
      artifacts: z.array(z.object({ name: z.string(), size_in_bytes: z.number().default(0) })),
    });
    const { artifacts } = await github.rest(
      `${actions}/runs/{run_id}/artifacts`,
      { ...names, run_id: Number(id) },
      schema,
    );
    const small = artifacts
      .filter(({ size_in_bytes }) => size_in_bytes < SMALL_ARTIFACT_BYTES)
      .map(({ name }) => name);
    const artifact = listed.find(({ name, expired }) => !expired && small.includes(name));
    if (!artifact)
      return skipped(`${counted(listed.length, "artifact")}, and none that is small and still kept.`);
    await evidence.artifactFiles(artifact.id, ".json");
    return `${listed.length} listed, and ${artifact.name} downloaded`;
  }

  /** Covers all else that the policy reads, such as other repositories and registries. */
  async function readVerdict(): Promise<string | Result> {
    const recorded = recording(evidence);
    const { configured, verdict } = await evaluate(recorded.evidence, { packs });
    if (!configured) return skipped("there is no policy.");
    const failures = recorded.exchanges.flatMap(({ failure }) => failure?.message ?? []);
    const text = `${verdict}, from ${counted(recorded.exchanges.length, "read")}`;
    if (failures.length === 0) return `${text}. It is not published.`;
    return {
      state: "failed",
      text: `${text}, of which ${failures.length} failed.`,
      notes: [...new Set(failures)],
    };
  }

  const pulls = "pull_requests: read";
  const contents = "contents: read";
  return [
    {
      name: "pull request",
      needs: `${pulls}, ${contents}`,
      read: () =>
        source
          .node()
          .then(
            ({ state, landsOn, headRefOid }) => `${state}, ${shortCommit(headRefOid)} into ${landsOn.branch}`,
          ),
    },
    {
      name: "policy",
      needs: contents,
      async read(): Promise<string | Result> {
        if ((await source.node()).defaultBranch.policy) return POLICY_PATH;
        const notes = ["Fix: run `signoff init`, and commit the policy."];
        return { state: "warned", text: `the default branch has no ${POLICY_PATH}.`, notes };
      },
    },
    {
      name: "changed files",
      needs: contents,
      async read(): Promise<string> {
        const paths = (await evidence.change(await head())).files.map(({ path }) => path);
        const some = paths.slice(0, 1);
        await evidence.modes(await head(), some);
        for (const path of some)
          await Promise.all([evidence.file(await head(), path), evidence.history(await rules(), path)]);
        return counted(paths.length, "file");
      },
    },
    {
      name: "folders",
      needs: contents,
      read: async () => `${await count(evidence.tree(await rules(), ".github"), "file")} in .github`,
    },
    { name: "commits", needs: contents, read: () => count(evidence.commitMessages(), "commit") },
    { name: "reviews and comments", needs: pulls, read: () => count(evidence.posts(), "post") },
    {
      name: "edits of the description",
      needs: pulls,
      read: () => count(evidence.descriptionEdits(), "revision"),
    },
    {
      name: "log of pushes",
      needs: contents,
      optional: true,
      read: () => count(evidence.pushers(), "pusher"),
    },
    {
      name: "roles",
      needs: "metadata: read",
      async read(): Promise<string> {
        const login = (await source.node()).author ?? "ghost";
        return `${login} has the role ${await evidence.role(login)}`;
      },
    },
    { name: "teams", needs: contents, read: readTeams },
    { name: "workflow runs", needs: "actions: read", read: readRuns },
    {
      name: "jobs",
      needs: "actions: read",
      read: async () => (runId ? count(evidence.jobs(runId), "job") : skipped("there is no run.")),
    },
    {
      name: "artifacts",
      needs: "actions: read",
      read: async () => (runId ? readArtifact(runId) : skipped("there is no run.")),
    },
    {
      name: "check runs",
      needs: "checks: read",
      read: async () => count(evidence.checkRuns(await head()), "check run"),
    },
    {
      name: "commit statuses",
      needs: "statuses: read",
      optional: true,
      read: async () => count(evidence.commitStatuses(await head()), "result"),
    },
    {
      name: "earlier verdicts",
      needs: pulls,
      read: async () => `${counted((await source.published()).comments.length, "comment")} of ours`,
    },
    {
      name: "merge queue",
      needs: "merge_queues: read",
      optional: true,
      read: async () =>
        count(queuedPulls(github, ref.repository, (await source.node()).landsOn.branch), "pull request"),
    },
    {
      name: "open pull requests",
      needs: pulls,
      read: () =>
        count(readOpenPulls(batchReads(github), ref.repository, { countPosts: true }), "pull request"),
    },
    { name: "verdict", needs: contents, read: readVerdict },
  ];
}

/** Makes each kind of read that a verdict needs, prints a line for it, and says whether all worked. */
export async function checkPull(github: GitHubClient, ref: PullRef, oddities: Set<string>): Promise<boolean> {
  let passed = true;
  for (const [index, { name, needs, optional, read }] of probesFor(github, ref).entries()) {
    oddities.clear();
    const found = await read().catch((error: Error): Result => {
      const notes = [
        ...fixFor(error, needs),
        ...(optional ? ["Only some repositories need this read."] : []),
      ];
      return { state: optional ? "warned" : "failed", text: error.message, notes };
    });
    const result: Result = typeof found === "string" ? { state: "passed", text: found } : found;
    if (result.state === "passed" && oddities.size > 0) {
      result.state = "warned";
      result.notes = [...oddities].map((oddity) => `Unexpected, but the read worked. ${oddity}`);
    }
    passed = report(name, result) && passed;
    // All others start from the first.
    if (index === 0 && !passed) break;
  }
  return passed;
}
