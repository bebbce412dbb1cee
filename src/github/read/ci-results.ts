import * as z from "zod";
import type { CiResult } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { id, time } from "../fields.ts";
import { refusedWith } from "../github-error.ts";
import { countedList } from "./counted-list.ts";
import type { Source } from "./source.ts";

const checkRunSchema = z.object({
  id,
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullable(),
  completed_at: time.nullish(),
  html_url: z.string().nullish(),
  app: z.object({ slug: z.string().optional() }).nullable(),
});

const listCheckRuns = countedList({
  route: "GET /repos/{owner}/{repo}/commits/{ref}/check-runs",
  field: "check_runs",
  item: checkRunSchema,
});

/** GitHub lists the latest run of each name in each check suite, so a name can come several times. */
export async function readCheckRuns(source: Source, commit: string): Promise<CiResult[]> {
  const runs = await listCheckRuns(source, { ref: commit });
  return runs
    .sort((one, other) => Number(one.id) - Number(other.id))
    .map(({ name, app, status, conclusion, completed_at, html_url: url = null }) => ({
      name,
      source: app?.slug ?? null,
      conclusion: status === "completed" ? (conclusion ?? "unknown") : null,
      endedAt: completed_at ?? undefined,
      url,
    }));
}

const statusSchema = z.object({
  context: z.string(),
  state: z.string(),
  created_at: time.optional(),
  target_url: z.string().nullable(),
  creator: z.object({ login: z.string() }).nullable(),
});

/** The combined status leaves out who set each one, so the whole list is read. It comes newest first. */
export async function readCommitStatuses({ github, names }: Source, commit: string): Promise<CiResult[]> {
  const statuses = await github
    .list(
      "GET /repos/{owner}/{repo}/commits/{ref}/statuses",
      { ...names, ref: commit },
      z.array(statusSchema),
    )
    .catch((error: unknown) => {
      if (!refusedWith(error, 403)) throw error;
      const message = "Commit statuses cannot be read until an admin grants the permission `statuses: read`.";
      throw new EvidenceError("unreadable", message);
    });
  const latest = new Map<string, CiResult>();
  for (const { context: name, state, created_at: endedAt, target_url: url, creator } of statuses.reverse()) {
    const source = creator?.login ?? null;
    const conclusion = state === "pending" ? null : state;
    latest.set(`${source} ${name.toLowerCase()}`, { name, source, conclusion, endedAt, url });
  }
  return [...latest.values()];
}
