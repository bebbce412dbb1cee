import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import * as z from "zod";

/** In a folder that git ignores. */
export const PROGRESS_FILE = ".wrangler/signoff-setup.json";

/** GitHub shows these once, in its reply to the manifest's code. */
export const createdAppSchema = z.object({
  id: z.number(),
  html_url: z.string(),
  pem: z.string(),
  webhook_secret: z.string(),
  client_id: z.string(),
  client_secret: z.string(),
});
export type CreatedApp = z.infer<typeof createdAppSchema>;

const progressSchema = z.object({ apiUrl: z.string(), code: z.string(), app: createdAppSchema.optional() });
/** What an unfinished setup has got from GitHub, and could not get again. */
export type Progress = z.infer<typeof progressSchema>;

export async function loadProgress(): Promise<Progress | null> {
  try {
    return progressSchema.parse(JSON.parse(await readFile(PROGRESS_FILE, "utf8")));
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "ENOENT") return null;
    // The parser's own message would quote the secrets.
    throw new Error(`${PROGRESS_FILE} cannot be read. Fix it, or remove it to start again.`);
  }
}

export async function saveProgress(progress: Progress): Promise<Progress> {
  await mkdir(dirname(PROGRESS_FILE), { recursive: true });
  await writeFile(`${PROGRESS_FILE}.new`, JSON.stringify(progress), { mode: 0o600 });
  await rename(`${PROGRESS_FILE}.new`, PROGRESS_FILE);
  return progress;
}

export function forgetProgress(): Promise<void> {
  return rm(PROGRESS_FILE, { force: true });
}
