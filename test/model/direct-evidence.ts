// Evidence taken straight from the stand-in's objects. It leaves out HTTP, GraphQL and the product's reader, which
// cost ten times as much as the verdict.
import type { Evidence } from "../../src/core/evidence/evidence.ts";
import type * as facts from "../../src/core/evidence/facts.ts";
import { evidenceFrom } from "../../src/core/evidence/questions.ts";
import { isBot } from "../stand-in/world/editable.ts";
import type { Post } from "../stand-in/world/post.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import type { Run } from "../stand-in/world/run.ts";

function postFacts(post: Post): facts.Post {
  const { pull, author, revisions } = post;
  const review = post.review ?? post;
  const edits = revisions.slice(1);
  const own = revisions.findLast(({ by }) => by === author);
  const foreign = edits.findLast(({ by }) => by !== author);
  const dismissal = pull.timeline.find(
    (event) => event.type === "ReviewDismissedEvent" && event.post === review,
  );
  const hasState = post.kind === "review" || dismissal;
  return {
    id: `${post.kind}-${post.id}`,
    kind: post.kind,
    author,
    authorIsBot: isBot(author),
    body: post.body,
    url: post.url,
    createdAt: review.createdAt,
    editedAt: edits.at(-1)?.at ?? null,
    editors: [...new Set(edits.map(({ by }) => by))],
    reviewState: hasState
      ? (review.state.toLowerCase().replace("_", "-") as facts.Post["reviewState"])
      : null,
    commit: post.commit,
    base: pull.timeline.find(({ type, at }) => type === "BaseRefForcePushedEvent" && at >= review.createdAt)
      ?.before,
    dismissal: dismissal && { by: dismissal.by, at: dismissal.at, byPush: !!dismissal.pushed },
    foreignEdit: foreign && {
      by: foreign.by,
      at: foreign.at,
      ownBody: own.body,
      ownAt: own.at,
    },
  };
}

function runFacts(run: Run): facts.Run {
  const { title, event, commit, branch, completed, conclusion, attempt, createdAt, url } = run;
  const names = {
    id: String(run.id),
    repository: run.repository.name,
    workflowPath: `.github/workflows/${run.workflow}`,
  };
  return { ...names, title, event, commit, branch, completed, conclusion, attempt, createdAt, url };
}

export function directEvidence(pull: Pull): Evidence {
  const { repository } = pull;
  const { git, world } = repository;
  const tip = repository.tip(pull.base);
  const landsOn = pull.stack?.base ?? pull.base;
  const eventsOf = (type: string) => pull.timeline.filter((event) => event.type === type);
  return {
    ...evidenceFrom(async (question) => {
      throw new Error(`The direct evidence does not answer ${question}.`);
    }),
    now: async () => world.stamp(),
    pull: async () => ({
      repository: repository.name,
      serverUrl: world.serverUrl,
      number: pull.number,
      title: pull.title,
      body: pull.body,
      author: pull.author,
      state: pull.state,
      draft: pull.draft,
      labels: [...pull.labels],
      baseRef: landsOn,
      headRef: pull.branch,
      headRepository: pull.source.name,
      head: pull.head,
      mergeBase: await git.mergeBase(tip, pull.head),
      rulesCommit: repository.tip(landsOn),
      policyCommit: repository.tip(),
      retargetedAt: eventsOf("BaseRefChangedEvent").at(-1)?.at ?? null,
      deletions: eventsOf("CommentDeletedEvent").map(({ post, by, at }) => ({ author: post.author, by, at })),
    }),
    async change(head, base = tip) {
      const mergeBase = await git.mergeBase(base, head);
      return { mergeBase, files: await git.changedFiles(mergeBase, head) };
    },
    commits: () => git.commits(tip, pull.head),
    posts: async () => pull.posts.map(postFacts),
    pushers: async () =>
      pull.source.activity.filter(({ branch }) => branch === pull.branch).map(({ by }) => by),
    async file(commit, path) {
      const id = (await git.tree(commit)).get(path);
      return id ? { id, text: String(await git.blob(id)) } : null;
    },
    modes: (commit, paths) => Promise.all(paths.map((path) => git.mode(commit, path))),
    tree: async (commit, folder) =>
      [...(await git.tree(commit))]
        .filter(([path]) => !folder || path.startsWith(`${folder}/`))
        .map(([path, blob]) => ({ path, blob })),
    history: (commit, path) => git.history(commit, path),
    role: async (login) => repository.roleOf(login),
    membership: async (team, login) => (world.teams.get(team).includes(login) ? "member" : "not-member"),
    runsOn: async (_workflow, commits) =>
      repository.runs.filter(({ commit }) => commits.includes(commit)).map(runFacts),
    jobs: async (runId) =>
      repository.runs
        .find(({ id }) => String(id) === runId)
        .jobs.map(({ name, attempt, conclusion, startedAt }) => ({
          name,
          attempt,
          completed: !!conclusion,
          conclusion,
          startedAt,
          url: null,
        })),
  };
}
