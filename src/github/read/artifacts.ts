import { Buffer } from "node:buffer";
import { Unzip, UnzipInflate, unzipSync } from "fflate";
import * as z from "zod";
import type { Artifact } from "../../core/evidence/facts.ts";
import { messageOf } from "../../text/describe-error.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { id } from "../fields.ts";
import { onRefusal } from "../github-error.ts";
import { countedList } from "./counted-list.ts";
import { fetchOutside, type OutsideReply } from "./outside-fetch.ts";
import type { Source } from "./source.ts";

export const MAX_UNZIPPED_BYTES = 16 * 2 ** 20;
/** Deflate shrinks by about 1,000 to 1 at most, so one step cannot go far past the limit. */
const STEP_BYTES = 4096;

/** By the archive's directory, which is at its end and so also shows that it is whole. */
function namesIn(zip: Uint8Array): string[] {
  const names: string[] = [];
  unzipSync(zip, {
    filter({ name }): boolean {
      names.push(name);
      return false;
    },
  });
  return names;
}

/** Counts the bytes as they come, since the sizes that an archive states may be false. */
function inflate(zip: Uint8Array, wanted: Set<string>): Map<string, string> {
  const texts = new Map<string, string>();
  let total = 0;
  const reader = new Unzip((file) => {
    if (!wanted.has(file.name)) return;
    const chunks: Uint8Array[] = [];
    file.ondata = (error, chunk, last) => {
      if (error) throw error;
      total += chunk.length;
      if (total > MAX_UNZIPPED_BYTES)
        throw new Error(`it holds more than ${MAX_UNZIPPED_BYTES / 2 ** 20} MB`);
      chunks.push(chunk);
      if (last) texts.set(file.name, new TextDecoder().decode(Buffer.concat(chunks)));
    };
    file.start();
  });
  reader.register(UnzipInflate);
  for (let at = 0; at < zip.length; at += STEP_BYTES)
    reader.push(zip.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= zip.length);
  return texts;
}

/** The files whose names end in `suffix`, as text. */
export function unzipTexts(zip: Uint8Array, suffix: string): Record<string, string> {
  try {
    const wanted = new Set(namesIn(zip).filter((name) => name.endsWith(suffix) && !name.endsWith("/")));
    const texts = inflate(zip, wanted);
    if (texts.size < wanted.size) throw new Error("it lacks a file that it lists");
    return Object.fromEntries(texts);
  } catch (error) {
    throw new EvidenceError("unreadable", `An artifact cannot be unzipped: ${messageOf(error)}.`);
  }
}

export const MAX_ARTIFACT_BYTES = 16 * 2 ** 20;

const listArtifacts = countedList({
  route: "GET /repos/{owner}/{repo}/actions/runs/{run_id}/artifacts",
  field: "artifacts",
  item: z.object({ id, name: z.string(), expired: z.boolean() }),
});

export function readArtifacts(source: Source, runId: string): Promise<Artifact[]> {
  return listArtifacts(source, { run_id: runId });
}

/** The API redirects to storage on another host, which must not be sent our token. */
async function download({ github, names }: Source, artifactId: string): Promise<OutsideReply> {
  const route = "GET /repos/{owner}/{repo}/actions/artifacts/{artifact_id}/{archive_format}";
  const reply = await github
    .send(route, { ...names, artifact_id: artifactId, archive_format: "zip" }, { redirect: "manual" })
    .catch(onRefusal([404, 410], null));
  if (!reply) throw new EvidenceError("unreadable", `Artifact ${artifactId} has expired or was deleted.`);
  const location = z.url().safeParse(reply.headers.location).data;
  const stored =
    location && (await fetchOutside(github.fetch, new URL(location), { maxBytes: MAX_ARTIFACT_BYTES }));
  if (stored && stored.status === 200) return stored;
  throw new EvidenceError("awaited", `Artifact ${artifactId} could not be downloaded.`);
}

/** An artifact that was uploaded with `archive: false` is one file. If storage does not name it, it is taken to be wanted. */
function textsOf({ headers, body }: OutsideReply, suffix: string): Record<string, string> {
  const isZip =
    /\bzip\b/.test(headers.get("content-type") ?? "") || /^(?:PK|$)/.test(body.toString("latin1", 0, 2));
  if (isZip) return unzipTexts(body, suffix);
  const { name = `artifact${suffix}` } =
    /\bfilename="?(?<name>[^";]+)/.exec(headers.get("content-disposition") ?? "")?.groups ?? {};
  return name.endsWith(suffix) ? { [name]: new TextDecoder().decode(body) } : {};
}

export async function readArtifactFiles(
  source: Source,
  artifactId: string,
  suffix: string,
): Promise<Record<string, string>> {
  const files = await source
    .cacheOf<Record<string, string>>("artifact")
    .through(`${artifactId}/${suffix}`, async () => textsOf(await download(source, artifactId), suffix));
  return source.budget.hold(files, "artifacts");
}
