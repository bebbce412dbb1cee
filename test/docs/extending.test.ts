import "../support/offline.ts";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { deployLocally } from "../demo/local-deployment.ts";
import { settledVerdict } from "../demo/posted-verdict.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";
import { PAGES, stepsOf } from "./pages.ts";

const { blocks } = PAGES.find(({ path }) => path === "docs/extending.md");
const TYPE_CHECK =
  "--singleThreaded --noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --target es2023";

function emptyFolder() {
  const { directory } = temporaryRepository();
  const cwd = join(directory, "pack");
  mkdirSync(cwd);
  writeFileSync(join(directory, ".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n");
  const quiet = Object.entries(process.env).filter(([name]) => /^(WRANGLER|CLOUDFLARE)_/.test(name));
  const env = {
    ...Object.fromEntries(quiet),
    PATH: process.env.PATH,
    HOME: directory,
    NO_COLOR: "1",
    npm_config_offline: "true",
    npm_config_registry: "http://127.0.0.1:9",
    npm_config_update_notifier: "false",
    npm_config_audit: "false",
  };
  const run = (command: string, input?: string) =>
    spawnSync("bash", ["-c", command], { cwd, env, input, encoding: "utf8" });
  // Packing the checkout itself would build it again, under the other tests.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const name of manifest.files) cpSync(name, join(directory, "copy", name), { recursive: true });
  writeFileSync(join(directory, "copy/package.json"), JSON.stringify(manifest));
  expect(run("npm pack --silent ../copy").status).toBe(0);
  return { cwd, run };
}

test("the page leads from the packed tarball to a Worker that serves a new check", async () => {
  const { cwd, run } = emptyFolder();
  for (const { file, language, code } of blocks) {
    if (file) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), `${code}\n`);
    }
    if (file === "wrangler.toml")
      symlinkSync(resolve("node_modules/wrangler/bin/wrangler.js"), join(cwd, "node_modules/.bin/wrangler"));
    for (const { command, prints } of language === "console" ? stepsOf(code) : []) {
      const { stdout, stderr } = run(command);
      expect(stderr, command).toBe("");
      expect(stdout.split("\n"), command).toEqual(expect.arrayContaining(prints));
    }
  }
  const read = (path: string) => readFileSync(join(cwd, path), "utf8");
  expect(read("node_modules/signoff-bot/dist/THIRD-PARTY-NOTICES.txt")).toMatch(/^zod .*\n\nMIT License/m);

  writeFileSync(join(cwd, "slip.js"), read("size.js").replace("{ most }", "{ mots: most }"));
  const typeErrors = run(
    `"${resolve("node_modules/.bin/tsc")}" ${TYPE_CHECK} size.js worker.js slip.js`,
  ).stdout;
  expect(typeErrors.trim().split("\n")).toEqual([expect.stringMatching(/^slip\.js.*'mots' does not exist/)]);

  const deployment = await deployLocally({ at: new Date().toISOString(), script: read("built/worker.js") });
  onTestFinished(deployment.close);
  const files = Object.fromEntries(
    [".github/signoff.yaml", "CODEOWNERS", "REVIEW.md"].map((path) => [path, read(`app/${path}`)]),
  );
  const repository = await deployment.github.addRepository("example/app", {
    files,
    roles: { lead: "write" },
  });
  const pull = await repository.open({ author: "author", files: { "a.txt": "1", "b.txt": "2" } });
  pull.review("lead", "- [x] The change is small.");
  const { verdict, body } = await deployment.until("a verdict", () => settledVerdict(pull));
  expect([verdict, body]).toEqual(["REJECTED", expect.stringContaining("The limit is 1")]);

  const exported = await deployment.until("the record", async () => {
    const response = await fetch(`${deployment.url}/api/pulls/example/app/${pull.number}/export`, {
      headers: { authorization: `Bearer ${deployment.github.userToken("lead")}` },
    });
    const text = await response.text();
    return text.includes("REJECTED") && text;
  });
  expect(run("node_modules/.bin/signoff replay - --pack size.js", exported)).toMatchObject({
    status: 0,
    stderr: "",
  });
  expect(run("node_modules/.bin/signoff replay -", exported).stdout).toContain(
    "needs that pack to be loaded",
  );
});
