import type { Question } from "../../core/evidence/evidence.ts";
import type { CiResult, Run } from "../../core/evidence/facts.ts";
import type { Exchange } from "../../core/evidence/recorded.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import { LONGEST_LAG_MS, USUAL_LAG_MS } from "../../github/lag.ts";
import type { PullNode } from "../../github/read/pull-query.ts";
import { SECOND } from "../durations.ts";
import { type Expectation, type Heard, SAME_TEXT, textDigest } from "../expectations.ts";
import type { News } from "../messages.ts";
import { progressOf, type Watch, watchesRun, watchOf } from "../watch.ts";
import type { Attempt, Reading } from "./attempt.ts";
import type { Memory } from "./memory.ts";

const SHORTEST_WAIT = 2 * SECOND;

/** Something that is known to have happened, and that a reading does not show. */
export interface Gap {
  /** For people, such as "the latest push". */
  what: string;
  heardAt: number;
  /**
   * What is shown instead. `older` holds the verdict back until it is gone. `other` may come from a change that we
   * have not heard of, so it does only for the usual lag. `likely newer` just gets a second look.
   */
  shown: "older" | "other" | "likely newer";
  alarming?: boolean;
}

interface ShownPost {
  body: string;
  /** When its text was last written. */
  at: string;
  isDismissed?: boolean;
}

async function postsIn(node: PullNode, { evidence }: Reading): Promise<Map<string, ShownPost>> {
  const posts = new Map<string, ShownPost>();
  const add = (id: string, post: PullNode["comments"][number], isDismissed?: boolean): void => {
    posts.set(id, { body: post.body, at: post.lastEditedAt ?? post.createdAt, isDismissed });
  };
  if (node.reviews.some(({ comments }) => comments.next !== null))
    for (const { id, body, editedAt, createdAt } of await evidence.posts().catch(() => []))
      posts.set(id, { body, at: editedAt ?? createdAt });
  add("description", node);
  for (const comment of node.comments) add(`comment-${comment.fullDatabaseId}`, comment);
  for (const review of node.reviews) {
    add(`review-${review.fullDatabaseId}`, review, review.state === "DISMISSED");
    for (const inline of review.comments.nodes) add(`inline-${inline.fullDatabaseId}`, inline);
  }
  return posts;
}

/** What the reading shows of the thing, and since when that is so, if it can tell. */
function shownOf(
  { kind, of, value, at }: Expectation,
  node: PullNode,
  post: ShownPost | undefined,
): { what: string; value: unknown; at?: string } {
  const { updatedAt } = node;
  switch (kind) {
    case "head":
      return { what: "the latest push", value: node.headRefOid, at: updatedAt };
    case "open":
      return { what: "the latest state", value: node.state === "open", at: updatedAt };
    case "merged":
      return { what: "the merge", value: node.state === "merged", at: updatedAt };
    case "draft":
      return { what: "the latest state", value: node.isDraft, at: updatedAt };
    case "base":
      return { what: "the new target branch", value: node.baseRefName, at: updatedAt };
    case "stack":
      return { what: "the new stack", value: node.landsOn.branch };
    case "title":
      return { what: "the new title", value: textDigest(node.title), at: updatedAt };
    case "label":
      return { what: "a change of labels", value: node.labels.includes(of), at: updatedAt };
    case "updated":
      return { what: "the latest change", value: updatedAt >= at ? value : updatedAt };
    case "post":
      return {
        what: post ? "that a comment was deleted" : "a new review or comment",
        value: !!post,
        at: post?.at,
      };
    case "text":
      if (value === SAME_TEXT) return { what: "an edit", value: !post || post.at >= at ? value : post.at };
      return { what: "an edit", value: post ? textDigest(post.body) : value, at: post?.at };
    case "dismissal":
      return { what: "that a review was dismissed", value: post?.isDismissed ?? true, at: post?.at };
  }
}

function gapInDelivery(
  said: Heard,
  node: PullNode,
  post: ShownPost | undefined,
  { last, facts }: Memory,
): Gap[] {
  const { what, value, at } = shownOf(said, node, post);
  // A comment moves `updatedAt` too, so the very head that the push replaced is not taken for a later one.
  const isReplacedHead =
    said.kind === "head" &&
    facts.heads.some(({ commit, before }) => commit === said.value && before === value);
  const isNewer = at !== undefined && at > said.at && !isReplacedHead;
  if (String(value) === said.value || isNewer) return [];
  const alarming = said.alarming || last?.postIds.includes(said.of);
  return [
    { what, heardAt: said.heardAt, shown: at !== undefined && at < said.at ? "older" : "other", alarming },
  ];
}

function gapInPush(
  { branch, isDefault, after, earlier, heardAt }: News["pushes"][number],
  node: PullNode,
): Gap[] {
  const other = branch === node.baseRefName ? node.baseRef?.target : isDefault && node.defaultBranch.oid;
  const tip = branch === node.landsOn.branch ? node.landsOn.commit : other;
  if (!tip || tip === after || node.state !== "open") return [];
  return [{ what: "the latest rules", heardAt, shown: earlier.includes(tip) ? "other" : "likely newer" }];
}

/** What deliveries and cron have said of the pull request and of its rules, and its query does not show. */
export async function gapsInPull({ memory }: Attempt, reading: Reading, news: News): Promise<Gap[]> {
  const node = await reading.source.node();
  const posts = await postsIn(node, reading);
  const gaps = [
    ...memory.value.heard.flatMap((said) => gapInDelivery(said, node, posts.get(said.of), memory.value)),
    ...news.pushes.flatMap((push) => gapInPush(push, node)),
  ];
  if (news.updatedAt && news.updatedAt > node.updatedAt)
    gaps.push({ what: "the latest change", heardAt: Date.parse(news.updatedAt), shown: "older" });
  return gaps.filter(
    ({ heardAt, shown }) =>
      reading.readAt - heardAt < (shown === "likely newer" ? USUAL_LAG_MS : LONGEST_LAG_MS),
  );
}

/** A target branch that holds the head means a merge, which the pull request itself may not show yet. */
export async function gapInMerge({ memory }: Attempt, { evidence, readAt }: Reading): Promise<Gap[]> {
  const { head, mergeBase } = await evidence.pull();
  const containedSince = head === mergeBase ? (memory.value.containedSince ?? readAt) : undefined;
  if (containedSince !== memory.value.containedSince) memory.update({ containedSince });
  if (containedSince === undefined || readAt - containedSince >= USUAL_LAG_MS) return [];
  return memory.value.last?.head === head
    ? [{ what: "the merge", heardAt: containedSince, shown: "other" }]
    : [];
}

function answersTo<Answer>(exchanges: readonly Exchange[], ...questions: Question[]): Answer[] {
  const asked = exchanges.filter(({ question }) => questions.includes(question));
  return asked.flatMap(({ answer }) => (answer ?? []) as Answer | Answer[]);
}

function gapInRun(run: News["runs"][number], exchanges: readonly Exchange[], watch: Watch): Gap[] {
  const { id, commit, result, heardAt } = run;
  if (result) {
    const onCommit = exchanges.filter(({ args }) => args[0] === commit);
    const isShown = answersTo<CiResult>(onCommit, "checkRuns", "commitStatuses").some(
      ({ name, conclusion }) => name === result.name && conclusion === result.conclusion,
    );
    return isShown || !watch.ciOn.includes(commit)
      ? []
      : [{ what: "the latest result of CI", heardAt, shown: "other" }];
  }
  const versions = answersTo<Run>(exchanges, "run", "runsOn", "dispatchedRuns").filter(
    (each) => each.id === id,
  );
  const isOlder = versions.some((version) => progressOf(version) < progressOf(run));
  const isMissing = versions.length === 0 && watchesRun({ ...watch, ciOn: [] }, run);
  return isOlder || isMissing
    ? [{ what: `the latest state of run ${id}`, heardAt, shown: isOlder ? "older" : "other" }]
    : [];
}

/** What is missing from the runs and lists that the checks went on to read. */
export function gapsInEvidence({ exchanges, source, readAt }: Reading, news: News): Gap[] {
  const answered = exchanges.filter(({ failure }) => !failure);
  const watch = watchOf(answered, "");
  const gaps = news.runs.flatMap((run) => gapInRun(run, answered, watch));
  const { missing } = source.lag;
  // The reader reports this only within the usual lag, so its true age does not matter.
  return missing ? [...gaps, { what: missing, heardAt: readAt - 5 * SHORTEST_WAIT, shown: "older" }] : gaps;
}

/** Whether a reading with no gap may be behind even so, in a way that only a second one after the lag can tell. */
export function mayLagUnseen(
  { memory, writes }: Attempt,
  reading: Reading,
  news: News,
  { signoffs }: Evaluation,
): boolean {
  const isRecent = (time: number): boolean => reading.readAt - time < USUAL_LAG_MS;
  const { ciOn, shared } = watchOf(reading.exchanges, "");
  return (
    writes.sawLag ||
    // Until someone signs, a list of jobs or artifacts that is not whole changes no verdict.
    (!!reading.source.lag.unsure && signoffs.length > 0) ||
    // Results of CI have no order, and a shared policy is read without its commit.
    news.runs.some(({ commit, heardAt }) => ciOn.includes(commit) && isRecent(heardAt)) ||
    shared.some(({ repository }) => news.justPushed.includes(repository)) ||
    // Cron found a change, and no delivery said what to look for.
    (memory.value.mayComment && !memory.value.reason.delivery && isRecent(Date.parse(news.updatedAt ?? "")))
  );
}

/** The gaps that hold a verdict back. */
export function blocking(gaps: readonly Gap[], readAt: number): Gap[] {
  return gaps.filter(
    ({ shown, heardAt }) => shown === "older" || (shown === "other" && readAt - heardAt < USUAL_LAG_MS),
  );
}

/** When to look for a gap again: the older it is, the longer the wait. */
export function nextLook({ heardAt, shown }: Gap, readAt: number): number {
  if (shown === "likely newer") return heardAt + USUAL_LAG_MS;
  const age = readAt - heardAt;
  const next = readAt + Math.max(SHORTEST_WAIT, Math.round(age / 2));
  return age < USUAL_LAG_MS ? Math.min(next, heardAt + USUAL_LAG_MS) : next;
}
