import { readFile } from "node:fs/promises";
import { text as readStream } from "node:stream/consumers";
import { InvalidArgumentError } from "commander";
import * as z from "zod";
import type { LoadedPolicy } from "../core/check.ts";
import type { SharedSource } from "../policy/extends.ts";
import { loadPolicy } from "../policy/load.ts";
import { suggestName } from "../text/nearest.ts";
import { packs } from "./packs.ts";

const READ_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

/** A file's text; `-` is standard input. */
export async function readInput(path: string): Promise<string> {
  if (path === "-") return readStream(process.stdin);
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw new Error(`Cannot read ${path}: ${READ_FAULTS[error.code ?? ""] ?? error.code}.`);
  });
  // Windows PowerShell saves as UTF-16.
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
}

/** A built-in policy by name, or a file. */
export async function policyArgument(nameOrFile: string, shared?: SharedSource): Promise<LoadedPolicy> {
  const isFile = /[./]/.test(nameOrFile);
  if (!isFile && !packs.policies.has(nameOrFile)) await packs.loadAll();
  const builtIn = packs.policies.get(nameOrFile);
  const text =
    builtIn ??
    (await readInput(nameOrFile).catch((error: Error) => {
      const advice = isFile ? "" : suggestName(nameOrFile, [...packs.policies.keys()]);
      throw new Error(`${error.message} ${advice}`.trim());
    }));
  return loadPolicy(text, packs, nameOrFile, shared);
}

const timeSchema = z.union([
  z.iso.date(),
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
]);

export function timeArgument(value: string): string {
  if (!timeSchema.safeParse(value).success) {
    throw new InvalidArgumentError("Expected ISO 8601 with a zone, such as 2026-08-04 or 2026-08-04T01:26Z.");
  }
  return new Date(value).toISOString();
}

export function numberArgument(value: string): number {
  if (!/^[1-9]\d{0,9}$/.test(value)) throw new InvalidArgumentError("Expected a whole number above zero.");
  return Number(value);
}
