import * as z from "zod";
import { time } from "../fields.ts";
import { onRefusal } from "../github-error.ts";
import { ownerAndRepo } from "../names.ts";
import type { KeptFacts, Sighting } from "./kept-facts.ts";
import { type PullNode, timesOf } from "./pull-query.ts";
import type { Source } from "./source.ts";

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

const pushSchema = z.object({ after: z.string(), timestamp: time });
type Push = z.infer<typeof pushSchema>;

/** `pushes` are newest first. */
function headByPushes(at: string, pushes: Push[]): string | null {
  const push = pushes.find(({ timestamp }) => timestamp <= at);
  return !push || push.timestamp === at || /^0+$/.test(push.after) ? null : push.after;
}

/** GitHub's log of pushes to the pull request's branch, back to a time; null if it cannot be read. */
async function readPushes({ github }: Source, pull: PullNode, since: string): Promise<Push[] | null> {
  if (!pull.headRepository) return null;
  const query = { ...ownerAndRepo(pull.headRepository.nameWithOwner), ref: `refs/heads/${pull.headRefName}` };
  const pushes: Push[] = [];
  for await (const page of github.pages("GET /repos/{owner}/{repo}/activity", query, z.array(pushSchema))) {
    pushes.push(...page);
    if (pushes.length >= MAX_PUSHES_READ || page.some(({ timestamp }) => timestamp < since)) break;
  }
  return pushes.some(({ after }) => after === pull.headRefOid) ? pushes : null;
}

interface Unbound {
  id: string;
  createdAt: string;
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
    if (head) bindings[post.id] = head;
    else open.push(post);
  }
  const [earliest] = open.map(({ createdAt }) => createdAt).sort();
  // A log that is hidden, or lacks the present head, settles nothing: those posts are tried again next time.
  const pushes = earliest && (await readPushes(source, pull, earliest).catch(onRefusal([403, 404], null)));
  if (pushes) for (const { id, createdAt } of open) bindings[id] = headByPushes(createdAt, pushes);
  return bindings;
}
