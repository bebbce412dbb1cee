// V8 compiles a function when it is first called. So the command is run once, and then its cache is stored.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { compileProgram, exportsOf, saveCache } from "../src/cli/code-cache.ts";

const TEMPLATE = readFileSync("checklists/starter-review.md", "utf8");
const BRANCHES = {
  main: {
    ".github/signoff.yaml": "extends: starter\n",
    ".github/signoff-review.md": TEMPLATE,
    ".github/CODEOWNERS": "* @owner\n",
    "CHANGELOG.md": "# Changes\n",
  },
  change: { "src/app.js": "start();\n", "CHANGELOG.md": "# Changes\n\n- It starts.\n" },
};

/** `git fast-import` needs no identity, and runs no hooks. */
function createRepository(directory: string): void {
  const commits = Object.entries(BRANCHES).flatMap(([branch, files]) => [
    `commit refs/heads/${branch}`,
    "committer Build <build@example.invalid> 0 +0000",
    "data 0",
    ...(branch === "main" ? [] : ["from refs/heads/main"]),
    ...Object.entries(files).map(
      ([path, text]) => `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}`,
    ),
  ]);
  // Inside a git hook, the environment names the user's own repository.
  const options = { env: { PATH: process.env.PATH }, stdio: "pipe" } as const;
  execFileSync("git", ["init", "--bare", directory], options);
  execFileSync("git", ["-C", directory, "fast-import"], { ...options, input: commits.join("\n") });
}

/** Stores the compiled form of the bundle in `folder`. Without it the command works too, only more slowly. */
export async function writeCodeCache(folder: string): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), "signoff-build-"));
  const { log } = console;
  try {
    createRepository(directory);
    const signoff = join(directory, "signoff.md");
    writeFileSync(signoff, /```markdown\n(.*)```/s.exec(TEMPLATE)?.[1]?.replaceAll("[ ]", "[x]") ?? "");
    const script = compileProgram(resolve(folder));
    const { run } = exportsOf(script);
    const check = ["check", "--repo", directory, "--base", "main", "--head", "change"];
    console.log = () => {};
    for (const args of [
      ["--policy", "starter"],
      ["--signoff", signoff, "--signer", "owner"],
    ])
      await run([...check, ...args], () => Promise.reject());
    saveCache(folder, script);
  } catch (error) {
    console.warn(`The command will start without a code cache. ${error}`);
  } finally {
    console.log = log;
    process.exitCode = undefined;
    rmSync(directory, { recursive: true, force: true });
  }
}
