// A merged pull request as it stood when it merged. What GitHub no longer has is an error, and never a guess.
import * as z from "zod";
import type { Evidence } from "../../core/evidence/evidence.ts";
import type { CiResult, Job, LinkedPull, Pull, Run } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import type { GitHubClient } from "../client.ts";
import { ownerAndRepo, type PullRef } from "../names.ts";
import { resolveRef } from "./branch-history.ts";
import { readDescriptionEdits } from "./description-edits.ts";
import { gitHubPull } from "./github-pull.ts";
import type { ReviewNode, TextNode } from "./post-nodes.ts";
import type { PullNode } from "./pull-query.ts";
import type { ReadCache } from "./read-cache.ts";
import type { Source } from "./source.ts";

export interface Merge extends PullRef {
  at: string;
  /** The branch that it landed on, and that branch's tip just before. */
  branch: string;
  parent: string;
  isDefaultBranch: boolean;
}

export interface MergedEvidence {
  evidence: Evidence;
  /** Whether a result that shows as unfinished may have been replaced after the merge. */
  hasLaterResults(): boolean;
}

function unknowable(why: string): EvidenceError {
  return new EvidenceError("unreadable", why);
}

async function textAt<Text extends TextNode>(source: Source, text: Text, at: string): Promise<Text> {
  if (!text.lastEditedAt || text.lastEditedAt <= at) return text;
  const edits = (await readDescriptionEdits(source, text)).filter((edit) => edit.at <= at);
  const [then] = edits;
  if (!then || then.body === null)
    throw unknowable(`${text.url} was edited after the merge, and its earlier text is gone.`);
  const wasEdited = edits.length > 1 || then.at !== text.createdAt;
  const history = text.userContentEdits;
  const nodes = history?.nodes.filter(({ editedAt }) => editedAt <= at) ?? [];
  return {
    ...text,
    body: then.body,
    lastEditedAt: wasEdited ? then.at : null,
    editor: wasEdited ? then.by : null,
    userContentEdits: history && { ...history, nodes },
  };
}

/** Takes back what happened after the merge. A later deletion stays, since the comment may have been there. */
async function rewind(source: Source, node: PullNode, { at, branch, parent }: Merge): Promise<PullNode> {
  const later = node.timelineItems.filter(
    ({ createdAt, __typename }) => createdAt > at && __typename !== "CommentDeletedEvent",
  );
  if (later.some(({ __typename }) => __typename === "ReviewDismissedEvent"))
    throw unknowable("A review was dismissed after the merge, so its state then is gone.");
  const labels = new Set(node.labels);
  for (const { __typename, label } of later.toReversed())
    if (label !== undefined) labels[__typename === "LabeledEvent" ? "delete" : "add"](label);
  // A bot's posts are not read. Its description is, since people tick the boxes there.
  const postAt = async <Text extends TextNode>(text: Text): Promise<Text> =>
    text.author?.endsWith("[bot]") ? text : textAt(source, text, at);
  const textsAt = (texts: TextNode[]): Promise<TextNode[]> =>
    Promise.all(texts.filter(({ createdAt }) => createdAt <= at).map(postAt));
  const reviewAt = async (review: ReviewNode): Promise<ReviewNode> => ({
    ...(await postAt(review)),
    comments: { ...review.comments, nodes: await textsAt(review.comments.nodes) },
  });
  const [described, comments, reviews] = await Promise.all([
    textAt(source, node, at),
    textsAt(node.comments),
    Promise.all(node.reviews.filter(({ submittedAt }) => submittedAt && submittedAt <= at).map(reviewAt)),
  ]);
  return {
    ...described,
    comments,
    reviews,
    labels: [...labels],
    title: later.find(({ previousTitle }) => previousTitle !== undefined)?.previousTitle ?? node.title,
    timelineItems: node.timelineItems.filter((event) => !later.includes(event)),
    baseRefOid: parent,
    landsOn: { branch, commit: parent },
    updatedAt: at,
  };
}

function jobsAt(jobs: Job[], at: string): Job[] {
  const hadStarted = ({ startedAt }: Job): boolean => startedAt !== null && startedAt <= at;
  const attempt = Math.max(1, ...jobs.filter(hadStarted).map((job) => job.attempt));
  // A partial re-run lists the untouched jobs again, with their old times.
  const isRerunLater = (each: number): boolean =>
    each > 1 &&
    !jobs.some(
      (job) =>
        job.attempt === each &&
        hadStarted(job) &&
        !jobs.some((old) => old.attempt < each && old.name === job.name && old.startedAt === job.startedAt),
    );
  return jobs
    .filter((job) => job.attempt <= attempt && !isRerunLater(job.attempt))
    .map((job) =>
      job.completedAt && job.completedAt > at ? { ...job, completed: false, conclusion: null } : job,
    );
}

function runAt(run: Run, jobs: Job[], at: string): Run {
  const then = jobsAt(jobs, at);
  if (then.length === jobs.length && then.every((job, index) => job === jobs[index])) return run;
  const latest = [
    ...new Map(
      then.toSorted((one, other) => one.attempt - other.attempt).map((job) => [job.name, job]),
    ).values(),
  ];
  const completed = latest.every((job) => job.completed);
  const passed =
    latest.length > 0 &&
    latest.every(({ conclusion }) => conclusion === "success" || conclusion === "skipped");
  const attempt = Math.max(1, ...latest.map((job) => job.attempt));
  return { ...run, attempt, completed, conclusion: completed ? (passed ? "success" : "failure") : null };
}

const countSchema = z.object({ total_count: z.number() });

export function mergedEvidence(github: GitHubClient, merge: Merge, cache: ReadCache): MergedEvidence {
  const { at, repository } = merge;
  const reading = gitHubPull(github, merge, {
    now: at,
    cache,
    rewind: (node, source) => rewind(source, node, merge),
  });
  const present = reading.evidence;
  let hasLaterResults = false;

  const tips = new Map<string, Promise<string>>();
  function refAt(name: string, ref: string): Promise<string> | string {
    if (ref !== "HEAD") return ref;
    const tip = tips.get(name) ?? resolveRef(github, name, ref, at).then(({ commit }) => commit);
    tips.set(name, tip);
    return tip;
  }

  /** GitHub deletes the oldest results first. So results are known to be absent only while an older run is kept. */
  async function requireKept(): Promise<void> {
    const { createdAt } = await reading.node();
    const query = { ...ownerAndRepo(repository), created: `<=${createdAt.replace(".000", "")}`, per_page: 1 };
    const { total_count } = await github.rest("GET /repos/{owner}/{repo}/actions/runs", query, countSchema);
    if (total_count === 0)
      throw unknowable(
        "GitHub keeps no runs or checks from before this pull request, so its own may have expired.",
      );
  }

  async function runsAt(runs: Run[]): Promise<Run[]> {
    const started = runs.filter(({ createdAt }) => createdAt <= at);
    return Promise.all(
      started.map(async (run) => {
        const endedAt = reading.runEndedAt(run.id);
        // A re-run would have moved that time, so only the jobs of the other runs need be read.
        return endedAt && endedAt < at ? run : runAt(run, await present.jobs(run.id), at);
      }),
    );
  }

  async function resultsAt(results: CiResult[]): Promise<CiResult[]> {
    if (results.length === 0) await requireKept();
    return results.map((result) => {
      if (!result.endedAt || result.endedAt <= at) return result;
      hasLaterResults = true;
      return { ...result, conclusion: null };
    });
  }

  const evidence: Evidence = {
    ...present,
    async pull(): Promise<Pull> {
      const policyCommit = merge.isDefaultBranch ? merge.parent : await refAt(repository, "HEAD");
      return { ...(await present.pull()), state: "open", policyCommit };
    },
    descriptionEdits: async () => (await present.descriptionEdits()).filter((edit) => edit.at <= at),
    async run(id): Promise<Run | null> {
      const run = await present.run(id);
      if (!run) await requireKept();
      return (await runsAt(run ? [run] : []))[0] ?? null;
    },
    async runsOn(workflow, commits): Promise<Run[]> {
      const runs = await runsAt(await present.runsOn(workflow, commits));
      if (runs.every(({ conclusion }) => conclusion === "skipped")) await requireKept();
      return runs;
    },
    dispatchedRuns: async (workflow, title) => runsAt(await present.dispatchedRuns(workflow, title)),
    jobs: async (id) => jobsAt(await present.jobs(id), at),
    checkRuns: async (commit) => resultsAt(await present.checkRuns(commit)),
    commitStatuses: async (commit) => resultsAt(await present.commitStatuses(commit)),
    async linkedPull(name, number): Promise<LinkedPull | null> {
      const pull = await present.linkedPull(name, number);
      return pull?.mergedAt && pull.mergedAt > at ? { ...pull, state: "open", mergedAt: null } : pull;
    },
    upstreamFile: async (name, ref, path) => present.upstreamFile(name, await refAt(name, ref), path),
    upstreamTree: async (name, ref, folder) => present.upstreamTree(name, await refAt(name, ref), folder),
    sharedFile: async (name, ref, path) => present.sharedFile(name, await refAt(name, ref), path),
    sharedHistory: async (name, path) =>
      (await present.sharedHistory(name, path)).filter(({ committedAt }) => committedAt <= at),
    async imageExists(host, name, reference): Promise<boolean> {
      if (await present.imageExists(host, name, reference)) return true;
      throw unknowable(
        `The image ${code(`${name}:${reference}`)} is not there now, and may have been deleted.`,
      );
    },
    publishedRows: () =>
      Promise.reject(unknowable("The site does not say which results were published at the time.")),
    publishedPage: (url) => Promise.reject(unknowable(`What ${url} said at the time is gone.`)),
  };
  return { evidence, hasLaterResults: () => hasLaterResults };
}
