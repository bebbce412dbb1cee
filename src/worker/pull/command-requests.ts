import type { Post } from "../../core/evidence/facts.ts";
import { type Command, isOwnWords, parseCommands } from "../../signoff/commands.ts";
import { HOUR, MINUTE } from "../durations.ts";

/** For each person on a pull request. The next one is told so, and the rest of that minute gets no answer. */
export const MAX_COMMANDS_PER_MINUTE = 5;
const MAX_COMMANDS_PER_POST = 10;
/** Nobody waits for the answer to an older one. */
const MAX_AGE = 24 * HOUR;

/** A post with commands in it. */
export interface Request {
  /** It changes when an edit changes which commands the post holds. */
  key: string;
  post: Post & { author: string };
  commands: Command[];
  overLimit: boolean;
}

/** The recent posts that ask for an answer. The limit goes by GitHub's times, so each evaluation finds the same. */
export function findRequests(posts: readonly Post[], now: number): Request[] {
  const requests: Request[] = [];
  const recentByAuthor = new Map<string, number[]>();
  for (const post of posts) {
    if (post.kind === "description" || !isOwnWords(post)) continue;
    if (now - Date.parse(post.editedAt ?? post.createdAt) > MAX_AGE) continue;
    const commands = parseCommands(post.body).slice(0, MAX_COMMANDS_PER_POST);
    if (commands.length === 0) continue;

    const at = Date.parse(post.createdAt);
    const recent = (recentByAuthor.get(post.author) ?? []).filter((time) => at - time < MINUTE);
    if (recent.length > MAX_COMMANDS_PER_MINUTE) continue;
    recentByAuthor.set(post.author, [...recent, at]);
    const key = [post.id, ...commands.map(({ name }) => name)].join(" ");
    requests.push({ key, post, commands, overLimit: recent.length === MAX_COMMANDS_PER_MINUTE });
  }
  return requests;
}
