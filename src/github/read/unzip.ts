import { Buffer } from "node:buffer";
import { Unzip, UnzipInflate, unzipSync } from "fflate";
import { EvidenceError } from "../../text/evidence-error.ts";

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
    const reason = error instanceof Error ? error.message : error;
    throw new EvidenceError("unreadable", `An artifact cannot be unzipped: ${reason}.`);
  }
}
