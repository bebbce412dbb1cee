import * as z from "zod";
import type { CheckRunReport } from "../../engine/render/check-run.ts";
import { sha256Of } from "../../text/sha256.ts";
import { id } from "../fields.ts";
import { onRefusal, refusedWith } from "../github-error.ts";
import { ownerAndRepo } from "../names.ts";
import type { OwnCheckRun } from "../published-state.ts";
import type { CheckRunPlace } from "./recent-writes.ts";
import type { Target } from "./target.ts";

export type CheckRunResult = "unchanged" | "written" | "forbidden" | "skipped";

export interface WantedCheckRun extends CheckRunPlace {
  report: CheckRunReport;
  detailsUrl?: string;
  /** Replace a completed run even if it says the same, as people expect after the re-run button. */
  renew?: boolean;
}

const UPDATE = "PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}";
const CREATE = "POST /repos/{owner}/{repo}/check-runs";
const REFUSED_REPORT =
  "GitHub refused the full report. The verdict comment and the record have the findings.";
/** `neutral` and `skipped` would pass a required check. */
const CANCELLED = { status: "completed", conclusion: "cancelled", external_id: "cancelled" };

const runSchema = z
  .object({
    id,
    name: z.string(),
    status: z.string(),
    conclusion: z.string().nullable(),
    external_id: z.string().nullable(),
    app: z.object({ id: z.number(), slug: z.string().optional() }).nullable(),
  })
  .transform(({ status, external_id, app, ...run }) => ({
    app,
    run: { ...run, completed: status === "completed", externalId: external_id },
  }));
const listSchema = z.object({ check_runs: z.array(runSchema) }).transform((page) => page.check_runs);

/** The latest check runs of the App that we write as on a commit, under one name or all. */
export async function listOwnRuns(
  { github, pull }: Pick<Target, "github" | "pull">,
  place: { commit: string; name?: string },
): Promise<OwnCheckRun[]> {
  const route = "GET /repos/{owner}/{repo}/commits/{ref}/check-runs";
  const query = { ...ownerAndRepo(pull.repository), ref: place.commit, check_name: place.name };
  return (await github.list(route, query, listSchema))
    .filter(({ app }) => (github.appId ? app?.id === github.appId : app?.slug === "github-actions"))
    .map(({ run }) => run);
}

/** The run that GitHub counts in that place: the newest of its name. `known` spares a read. */
async function currentRun(
  target: Target,
  place: CheckRunPlace,
  known?: OwnCheckRun[],
): Promise<OwnCheckRun | undefined> {
  const runs = (known ?? (await listOwnRuns(target, place))).filter(({ name }) => name === place.name);
  return target.writes.checkRunAt(place, runs.sort((one, other) => Number(one.id) - Number(other.id)).at(-1));
}

/** Updates the run with that id, or else creates one. */
function send(
  { github, pull, writes }: Target,
  place: CheckRunPlace,
  fields: { external_id: string; [field: string]: unknown },
  id?: string,
): Promise<OwnCheckRun> {
  const parameters = { ...ownerAndRepo(pull.repository), ...fields };
  return writes.writeCheckRun(place, fields.external_id, async () => {
    const { run } = await (id
      ? github.rest(UPDATE, { ...parameters, check_run_id: id }, runSchema)
      : github.rest(CREATE, { ...parameters, name: place.name, head_sha: place.commit }, runSchema));
    return run;
  });
}

/** Null if it cannot be updated: an Actions token may not be allowed to touch an earlier job's run. */
function tryUpdate(...args: Parameters<typeof send>): Promise<OwnCheckRun | null> {
  return send(...args).catch(onRefusal([403, 404], null));
}

function fingerprint(value: unknown): string {
  return sha256Of(JSON.stringify(value)).slice(0, 24);
}

/** Whether its `external_id` is one that `write` gives. In Actions, every job has a check run of the same App. */
export function showsReport({ externalId }: OwnCheckRun): boolean {
  return /^[0-9a-f]{24}:[0-9a-f]{24}$/.test(externalId ?? "");
}

async function write(
  target: Target,
  wanted: WantedCheckRun,
  existing?: OwnCheckRun,
): Promise<CheckRunResult> {
  const { report, detailsUrl, renew } = wanted;
  // The run's `external_id` says what it shows, so a write that GitHub took without answering is not repeated.
  const annotations = fingerprint(report.output.annotations);
  const externalId = `${fingerprint([report, detailsUrl])}:${annotations}`;
  // GitHub itself ends a run as `stale` after 14 days in progress.
  const isAsWanted = (run?: OwnCheckRun | null): boolean =>
    run?.externalId === externalId && run.conclusion === (report.conclusion ?? null);
  if (isAsWanted(existing) && !(renew && existing?.completed)) return "unchanged";

  // Annotations can only be added to, and a completed run does not reopen. A new run replaces one of its name.
  const open = existing?.completed ? undefined : existing;
  const shown = open?.externalId?.split(":")[1];
  const updates = shown === annotations || shown === fingerprint([]);
  // This goes first, since GitHub may count the run that was completed last.
  if (open && !updates) await tryUpdate(target, wanted, CANCELLED, open.id);

  async function show(output: CheckRunReport["output"]): Promise<void> {
    const fields = { ...report, output, external_id: externalId, details_url: detailsUrl };
    const added = shown === annotations ? { ...output, annotations: [] } : output;
    // The answer tells if the run was completed after all, where the list lagged.
    if (updates && isAsWanted(await tryUpdate(target, wanted, { ...fields, output: added }, open?.id)))
      return;
    await send(target, wanted, fields);
  }
  try {
    await show(report.output);
  } catch (error) {
    if (!refusedWith(error, 422)) throw error;
    // The conclusion must land even so, or the one before it would stand.
    await show({ title: report.conclusion ?? "pending", summary: REFUSED_REPORT, annotations: [] });
  }
  return "written";
}

/** Makes a commit's check run show a report. */
export function publishCheckRun(
  target: Target,
  wanted: WantedCheckRun,
  known?: OwnCheckRun[],
): Promise<CheckRunResult> {
  return currentRun(target, wanted, known)
    .then((existing) => write(target, wanted, existing))
    .catch(onRefusal([403], "forbidden" as const));
}

/** Ends a check run that is in progress, without letting it pass. Given a reason, it also ends one that passed. */
export function cancelCheckRun(
  target: Target,
  place: CheckRunPlace,
  { known, reason }: { known?: OwnCheckRun[]; reason?: string } = {},
): Promise<CheckRunResult> {
  async function cancel(): Promise<CheckRunResult> {
    const run = await currentRun(target, place, known);
    if (!run || (run.completed && !(reason && run.conclusion === "success"))) return "skipped";
    const fields = { ...CANCELLED, ...(reason && { output: { title: reason, summary: reason } }) };
    if (run.completed || !(await tryUpdate(target, place, fields, run.id))) await send(target, place, fields);
    return "written";
  }
  // A commit that GitHub no longer knows has nothing left to end.
  return cancel()
    .catch(onRefusal([404, 422], "skipped" as const))
    .catch(onRefusal([403], "forbidden" as const));
}
