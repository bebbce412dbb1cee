import { atLeast, type Post } from "../../core/evidence/facts.ts";
import { draftSignoff } from "../../engine/draft.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import { escapeMarkdown } from "../../engine/render/escape.ts";
import { renderDraftReply, renderHelp } from "../../engine/render/replies.ts";
import { type Reaction, react, replyOnce } from "../../github/publish/comments.ts";
import type { PackSet } from "../../policy/pack-set.ts";
import { type Command, isOwnWords, parseCommands } from "../../signoff/commands.ts";
import { messageOf } from "../../text/describe-error.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code, sameLogin } from "../../text/phrases.ts";
import { HOUR, MINUTE } from "../durations.ts";
import { type Attempt, isIncomplete, type Reading } from "./attempt.ts";

/** For each person on a pull request. The next one is told so, and the rest of that minute gets no answer. */
export const MAX_COMMANDS_PER_MINUTE = 5;
const MAX_COMMANDS_PER_POST = 10;
/** Nobody waits for the answer to an older one. */
const MAX_AGE = 24 * HOUR;

/** A post with commands in it. */
interface Request {
  /** It changes when an edit changes which commands the post holds. */
  key: string;
  post: Post & { author: string };
  commands: Command[];
  overLimit: boolean;
}

/** The recent posts that ask for an answer. The limit goes by GitHub's times, so each evaluation finds the same. */
function findRequests(posts: readonly Post[], now: number): Request[] {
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

interface Answer {
  reaction: Reaction;
  reply?: string;
}

const DONE: Answer = { reaction: "+1" };
const REFUSED: Answer = { reaction: "-1" };
const TOO_MANY: Answer = {
  reaction: "confused",
  reply: `Only ${MAX_COMMANDS_PER_MINUTE} commands a minute from one person get an answer. Try again shortly.`,
};

async function draftFor(packs: PackSet, { evidence }: Reading, signer: string): Promise<Answer> {
  try {
    return { ...DONE, reply: renderDraftReply(await draftSignoff(evidence, { packs, signer })) };
  } catch (error) {
    if (error instanceof EvidenceError && error.kind === "awaited") throw error;
    return { reaction: "confused", reply: `There is nothing to draft. ${escapeMarkdown(messageOf(error))}` };
  }
}

/** `confirm` and `override` take effect in `evaluate`, and `recheck` has by now. What is left is to say so. */
async function answerTo(
  packs: PackSet,
  command: Command,
  post: Post & { author: string },
  reading: Reading,
  { overrides, signoffs }: Evaluation,
): Promise<Answer> {
  switch (command.name) {
    case "override":
      return overrides.some(({ postId, check }) => postId === post.id && check === command.check)
        ? DONE
        : REFUSED;
    case "confirm":
      return signoffs.some(({ signer }) => sameLogin(signer, post.author)) ? DONE : REFUSED;
    case "recheck":
      return DONE;
    case "draft":
      return draftFor(packs, reading, post.author);
    case "help":
      return { ...DONE, reply: renderHelp() };
    case "unknown":
      return {
        reaction: "confused",
        reply: `There is no command ${code(command.word, 40)}. ${renderHelp()}`,
      };
  }
}

/** One reaction and at most one reply for a post, however many commands it holds. */
async function answer(
  packs: PackSet,
  request: Request,
  reading: Reading,
  evaluation: Evaluation,
): Promise<Answer> {
  const { post, commands, overLimit } = request;
  const [role, pull] = await Promise.all([reading.evidence.role(post.author), reading.evidence.pull()]);
  const accepted = evaluation.overrides.some(({ postId }) => postId === post.id);
  if (!accepted && !atLeast(role, "write") && !sameLogin(post.author, pull.author)) return REFUSED;
  if (overLimit && !accepted) return TOO_MANY;
  const answers = await Promise.all(
    commands.map((command) => answerTo(packs, command, post, reading, evaluation)),
  );
  const replies = new Set(answers.flatMap(({ reply }) => reply ?? []));
  const { reaction } = answers.find((each) => each.reaction !== DONE.reaction) ?? DONE;
  return { reaction, reply: [...replies].join("\n\n") };
}

/** Acknowledges each command once. They are read from the posts, so one whose delivery was lost is found too. */
export async function answerCommands(
  attempt: Attempt,
  reading: Reading,
  evaluation: Evaluation,
): Promise<void> {
  const { memory } = attempt;
  const posts = await reading.evidence.posts().catch(() => null);
  if (!posts) return;
  const requests = findRequests(posts, reading.readAt);
  // A refusal could be wrong while evidence is missing. The attempt is repeated for that anyway.
  const incomplete = isIncomplete(reading);
  for (const request of requests.filter(({ key }) => !memory.value.answered.includes(key))) {
    const { reaction, reply } = await answer(attempt.packs, request, reading, evaluation);
    if (incomplete && reaction === REFUSED.reaction) continue;
    const { id, author } = request.post;
    if (reply) await replyOnce(attempt, await reading.source.published(), evaluation.checkName, id, reply);
    await react(attempt, id, reaction);
    const stillListed = memory.value.answered.filter((key) => requests.some((each) => each.key === key));
    memory.update({ answered: [...stillListed, request.key] });
    attempt.log("command.answered", { post: id, by: author, reaction });
  }
}
