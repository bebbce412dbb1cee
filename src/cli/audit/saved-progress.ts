import { createHash } from "node:crypto";
import { appendFile, mkdir, readFile, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod";
import { type AuditedPull, RESULTS } from "./audit.ts";

const savedSchema = z.looseObject({
  commit: z.string(),
  result: z.enum(RESULTS),
  checks: z.array(z.unknown()),
});

/** The merges that an unfinished audit has judged, so that the same command goes on from there. */
export interface SavedProgress {
  /** By the commit that landed each. */
  pulls: Map<string, AuditedPull>;
  add(pull: AuditedPull): Promise<void>;
  remove(): Promise<void>;
}

function parseLine(line: string): AuditedPull[] {
  try {
    const pull: AuditedPull = JSON.parse(line);
    return savedSchema.safeParse(pull).success ? [pull] : [];
  } catch {
    // The interruption may have cut the last line short.
    return [];
  }
}

/** `settings` is all that a result depends on. An audit goes on without the file if it cannot be written. */
export async function openProgress(
  settings: unknown,
  warn: (message: string) => void,
): Promise<SavedProgress> {
  const name = createHash("sha256").update(JSON.stringify(settings)).digest("hex").slice(0, 16);
  const file = join(
    process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
    "signoff-bot",
    `audit-${name}.jsonl`,
  );
  const lines = (await readFile(file, "utf8").catch(() => "")).split("\n");
  let writing: Promise<void> | null = mkdir(dirname(file), { recursive: true, mode: 0o700 }).then(
    () => {},
    () => {},
  );
  const giveUp = (error: NodeJS.ErrnoException): void => {
    if (writing) warn(`Progress cannot be saved in ${file} (${error.code}).`);
    writing = null;
  };
  return {
    pulls: new Map(lines.flatMap(parseLine).map((pull) => [pull.commit, pull])),
    async add(pull): Promise<void> {
      writing &&= writing
        .then(() => appendFile(file, `\n${JSON.stringify(pull)}`, { mode: 0o600 }))
        .catch(giveUp);
      await writing;
    },
    remove: () => rm(file, { force: true }).catch(() => {}),
  };
}
