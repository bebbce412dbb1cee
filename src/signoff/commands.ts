import type { Post } from "../core/evidence/facts.ts";
import { spokenLines } from "../text/markdown-lines.ts";
import { sameLogin } from "../text/phrases.ts";

const PLAIN_COMMANDS = ["draft", "recheck", "confirm", "help"] as const;

export type Command =
  | { name: (typeof PLAIN_COMMANDS)[number] }
  /** `check` and `reason` are empty where the writer left them out. */
  | { name: "override"; check: string; reason: string }
  | { name: "unknown"; word: string };

function parseCommand([line = "", ...following]: string[]): Command {
  const [, typed = "help", check = "", ...words] = line.split(/\s+/);
  const word = typed.toLowerCase().replace(/[.!]$/, "");
  if (word === "override") {
    const reason = [words.join(" "), ...following].join("\n").trim();
    return { name: word, check: check.toLowerCase().replace(/[`:,]/g, ""), reason };
  }
  const name = PLAIN_COMMANDS.find((command) => command === word);
  return name ? { name } : { name: "unknown", word };
}

/** The `/signoff` commands of a post. Each starts a line of its own, and runs on to the next. */
export function parseCommands(body: string): Command[] {
  const commands: string[][] = [];
  for (const line of /\/signoff/i.test(body) ? spokenLines(body) : []) {
    if (/^\/signoff(?:\s|$)/i.test(line)) commands.push([line]);
    else commands.at(-1)?.push(line);
  }
  return commands.map(parseCommand);
}

/** Any writer can edit anyone's comment, so a post speaks for its author only if nobody else has. */
export function isOwnWords(post: Post): post is Post & { author: string } {
  const { author, authorIsBot, editors } = post;
  return author !== null && !authorIsBot && editors.every((editor) => sameLogin(editor, author));
}
