// Lets scripts under test/ import .yaml and .md as text, as the bundlers do: `node --import` this file.
import { readFile } from "node:fs/promises";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

export async function load(url, context, nextLoad) {
  if (!/\.(yaml|md)$/.test(url)) return nextLoad(url, context);
  const text = await readFile(new URL(url), "utf8");
  return { format: "module", source: `export default ${JSON.stringify(text)}`, shortCircuit: true };
}

if (isMainThread) register(import.meta.url);
