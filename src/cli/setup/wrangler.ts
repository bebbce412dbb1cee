import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import type * as z from "zod";

export const CONFIG_FILE = "wrangler.toml";
export const DATABASE_BINDING = "DB";
const PROGRAM = "node_modules/wrangler/bin/wrangler.js";

function commandLine(args: string[]): string[] {
  if (existsSync(CONFIG_FILE) && existsSync(PROGRAM)) return [PROGRAM, ...args];
  throw new Error(
    "Run this in a checkout of signoff-bot, after `npm ci`: it needs wrangler and wrangler.toml.",
  );
}

/** Runs wrangler and gives what it printed. Secrets go in `input`, since other users can read arguments. */
export async function askWrangler(args: string[], input = ""): Promise<string> {
  const child = spawn(process.execPath, commandLine(args));
  // If it stops before it has read its input, its exit code and its message say why.
  child.stdin.on("error", () => {}).end(input);
  const [output, errors, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (code === 0) return stripVTControlCharacters(output);
  const reason = stripVTControlCharacters(errors || output)
    .trim()
    .split("\n")
    .filter(Boolean)
    .slice(0, 3)
    .join(" ");
  throw new Error(`\`wrangler ${args.join(" ")}\` failed: ${reason}`);
}

/** For commands that print a JSON list, which notices may come before. */
export async function listFromWrangler<Item>(args: string[], item: z.ZodType<Item>): Promise<Item[]> {
  const output = await askWrangler(args);
  try {
    return item.array().parse(JSON.parse(output.slice(output.search(/^\[/m), output.lastIndexOf("]") + 1)));
  } catch {
    throw new Error(`\`wrangler ${args.join(" ")}\` did not print the list that was expected.`);
  }
}

/** Runs wrangler on the terminal, where it can show progress and ask questions. */
export async function runWrangler(args: string[]): Promise<void> {
  const [code] = await once(spawn(process.execPath, commandLine(args), { stdio: "inherit" }), "close");
  if (code !== 0)
    throw new Error(`\`wrangler ${args.join(" ")}\` failed. Mend the cause above and run this again.`);
}
