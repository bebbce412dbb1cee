// Builds dist/. With `--command`, only the command and the library, which is quicker.
// With `--if-changed`, nothing, unless a file was changed since the last whole build.
import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { type BuildOptions, build } from "esbuild";
import { PROGRAM_FILE } from "../src/cli/code-cache.ts";
import { writeCodeCache } from "./write-code-cache.ts";

const COMMON: BuildOptions = {
  bundle: true,
  minify: true,
  splitting: true,
  metafile: true,
  format: "esm",
  target: "node20",
  loader: { ".yaml": "text", ".md": "text" },
  logLevel: "warning",
  chunkNames: "chunks/[name]-[hash]",
};
const FOR_NODE: BuildOptions = {
  platform: "node",
  outdir: "dist",
  banner: {
    js: "import { createRequire as nodeRequire } from 'node:module'; const require = nodeRequire(import.meta.url);",
  },
};
const NOTICES = "dist/THIRD-PARTY-NOTICES.txt";
const LIBRARY = { index: "src/index.ts", pack: "src/engine/pack-api.ts", testing: "src/testing/index.ts" };
const WORKER = { index: "src/pack-basics.ts", pack: LIBRARY.pack, worker: "src/worker/create-worker.ts" };

// The command is bundled apart from the library, which exports all of zod and would slow its start.
// V8 can cache only a script, so the program is one function, which main.js calls (see code-cache.ts).
const NODE_BUNDLES: BuildOptions[] = [
  { platform: "node", entryPoints: ["src/cli/main.ts"], outdir: "dist" },
  {
    platform: "node",
    entryPoints: ["src/cli/program.ts"],
    outfile: `dist/${PROGRAM_FILE}`,
    format: "cjs",
    splitting: false,
    supported: { "dynamic-import": false },
    banner: { js: '(function (require, module) { "use strict";' },
    footer: { js: "})" },
  },
  { ...FOR_NODE, entryPoints: LIBRARY, chunkNames: "library/[name]-[hash]" },
];
const WORKER_BUNDLE: BuildOptions = {
  entryPoints: WORKER,
  outdir: "dist/workerd",
  conditions: ["workerd", "worker", "browser"],
  external: ["node:*", "cloudflare:*"],
};

/** Declarations that point at a copy of zod's, since zod is bundled and so is not installed with us. */
async function writeTypes(): Promise<void> {
  const options =
    "--ignoreConfig --declaration --emitDeclarationOnly --noCheck --strict --target es2023 --module esnext " +
    "--moduleResolution bundler --allowImportingTsExtensions --jsx preserve --rootDir src --outDir dist/types " +
    "--types node,@cloudflare/workers-types";
  const entries = [...Object.values(LIBRARY), WORKER.worker, "src/text-modules.d.ts"];
  const tsc = ["node_modules/typescript/bin/tsc", ...options.split(" "), ...entries];
  await promisify(execFile)(process.execPath, tsc).catch(({ stdout, stderr }) => {
    throw new Error(`tsc could not write the declarations.\n${stdout}${stderr}`);
  });
  for (const name of readdirSync("dist/types", { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".d.ts")) continue;
    const path = join("dist/types", name);
    const zod = relative(dirname(path), "dist/zod-types/index.js").replaceAll("\\", "/");
    writeFileSync(path, readFileSync(path, "utf8").replace(/(?<=from |import\()"zod"/g, `"${zod}"`));
  }
  cpSync("node_modules/zod", "dist/zod-types", {
    recursive: true,
    filter: (path) => path.endsWith(".d.ts") || (statSync(path).isDirectory() && !/zod.(src|v3)$/.test(path)),
  });
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled, and names no licence.`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

function writeNotices(inputs: string[]): void {
  const folders = new Set(
    inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = ["The files in this folder include these packages.", ...[...folders].sort().map(noticeOf)];
  writeFileSync(NOTICES, `${notices.join(`\n\n${"-".repeat(72)}\n\n`)}\n`);
}

/** Gives the paths of the files that went into the bundles. */
async function writeBundles(bundles: BuildOptions[]): Promise<string[]> {
  const built = await Promise.all(bundles.map((options) => build({ ...COMMON, ...options })));
  await writeCodeCache("dist");
  return built.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
}

/** Folders count too, since deleting a file changes only its folder. */
function isUpToDate(): boolean {
  const built = statSync(NOTICES, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = ["src", "checklists", "scripts"].flatMap((folder) => [
    folder,
    ...readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  ]);
  const inputs = [...sources, "package.json", "package-lock.json", "tsconfig.json", process.execPath];
  return inputs.every((path) => statSync(path).mtimeMs < built);
}

if (process.argv.includes("--command")) {
  await writeBundles(NODE_BUNDLES);
} else if (!process.argv.includes("--if-changed") || !isUpToDate()) {
  const started = new Date();
  rmSync("dist", { recursive: true, force: true });
  const [inputs] = await Promise.all([writeBundles([...NODE_BUNDLES, WORKER_BUNDLE]), writeTypes()]);
  cpSync("src/records/migrations", "dist/migrations", { recursive: true });
  writeNotices(inputs);
  // The last file carries the time of the start, so that an edit during the build counts as a change.
  utimesSync(NOTICES, started, started);
}
