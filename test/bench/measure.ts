import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Figures by what they measure. */
export type Figures = Record<string, string | number>;

export const pathTo = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), "signoff-bench-"));

/** By nearest rank. */
export function percentile(values: number[], share: number) {
  return values.toSorted((one, other) => one - other)[Math.ceil(share * values.length) - 1];
}

export function spread(times: number[]) {
  const [median, p99, worst] = [0.5, 0.99, 1].map((share) => Math.round(percentile(times, share)));
  return `median ${median} ms, p99 ${p99} ms, worst ${worst} ms (n = ${times.length})`;
}

/** Makes a file of this folder into a program that needs no loader, whose time and memory would count too. */
export async function bundled(name: string) {
  const outfile = join(scratch, name.replace(/\.ts$/, ".cjs"));
  const loader = { ".yaml": "text", ".md": "text" } as const;
  await build({ entryPoints: [pathTo(name)], bundle: true, platform: "node", loader, outfile });
  return outfile;
}
