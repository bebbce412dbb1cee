import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { version } from "../../package.json";

/** Prints whether V8 was given a cache and took it. */
const SPY = `const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(...args) { super(...args); console.log(this.cachedDataRejected === false ? "cached" : "compiled"); }
};`;

function builtCommand() {
  const folder = mkdtempSync(join(tmpdir(), "signoff-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const names = readdirSync("dist").filter((name) => /^(?:main|program)\b/.test(name));
  for (const name of names) cpSync(join("dist", name), join(folder, name));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  writeFileSync(join(folder, "spy.cjs"), SPY);
  const args = ["--require", "./spy.cjs", "main.js", "owners", "--version"];
  return {
    program: join(folder, "program.js"),
    cache: join(
      folder,
      names.find((name) => name.includes(process.version)),
    ),
    run: () => execFileSync(process.execPath, args, { cwd: folder, encoding: "utf8" }),
  };
}

test("the command starts from the build's cache, and without a word if that is cut short or gone", () => {
  const { cache, run } = builtCommand();
  expect(run()).toBe(`cached\n${version}\n`);
  truncateSync(cache, readFileSync(cache).length - 1000);
  expect(run()).toBe(`compiled\n${version}\n`);
  rmSync(cache);
  expect(run()).toBe(`compiled\n${version}\n`);
});

test("an edit of the bundle that keeps its length is not hidden by the cache", () => {
  const { program, run } = builtCommand();
  const edited = version.replace(/\d/g, "9");
  writeFileSync(program, readFileSync(program, "utf8").replaceAll(`"${version}"`, `"${edited}"`));
  expect(run()).toBe(`compiled\n${edited}\n`);
});
