// Three ways to run the command. A process shows all that a user sees; a call in this process is many times quicker.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { format } from "node:util";
import { onTestFinished, vi } from "vitest";
import * as z from "zod";

const CLI = fileURLToPath(new URL("../../dist/main.js", import.meta.url));
const OFFLINE = { NO_COLOR: "1", GITHUB_TOKEN: "", GH_TOKEN: "", GITHUB_API_URL: "http://127.0.0.1:9" };

interface Options {
  cwd?: string;
  env?: Record<string, string>;
}

/** Runs the built command, which `npm test` builds first. */
export function signoff(args: string[], options: Options & { input?: string } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    ...options,
    env: { ...process.env, ...OFFLINE, ...options.env },
    encoding: "utf8",
  });
  return { status, stdout, stderr };
}

/** Starts the built command without blocking, so that a server in this process can answer it. */
export function startSignoff(args: string[], { cwd, env }: Options = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...process.env, ...OFFLINE, ...env } });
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

let isCalling = false;

/** Calls the command's source in this process, with no standard input and no `--pack`. Await each call. */
export async function callSignoff(args: string[], { cwd = ".", env }: Options = {}) {
  const { run } = await import("../../src/cli/program.ts");
  // The command turns zod's compiler off, for the whole process. That would slow the tests that come later.
  z.config({ jitless: false });
  if (isCalling) throw new Error("Two calls at once would mix their output.");
  isCalling = true;
  const [home, environment] = [process.cwd(), process.env];
  const output = { stdout: "", stderr: "" };
  const spies = Object.entries({ stdout: "log", stderr: "error" }).flatMap(([stream, method]) => {
    const write = (text: string) => {
      output[stream] += text;
      return true;
    };
    return [
      vi.spyOn(process[stream], "write").mockImplementation(write),
      vi.spyOn(console, method).mockImplementation((...parts) => write(`${format(...parts)}\n`)),
    ];
  });
  try {
    process.env = { ...environment, ...OFFLINE, ...env };
    process.chdir(cwd);
    process.exitCode = 0;
    await run(args, () => Promise.reject(new Error("Only a process can load a pack.")));
    return { status: process.exitCode, ...output };
  } finally {
    for (const spy of spies) spy.mockRestore();
    process.env = environment;
    process.chdir(home);
    process.exitCode = undefined;
    isCalling = false;
  }
}
