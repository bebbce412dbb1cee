import "../support/offline.ts";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const CLI = fileURLToPath(new URL("../../dist/main.js", import.meta.url));

/** Starts the built command without blocking, so that a server in this process can answer it. */
export function startSignoff(args: string[], options: { cwd?: string; env?: Record<string, string> } = {}) {
  const offline = { GITHUB_TOKEN: "", GH_TOKEN: "", GITHUB_API_URL: "http://127.0.0.1:9" };
  const env = { ...process.env, NO_COLOR: "1", ...offline, ...options.env };
  const child = spawn(process.execPath, [CLI, ...args], { cwd: options.cwd, env });
  child.stdin.end();
  onTestFinished(() => void child.kill());
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const)
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
    });
  const finished = once(child, "close").then(([status]) => ({ status, ...output }));

  /** Waits for the command to print something. */
  async function printed(pattern: RegExp) {
    while (!pattern.test(output.stdout)) {
      const next = await Promise.race([once(child.stdout, "data"), finished]);
      if (!Array.isArray(next)) throw new Error(`It ended without ${pattern}: ${next.stdout}${next.stderr}`);
    }
    return pattern.exec(output.stdout)[0];
  }
  return { finished, printed };
}
