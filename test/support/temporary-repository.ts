import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Files } from "./scenario.ts";

/** A real git repository on `main` that lasts for one test. */
export function temporaryRepository(files: Files = {}) {
  const directory = mkdtempSync(join(tmpdir(), "signoff-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const identity = [
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.invalid",
    "-c",
    "commit.gpgsign=false",
  ];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: directory, encoding: "utf8", stdio: "pipe" }).trim();
  function write(changes: Files) {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(directory, path)), { recursive: true });
      if (text === null) rmSync(join(directory, path));
      else writeFileSync(join(directory, path), text);
    }
  }
  function commit(changes: Files = {}) {
    write(changes);
    git("add", "--all");
    git("commit", "--allow-empty", "--message", "Change");
    return git("rev-parse", "HEAD");
  }
  git("init", "--initial-branch", "main");
  commit(files);
  return { directory, git, write, commit };
}
