import * as z from "zod";
import type { Artifact } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { id } from "../fields.ts";
import { onRefusal } from "../github-error.ts";
import { countedList } from "./counted-list.ts";
import { fetchOutside } from "./outside-fetch.ts";
import type { Source } from "./source.ts";
import { unzipTexts } from "./unzip.ts";

export const MAX_ARTIFACT_BYTES = 16 * 2 ** 20;

const listArtifacts = countedList({
  route: "GET /repos/{owner}/{repo}/actions/runs/{id}/artifacts",
  field: "artifacts",
  item: z.object({ id, name: z.string(), expired: z.boolean() }),
});

export function readArtifacts(source: Source, runId: string): Promise<Artifact[]> {
  return listArtifacts(source, { id: runId });
}

/** The API redirects to storage on another host, which must not be sent our token. */
async function download({ github, names }: Source, artifactId: string): Promise<Uint8Array> {
  const route = "GET /repos/{owner}/{repo}/actions/artifacts/{id}/zip";
  const reply = await github
    .send(route, { ...names, id: artifactId }, { redirect: "manual" })
    .catch(onRefusal([404, 410], null));
  if (!reply) throw new EvidenceError("unreadable", `Artifact ${artifactId} has expired or was deleted.`);
  const location = z.url().safeParse(reply.headers.location).data;
  const stored =
    location && (await fetchOutside(github.fetch, new URL(location), { maxBytes: MAX_ARTIFACT_BYTES }));
  if (stored && stored.status === 200) return stored.body;
  throw new EvidenceError("awaited", `Artifact ${artifactId} could not be downloaded.`);
}

export async function readArtifactFiles(
  source: Source,
  artifactId: string,
  suffix: string,
): Promise<Record<string, string>> {
  const files = await source
    .shelf<Record<string, string>>("artifact")
    .through(`${artifactId}/${suffix}`, async () => unzipTexts(await download(source, artifactId), suffix));
  return source.budget.hold(files, "artifacts");
}
