import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import * as z from "zod";
import type { CheckRunReport } from "../../engine/render/check-run.ts";
import type { GitHubClient } from "../client.ts";
import { id } from "../fields.ts";
import { onRefusal, refusedWith } from "../github-error.ts";
import { ownerAndRepo } from "../names.ts";
import type { OwnCheckRun } from "../published-state.ts";

export type CheckRunResult = "unchanged" | "written" | "forbidden" | "skipped";

export interface CheckRunPlace {
  name: string;
  commit: string;
}

export interface WantedCheckRun extends CheckRunPlace {
  report: CheckRunReport;
  detailsUrl?: string;
}

const UPDATE = "PATCH /repos/{owner}/{repo}/check-runs/{id}";
const CREATE = "POST /repos/{owner}/{repo}/check-runs";
const REFUSED_REPORT =
  "GitHub refused the full report. The verdict comment and the record have the findings.";

const listSchema = z
  .object({
    check_runs: z.array(
      z.object({
        id,
        name: z.string(),
        status: z.string(),
        external_id: z.string().nullable(),
        app: z.object({ id: z.number(), slug: z.string().optional() }).nullable(),
      }),
    ),
  })
  .transform((page) => page.check_runs);

async function readOwnRuns(
  github: GitHubClient,
  repository: string,
  place: CheckRunPlace,
): Promise<OwnCheckRun[]> {
  const route = "GET /repos/{owner}/{repo}/commits/{commit}/check-runs";
  const query = { ...ownerAndRepo(repository), commit: place.commit, check_name: place.name };
  const runs = await github.list(route, query, listSchema);
  return runs
    .filter(({ app }) => (github.appId ? app?.id === github.appId : app?.slug === "github-actions"))
    .map((run) => ({
      id: run.id,
      name: run.name,
      completed: run.status === "completed",
      externalId: run.external_id,
    }));
}

function newest(runs: OwnCheckRun[], name: string): OwnCheckRun | undefined {
  return runs
    .filter((run) => run.name === name)
    .sort((one, other) => Number(one.id) - Number(other.id))
    .at(-1);
}

function fingerprint(value: unknown): string {
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(value)))).slice(0, 24);
}

async function write(
  github: GitHubClient,
  repository: string,
  { name, commit, report, detailsUrl }: WantedCheckRun,
  existing: OwnCheckRun | undefined,
): Promise<CheckRunResult> {
  // The run's `external_id` says what it shows, so a write that GitHub took without answering is not repeated.
  const annotations = fingerprint(report.output.annotations);
  const externalId = `${fingerprint([report, detailsUrl])}:${annotations}`;
  if (existing?.externalId === externalId) return "unchanged";

  const fields = { ...ownerAndRepo(repository), ...report, external_id: externalId, details_url: detailsUrl };
  // Annotations can only be added to, and a completed run may not reopen. A new run replaces one of its name.
  const shown = existing && !existing.completed && existing.externalId?.split(":")[1];
  const updates = existing && (shown === annotations || shown === fingerprint([]));
  const send = (output: CheckRunReport["output"]): Promise<unknown> =>
    updates
      ? github.send(UPDATE, { ...fields, output, id: existing.id })
      : github.send(CREATE, { ...fields, output, name, head_sha: commit });
  try {
    await send(shown === annotations ? { ...report.output, annotations: [] } : report.output);
  } catch (error) {
    if (!refusedWith(error, 422)) throw error;
    // The conclusion must land even so, or the one before it would stand.
    await send({ title: report.conclusion ?? "pending", summary: REFUSED_REPORT, annotations: [] });
  }
  return "written";
}

/** Makes a commit's check run show a report. `known` spares a read. */
export function publishCheckRun(
  github: GitHubClient,
  repository: string,
  wanted: WantedCheckRun,
  known?: OwnCheckRun[],
): Promise<CheckRunResult> {
  return Promise.resolve(known ?? readOwnRuns(github, repository, wanted))
    .then((runs) => write(github, repository, wanted, newest(runs, wanted.name)))
    .catch(onRefusal([403], "forbidden" as const));
}

/** Ends a check run that is still in progress, without letting it pass. */
export function cancelCheckRun(
  github: GitHubClient,
  repository: string,
  place: CheckRunPlace,
  known?: OwnCheckRun[],
): Promise<CheckRunResult> {
  async function cancel(): Promise<CheckRunResult> {
    const existing = newest(known ?? (await readOwnRuns(github, repository, place)), place.name);
    if (!existing || existing.completed) return "skipped";
    const ended = { status: "completed", conclusion: "cancelled", external_id: "cancelled" };
    await github.send(UPDATE, { ...ownerAndRepo(repository), ...ended, id: existing.id });
    return "written";
  }
  // A commit that GitHub no longer knows has nothing left to end.
  return cancel()
    .catch(onRefusal([404, 422], "skipped" as const))
    .catch(onRefusal([403], "forbidden" as const));
}
