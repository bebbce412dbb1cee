import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";

export const CONFIG_FILE = "wrangler.toml";
export const DATABASE_BINDING = "DB";
export const WHERE_TO_RUN = "Run this in a checkout of signoff-bot, or in the folder of your own Worker";
const PROGRAM = "node_modules/wrangler/bin/wrangler.js";

function commandLine(args: string[]): string[] {
  if (existsSync(CONFIG_FILE) && existsSync(PROGRAM)) return [PROGRAM, ...args];
  throw new Error(`${WHERE_TO_RUN}: it needs wrangler in node_modules, and ${CONFIG_FILE}.`);
}

/** Wrangler cannot ask which account to use while its output is being read. */
function accountProblem(said: string): string | null {
  if (!said.includes("More than one account available")) return null;
  const accounts = [...said.matchAll(/`(?<name>[^`\n]+)`: `(?<id>\w+)`/g)].map(
    ({ groups }) => `\n  ${groups?.id}  ${groups?.name}`,
  );
  return `Your Cloudflare login has several accounts. Set CLOUDFLARE_ACCOUNT_ID to the id of one, and run this again:${accounts.join("")}`;
}

function jsonErrorIn(output: string): string | undefined {
  try {
    const { error } = z.object({ error: z.object({ text: z.string() }) }).parse(JSON.parse(output));
    return error.text;
  } catch {
    return undefined;
  }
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
  // With --json, the error is in the output, and warnings may be beside it.
  const said = stripVTControlCharacters(jsonErrorIn(output) ?? (errors || output));
  const accounts = accountProblem(said);
  if (accounts) throw new Error(accounts);
  const reason = said.trim().split("\n").filter(Boolean).slice(0, 3).join(" ");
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
    throw new Error(`\`wrangler ${args.join(" ")}\` failed. Fix the cause above and run this again.`);
}
