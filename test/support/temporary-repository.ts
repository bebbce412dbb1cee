import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Files } from "./scenario.ts";

const SETTINGS = [
  "user.name=Test",
  "user.email=test@example.invalid",
  "commit.gpgsign=false",
  "maintenance.auto=false",
].flatMap((setting) => ["-c", setting]);
const GIT = `git ${SETTINGS.join(" ")}`;
// One shell runs them all, since each start of a process from a test is slow.
const COMMIT = `git add --all && ${GIT} commit --quiet --allow-empty --message "$1" && git rev-parse HEAD`;

/** A real git repository on `main` that lasts for one test. */
export function temporaryRepository(files: Files = {}) {
  const directory = mkdtempSync(join(tmpdir(), "signoff-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: directory, encoding: "utf8", stdio: "pipe" }).trim();
  const git = (...args: string[]) => run("git", ...SETTINGS, ...args);
  function write(changes: Files) {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(directory, path)), { recursive: true });
      if (text === null) rmSync(join(directory, path));
      else writeFileSync(join(directory, path), text);
    }
  }
  function commit(changes: Files = {}, message = "Change") {
    write(changes);
    return run("sh", "-c", COMMIT, "sh", message);
  }
  write(files);
  run("sh", "-c", `git init --quiet --template= --initial-branch main && ${COMMIT}`, "sh", "Change");
  return { directory, git, write, commit };
}
