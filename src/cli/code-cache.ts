// Compiling the bundle takes longer than a check, so the build stores what V8 compiled beside it.
import { createRequire } from "node:module";
import type { Script } from "node:vm";
import type * as Program from "./program.ts";

// An `import` of these would also load their streams and promises, which takes milliseconds.
const require = createRequire(import.meta.url);
const fs: typeof import("node:fs") = require("node:fs");
const vm: typeof import("node:vm") = require("node:vm");

export const PROGRAM_FILE = "program.js";
/** Another version of Node, or another kind of machine, finds no cache. */
const CACHE_FILE = `program-${process.version}-${process.platform}-${process.arch}.cache`;

/** V8 compares only the source's length, so the file starts with the whole source that it was made from. */
function readCache(folder: string, source: Buffer): Buffer | undefined {
  try {
    const stored = fs.readFileSync(`${folder}/${CACHE_FILE}`);
    return source.equals(stored.subarray(0, source.length)) ? stored.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

/** The bundle in a folder, from its cache if that fits. */
export function compileProgram(folder: string): Script {
  const filename = `${folder}/${PROGRAM_FILE}`;
  const source = fs.readFileSync(filename);
  return new vm.Script(source.toString(), { filename, cachedData: readCache(folder, source) });
}

/** Runs the bundle, which is a function of `require` and `module`. */
export function exportsOf(script: Script): typeof Program {
  const module = { exports: {} };
  script.runInThisContext()(require, module);
  return module.exports as typeof Program;
}

/** Stores the functions that have run so far. */
export function saveCache(folder: string, script: Script): void {
  const source = fs.readFileSync(`${folder}/${PROGRAM_FILE}`);
  fs.writeFileSync(`${folder}/${CACHE_FILE}`, Buffer.concat([source, script.createCachedData()]));
}
