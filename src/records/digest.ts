import { createHash } from "node:crypto";

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** JSON with sorted keys and no spaces, so that reformatting an export changes no digest. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, withSortedKeys);
}

export function digestOf(entry: unknown): string {
  return sha256(canonicalJson(entry));
}
