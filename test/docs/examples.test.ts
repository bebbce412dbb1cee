import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { loadPolicy } from "../support/all-packs.ts";
import { callSignoff } from "../support/run-cli.ts";
import { SMALL_FILES } from "../support/small-gate.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";
import { blocksIn, stepsOf } from "./pages.ts";

test.each(["README.md", "docs/init.md"])("the walk-through in %s prints what it shows", (page) => {
  const { directory } = temporaryRepository();
  const cwd = join(directory, "project");
  const prelude = `signoff() { "${process.execPath}" "${resolve("dist/main.js")}" "$@"; }`;
  const env = { PATH: process.env.PATH, HOME: directory, NO_COLOR: "1" };
  const run = (command: string) =>
    spawnSync("bash", ["-c", `${prelude}\n${command}`], { cwd, env, encoding: "utf8" });
  mkdirSync(cwd);
  writeFileSync(join(directory, ".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n");
  run("git init -q -b main");

  const steps = blocksIn("console")
    .filter(({ path }) => path === page)
    .flatMap(({ code }) => stepsOf(code));
  expect(steps.at(-1)?.prints[0]).toMatch(/^APPROVED/);
  for (const { command, prints } of steps) {
    const { stdout, stderr } = run(command);
    expect(stderr, command).toBe("");
    expect(stdout.split("\n"), command).toEqual(expect.arrayContaining(prints));
  }
});

const policies = blocksIn("yaml").filter(({ code }) => !/^(on|jobs):/m.test(code));

test.each(policies)("the policy at $place loads", ({ path, code }) => {
  const fields = parse(code);
  const parent = /submission|patches|benchmark|launch/.test(path) ? "inferencex" : "starter";
  const policy = loadPolicy(fields.checklists ? code : stringify({ extends: parent, ...fields }));
  const wanted = Object.keys(fields.checks ?? {}).filter((id) => fields.checks[id] !== "off");
  expect(policy.checks.map(({ id }) => id)).toEqual(expect.arrayContaining(wanted));
});

test.each(blocksIn("js"))("the program at $place prints what its comments say", ({ code }) => {
  const { directory: cwd, git, commit } = temporaryRepository(SMALL_FILES);
  git("checkout", "-b", "topic");
  commit({ "src/app.js": "two\n" });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/signoff-bot"));
  writeFileSync(join(cwd, "example.mjs"), code);
  const { stdout, stderr } = spawnSync(process.execPath, ["example.mjs"], { cwd, encoding: "utf8" });
  expect(stdout.trim().split("\n"), stderr).toEqual(
    [...code.matchAll(/; \/\/ (.*)/g)].map(([, said]) => said),
  );
});

test("the commands in the pages have the scripts and flags that they use", async () => {
  const { scripts } = JSON.parse(readFileSync("package.json", "utf8"));
  const helps = new Map<string, string>();
  const lines = blocksIn("sh").flatMap(({ code }) => code.replaceAll("\\\n", " ").split("\n"));
  for (const line of lines) {
    for (const [, script] of line.matchAll(/npm run (?:-s )?([\w:-]+)/g))
      expect(scripts, line).toHaveProperty([script]);
    const [, command, rest] = /\bsignoff ([a-z]+(?: [a-z]+\b)?)([^#|>]*)/.exec(line) ?? [];
    if (!command) continue;
    if (!helps.has(command))
      helps.set(command, (await callSignoff([...command.split(" "), "--help"])).stdout);
    expect(helps.get(command), line).toContain(`Usage: signoff ${command.split(" ")[0]}`);
    for (const [flag] of rest.matchAll(/--[a-z-]+/g)) expect(helps.get(command), line).toContain(flag);
  }
  expect(helps.size).toBeGreaterThan(0);
});
