import * as z from "zod";
import { EvidenceError } from "../../text/evidence-error.ts";
import { time } from "../fields.ts";
import { GitHubError, onRefusal } from "../github-error.ts";
import { isRecent } from "../lag.ts";
import { ownerAndRepo } from "../names.ts";
import type { KeptFacts, Sighting } from "./kept-facts.ts";
import { GHOST } from "./post-nodes.ts";
import { eventsOf, type PullNode, timesOf } from "./pull-query.ts";
import { notShownYet, type Source } from "./source.ts";

const MAX_PUSHES_READ = 1000;

/**
 * The head at a time, if the sightings on both sides of it agree. A head can only go away and come back through
 * a force push, so one of those between the two leaves it open. `current` was seen after every post.
 */
function headBySightings(
  at: string,
  sightings: Sighting[],
  current: string,
  forcePushes: string[],
): string | undefined {
  const before = sightings.findLast((each) => each.at < at);
  const after = sightings.find((each) => each.at >= at);
  if (!before || (after?.before ?? after?.commit ?? current) !== before.commit) return undefined;
  // GitHub's times are whole seconds, so the order within one is unknown.
  const tied = sightings.some(
    (each) => (each.at === at || each.at === before.at) && each.commit !== before.commit,
  );
  const forced = forcePushes.some((push) => push > before.at && (!after || push <= after.at));
  return tied || forced ? undefined : before.commit;
}

const NO_COMMIT = /^0+$/;

const pushSchema = z.object({
  before: z.string(),
  after: z.string(),
  timestamp: time,
  actor: z.object({ login: z.string() }).nullish(),
});
type Push = z.infer<typeof pushSchema>;

/** `pushes` are newest first. */
function headByPushes(at: string, pushes: Push[]): string | null {
  const push = pushes.find(({ timestamp }) => timestamp <= at);
  return !push || push.timestamp === at || NO_COMMIT.test(push.after) ? null : push.after;
}

/** GitHub's log of pushes to the pull request's branch, newest first, back to a time or to the branch's start. */
async function readPushes({ github }: Source, pull: PullNode, since = ""): Promise<Push[]> {
  if (!pull.headRepository) throw new GitHubError("unreadable", 404, "The pull request's fork is gone.");
  const query = { ...ownerAndRepo(pull.headRepository.nameWithOwner), ref: `refs/heads/${pull.headRefName}` };
  const pushes: Push[] = [];
  for await (const page of github.pages("GET /repos/{owner}/{repo}/activity", query, z.array(pushSchema))) {
    pushes.push(...page);
    if (page.some(({ timestamp, before }) => (since ? timestamp < since : NO_COMMIT.test(before)))) break;
    if (since && pushes.length >= MAX_PUSHES_READ) break;
  }
  return pushes;
}

interface Unbound {
  id: string;
  createdAt: string;
  /** The commit that GitHub shows on a review. */
  commit: string | null;
}

/** GitHub may move a review to the head of a later force push. One that shows what the first replaced has not moved. */
export function mayHaveMoved(pull: PullNode, { createdAt, commit }: Unbound): boolean {
  const later = eventsOf(pull, "HeadRefForcePushedEvent").filter((push) => push.createdAt >= createdAt);
  return (
    later.length > 0 &&
    (later[0]?.beforeCommit !== commit || later.some(({ afterCommit }) => afterCommit === commit))
  );
}

/** A review may come from a page that showed an earlier head. */
function shownEarlier({ commit, createdAt }: Unbound, heads: Sighting[]): string | undefined {
  return heads.find((head) => head.commit === commit && head.at < createdAt)?.commit;
}

/** Binds posts to the head that they were written against, by GitHub's own times and never by commit dates. */
export async function bindPosts(
  source: Source,
  pull: PullNode,
  posts: Unbound[],
  { heads }: KeptFacts,
): Promise<KeptFacts["bindings"]> {
  const forcePushes = timesOf(pull, "HeadRefForcePushedEvent");
  const bindings: KeptFacts["bindings"] = {};
  const open: Unbound[] = [];
  for (const post of posts) {
    const head = headBySightings(post.createdAt, heads, pull.headRefOid, forcePushes);
    if (head) bindings[post.id] = shownEarlier(post, heads) ?? head;
    else open.push(post);
  }
  const [earliest] = open.map(({ createdAt }) => createdAt).sort();
  // A log that is hidden, or lacks the present head, settles nothing: those posts are tried again next time.
  const pushes = earliest
    ? await readPushes(source, pull, earliest).catch(onRefusal([403, 404], null))
    : null;
  if (!pushes?.some(({ after }) => after === pull.headRefOid)) {
    if (pushes && isRecent(pull.updatedAt, source.now)) throw notShownYet(source, "the latest push");
    return bindings;
  }
  const logged = pushes.map(({ after, timestamp }) => ({ commit: after, at: timestamp }));
  for (const post of open)
    bindings[post.id] = shownEarlier(post, logged) ?? headByPushes(post.createdAt, pushes);
  return bindings;
}

/** Whether deliveries told of the opening, and of every push from there to the head. */
function toldOfEveryPush(heads: Sighting[], head: string): boolean {
  const told = heads.filter(({ by }) => by !== undefined);
  const follows = ({ before }: Sighting, index: number): boolean => before === told[index - 1]?.commit;
  return told.at(-1)?.commit === head && told.every(follows);
}

/** Who pushed to the pull request's branch: by GitHub's log, or by deliveries where that is hidden. */
export async function readPushers(source: Source, pull: PullNode, { heads }: KeptFacts): Promise<string[]> {
  const log = await readPushes(source, pull).catch(onRefusal([403, 404], null));
  const newest = log?.findIndex(({ after }) => after === pull.headRefOid) ?? -1;
  if (newest < 0 && !toldOfEveryPush(heads, pull.headRefOid)) {
    throw log
      ? new EvidenceError("awaited", "GitHub's log of pushes does not show the head yet.")
      : new EvidenceError("unreadable", "GitHub's log of pushes to this branch is hidden.");
  }
  const upToHead = log?.slice(Math.max(newest, 0)) ?? [];
  // What came before the branch was created belongs to an earlier branch of the same name.
  const start = upToHead.findIndex(({ before }) => NO_COMMIT.test(before));
  const logged = upToHead
    .slice(0, start < 0 ? undefined : start + 1)
    .map(({ actor }) => actor?.login ?? GHOST);
  return [...new Set([...logged, ...heads.flatMap(({ by }) => by ?? [])])].sort();
}
