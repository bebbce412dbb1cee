#!/usr/bin/env node
// Starts the command. The rest of it is one bundle, whose compiled form the build has stored.
import { register } from "node:module";
import { compileProgram, exportsOf } from "./code-cache.ts";

/** Where the command is installed globally, a pack's `import "signoff-bot"` finds nothing, so it gets this copy. */
const RESOLVE_OWN_PACKAGE = `export const resolve = (specifier, context, next) =>
  Promise.resolve(next(specifier, context)).catch((error) => {
    if (specifier.split("/")[0] !== "signoff-bot") throw error;
    return next(specifier, { ...context, parentURL: ${JSON.stringify(import.meta.url)} });
  });`;
let isResolverRegistered = false;

async function importPack(file: string): Promise<{ default?: unknown }> {
  if (!isResolverRegistered) register(`data:text/javascript,${encodeURIComponent(RESOLVE_OWN_PACKAGE)}`);
  isResolverRegistered = true;
  const { pathToFileURL } = await import("node:url");
  return import(pathToFileURL(file).href);
}

// A reader that stops early, such as `head`, is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? undefined : 2),
);

await exportsOf(compileProgram(import.meta.dirname)).run(process.argv.slice(2), importPack);
