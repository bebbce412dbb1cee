import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/main.js", import.meta.url));

/** Runs the built command, which `npm test` builds first. */
export function signoff(args: string[], options: { cwd?: string; input?: string } = {}) {
  const env = { ...process.env, NO_COLOR: "1", GITHUB_TOKEN: "", GITHUB_API_URL: "http://127.0.0.1:9" };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    ...options,
    env,
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}
