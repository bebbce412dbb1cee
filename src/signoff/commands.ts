import type { Post } from "../core/evidence/facts.ts";
import { spokenLines } from "../text/markdown-lines.ts";
import { sameLogin } from "../text/phrases.ts";

const PLAIN_COMMANDS = ["draft", "recheck", "confirm", "help"] as const;

export type Command =
  | { name: (typeof PLAIN_COMMANDS)[number] }
  /** `check` and `reason` are empty where the writer left them out. */
  | { name: "override"; check: string; reason: string }
  | { name: "unknown"; word: string };

function parseLine(line: string): Command[] {
  const [prefix, typed = "help", check = "", ...reason] = line.split(/\s+/);
  if (prefix?.toLowerCase() !== "/signoff") return [];
  const word = typed.toLowerCase().replace(/[.!]$/, "");
  if (word === "override") {
    return [{ name: word, check: check.toLowerCase().replace(/[`:,]/g, ""), reason: reason.join(" ") }];
  }
  const name = PLAIN_COMMANDS.find((command) => command === word);
  return [name ? { name } : { name: "unknown", word }];
}

/** The `/signoff` commands of a post. Each starts a line of its own. */
export function parseCommands(body: string): Command[] {
  return /\/signoff/i.test(body) ? spokenLines(body).flatMap(parseLine) : [];
}

/** Any writer can edit anyone's comment, so a post speaks for its author only if nobody else has. */
export function isOwnWords(post: Post): post is Post & { author: string } {
  const { author, authorIsBot, editors } = post;
  return author !== null && !authorIsBot && editors.every((editor) => sameLogin(editor, author));
}
