// Makes a history happen on the GitHub stand-in.
import { type Files, MODES } from "../stand-in/git/memory-git.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import type { Post } from "../stand-in/world/post.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import type { Run } from "../stand-in/world/run.ts";
import { type Edits, type Event, type History, type Jobs, type Person, pathOf, TEAM } from "./history.ts";
import { FIRST_PATHS, fileIn, POLICY_PATH, policyText, postText, WORKFLOW } from "./repository.ts";
import { State } from "./state.ts";

const REVIEW_STATES = {
  approval: "APPROVED",
  review: "COMMENTED",
  "request for changes": "CHANGES_REQUESTED",
} as const;

function filesOf(tree: Edits, paths: string[]): Files {
  const files = paths.map((path) => {
    const { content, mode = "plain" } = fileIn(tree, path);
    return [path, content === null ? null : { content, mode: MODES[mode] }];
  });
  return Object.fromEntries(files);
}

/** The files that turn one tree into another. */
function filesBetween(before: Edits, after: Edits) {
  const spots = Object.keys({ ...before, ...after }).filter((spot) => before[spot] !== after[spot]);
  return filesOf(after, [...new Set(spots.map(pathOf))]);
}

const jobsOf = (jobs: Jobs, going?: boolean) =>
  Object.entries(jobs).map(([name, conclusion]) => ({ name, conclusion: going ? null : conclusion }));

export class Player {
  readonly state: State;
  readonly pull: Pull;
  readonly #github: StandIn;
  readonly #posts = new Map<string, Post>();
  #runs = new Map<string, Run>();
  #logins: Partial<Record<Person, string>> = {};
  /** Oldest first. */
  #heads: string[];
  #parentsOfHead: string[];
  #hasOldReview = false;

  private constructor(github: StandIn, state: State, pull: Pull) {
    this.#github = github;
    this.state = state;
    this.pull = pull;
    this.#heads = [pull.head];
    this.#parentsOfHead = [pull.baseCommit];
  }

  /** Sets up the repository, opens the pull request and plays the events. */
  static async play(github: StandIn, history: History) {
    const state = new State({ ...history, events: [] });
    const files = { ...filesOf(state.tip.tree, FIRST_PATHS), [POLICY_PATH]: policyText(history.setup) };
    const repository = await github.addRepository("example/service", { files, roles: state.roles });
    for (const branch of Object.keys(state.branches)) repository.branches.set(branch, repository.tip());
    github.teams.set(TEAM, [...state.team]);
    const opening = {
      author: state.author,
      fork: history.setup.fork,
      files: filesBetween(state.tip.tree, state.head.tree),
    };
    const player = new Player(github, state, await repository.open(opening));
    for (const event of history.events) await player.apply(event);
    return player;
  }

  /** Opens a second pull request on the same head. */
  async twin() {
    const { author, head, base, repository } = this.pull;
    const twin = new Player(this.#github, this.state.twin(), await repository.open({ author, head, base }));
    twin.#runs = this.#runs;
    twin.#logins = this.#logins;
    twin.#heads = [...this.#heads];
    twin.#parentsOfHead = this.#parentsOfHead;
    return twin;
  }

  /** False for an event that cannot happen now. */
  async apply(event: Event) {
    const { state, pull } = this;
    const { repository } = pull;
    const before = { head: state.head.tree, tip: state.tip.tree };
    if (!state.apply(event)) return false;
    const by = "by" in event ? this.#login(event.by) : undefined;
    const post = "post" in event ? this.#posts.get(event.post) : undefined;
    const run = "run" in event ? this.#runs.get(event.run) : undefined;
    switch (event.type) {
      case "post":
        this.#posts.set(event.post, this.#post(event, by));
        break;
      case "edit":
        if (event.erases && by !== post.author) for (const revision of post.revisions) revision.body = null;
        post.edit(by, postText(event.text));
        break;
      case "dismiss":
        (post.review ?? post).dismiss("writer", { byPush: event.byPush });
        break;
      case "delete":
        post.delete(by);
        break;
      case "push":
        await this.#push(event, by, before.head);
        break;
      case "commit to the target":
        await repository.commit(pull.base, filesBetween(before.tip, state.tip.tree));
        break;
      case "rewind the target":
        await repository.rewind(pull.base);
        break;
      case "retarget":
        repository.unstack([pull]);
        pull.retarget(event.branch);
        break;
      case "stack":
        repository.stack([
          repository.openPullsFrom("scratch")[0] ??
            (await repository.open({ author: "writer", branch: "scratch" })),
          pull,
        ]);
        break;
      case "unstack":
        repository.unstack([pull]);
        break;
      case "role":
        repository.roles.set(this.#login(event.person), event.role);
        break;
      case "join or leave the team":
        this.#github.teams.set(
          TEAM,
          [...state.team].map((person) => this.#login(person)),
        );
        break;
      case "new login":
        this.#github.renameUser(this.#login(event.person), `${this.#login(event.person)}-2`);
        this.#logins[event.person] = `${this.#login(event.person)}-2`;
        break;
      case "run": {
        const jobs = jobsOf(event.jobs, event.going);
        const options = {
          jobs,
          completed: !event.going,
          failsToStart: jobs.length === 0,
          branch: pull.branch,
        };
        this.#runs.set(event.run, repository.addRun({ workflow: WORKFLOW, commit: pull.head, ...options }));
        break;
      }
      case "rerun":
        run.rerun(jobsOf(event.jobs, event.going), { completed: !event.going });
        break;
      case "finish": {
        const { jobs } = state.runs.find(({ name }) => name === event.run).attempts.at(-1);
        for (const job of run.jobs) job.conclusion ??= jobs[job.name];
        run.complete();
      }
    }
    return true;
  }

  #login(person: Person) {
    return this.#logins[person] ?? person;
  }

  #post({ kind, text, oldPage }: Extract<Event, { type: "post" }>, by: string) {
    const { pull } = this;
    const body = postText(text);
    if (kind === "comment") return pull.comment(by, body);
    const commit = (oldPage && this.#heads.at(-2)) || pull.head;
    this.#hasOldReview ||= commit !== pull.head;
    if (kind in REVIEW_STATES) return pull.review(by, body, REVIEW_STATES[kind], commit);
    return pull.inline(by, body, pull.review(by, "", kind === "inline" ? "COMMENTED" : "APPROVED", commit));
  }

  async #push({ how, movesReviews }: Extract<Event, { type: "push" }>, by: string, before: Edits) {
    const { pull, state } = this;
    const { git, world } = pull.repository;
    const tip = pull.repository.tip(pull.base);
    const parents = {
      commit: [pull.head],
      amend: this.#parentsOfHead,
      merge: [pull.head, tip],
      rebase: [tip],
    }[how];
    const commit = await git.commit(
      parents,
      filesBetween(before, state.head.tree),
      world.stamp(),
      await git.tree(pull.head),
    );
    this.#heads.push(commit);
    this.#parentsOfHead = parents;
    await pull.source.moveBranch(pull.branch, commit, by);
    // Nothing would be left to say that a review was of an older head than its time suggests.
    if (movesReviews && !this.#hasOldReview && pull.source.activity.at(-1).forced) pull.moveReviewsToHead();
  }
}
