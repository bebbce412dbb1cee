import type { Files } from "../git/memory-git.ts";
import { pullShape } from "../shapes.ts";
import { Editable } from "./editable.ts";
import { Post, type ReviewState } from "./post.ts";
import type { Repository } from "./repository.ts";

export interface PullOptions {
  author: string;
  /** What its one commit changes. */
  files?: Files;
  /** Or else a commit that exists, or a ref of the clone. */
  head?: string;
  /** That commit's message. */
  message?: string;
  number?: number;
  title?: string;
  body?: string;
  base?: string;
  branch?: string;
  draft?: boolean;
  labels?: string[];
  fork?: boolean;
}

export interface TimelineEvent {
  type:
    | "LabeledEvent"
    | "UnlabeledEvent"
    | "BaseRefChangedEvent"
    | "HeadRefForcePushedEvent"
    | "BaseRefForcePushedEvent"
    | "ReviewDismissedEvent"
    | "RenamedTitleEvent"
    | "CommentDeletedEvent";
  at: string;
  label?: string;
  by?: string;
  /** Of a force push. `before` is also the title before a renaming. */
  before?: string;
  after?: string;
  /** What was dismissed or deleted. */
  post?: Post;
  /** The commit whose push dismissed a review. */
  pushed?: string;
}

type Action =
  | "opened"
  | "synchronize"
  | "edited"
  | "stacked"
  | "closed"
  | "reopened"
  | "labeled"
  | "unlabeled"
  | "converted_to_draft"
  | "ready_for_review";

/** A pull request, with the things that people do to one. Its own text is the description. */
export class Pull extends Editable {
  /** The repository that holds its branch. */
  readonly source: Repository;
  readonly number: number;
  readonly branch: string;
  title: string;
  base: string;
  /** The target branch's tip when the pull request last moved. */
  baseCommit: string;
  head: string;
  draft: boolean;
  state: "open" | "closed" | "merged" = "open";
  merged: { by: string; at: string; commit: string } | null = null;
  /** The commits that merging made on the target branch. */
  readonly landed: string[] = [];
  closedAt: string | null = null;
  updatedAt = this.createdAt;
  readonly labels = new Set<string>();
  readonly timeline: TimelineEvent[] = [];
  posts: Post[] = [];
  /** The numbers of its stack's layers, bottom first, and the branch that they land on. */
  stack: { base: string; layers: number[] } | null = null;

  constructor(
    repository: Repository,
    source: Repository,
    options: PullOptions & { number: number; base: string; branch: string },
  ) {
    super(repository, options.author, options.body ?? "");
    this.source = source;
    this.number = options.number;
    this.branch = options.branch;
    this.title = options.title ?? `Change ${options.number}`;
    this.base = options.base;
    this.baseCommit = repository.tip(options.base);
    this.head = source.tip(options.branch);
    this.draft = options.draft ?? false;
    for (const label of options.labels ?? []) {
      this.labels.add(label);
      this.timeline.push({ type: "LabeledEvent", at: this.createdAt, label, by: options.author });
    }
  }

  get url() {
    return `${this.repository.url}/pull/${this.number}`;
  }

  push(files: Files, by = this.author) {
    return this.#moveTo([this.head], files, by);
  }

  /** Merges the target branch in. `files` are edits made in the merge commit itself. */
  async mergeBase(files: Files = {}, by = this.author) {
    const tip = this.repository.tip(this.base);
    return this.#moveTo([this.head, tip], files, by, tip);
  }

  /** Replays the change as one commit on the target branch's tip. */
  async rebase(files: Files = {}, by = this.author) {
    const tip = this.repository.tip(this.base);
    return this.#moveTo([tip], files, by, tip);
  }

  async forcePush(commit: string, by = this.author) {
    await this.source.moveBranch(this.branch, await this.source.git.resolve(commit), by);
  }

  /** After a force push, GitHub may show earlier reviews as if they were of the new head. */
  moveReviewsToHead() {
    for (const post of this.posts) if (post.kind !== "comment") post.commit = this.head;
  }

  async merge(by = "maintainer", method: "merge" | "squash" | "rebase" = "merge") {
    const { git, world } = this.repository;
    const tip = this.repository.tip(this.base);
    const steps = method === "rebase" ? (await git.commits(tip, this.head)).map(({ id }) => id) : [this.head];
    let commit = tip;
    for (const step of steps) {
      commit = await git.commit(
        method === "merge" ? [tip, step] : [commit],
        {},
        world.stamp(),
        await git.combine(tip, step),
      );
      this.landed.push(commit);
    }
    this.state = "merged";
    this.baseCommit = tip;
    this.closedAt = this.#act();
    this.merged = { by, at: this.closedAt, commit };
    this.announce("closed", by);
    await this.repository.moveBranch(this.base, commit, by);
  }

  close(by = this.author) {
    this.state = "closed";
    this.closedAt = this.#act();
    this.announce("closed", by);
  }

  reopen(by = this.author) {
    this.state = "open";
    this.closedAt = null;
    this.head = this.source.tip(this.branch);
    this.#act();
    this.announce("reopened", by);
  }

  label(name: string, by = this.author) {
    this.labels.add(name);
    this.timeline.push({ type: "LabeledEvent", at: this.#act(), label: name, by });
    this.announce("labeled", by, { label: { name } });
  }

  unlabel(name: string, by = this.author) {
    this.labels.delete(name);
    this.timeline.push({ type: "UnlabeledEvent", at: this.#act(), label: name });
    this.announce("unlabeled", by, { label: { name } });
  }

  retarget(branch: string, by = this.author) {
    const changes = { base: { ref: { from: this.base }, sha: { from: this.baseCommit } } };
    this.base = branch;
    this.baseCommit = this.repository.tip(branch);
    this.timeline.push({ type: "BaseRefChangedEvent", at: this.#act() });
    this.announce("edited", by, { changes });
  }

  setDraft(draft: boolean) {
    this.draft = draft;
    this.#act();
    this.announce(draft ? "converted_to_draft" : "ready_for_review", this.author);
  }

  editTitle(by: string, title: string) {
    const changes = { title: { from: this.title } };
    this.timeline.push({ type: "RenamedTitleEvent", at: this.#act(), before: this.title });
    this.title = title;
    this.announce("edited", by, { changes });
  }

  editBody(by: string, body: string) {
    const changes = this.revise(by, body);
    this.#act();
    this.announce("edited", by, { changes });
  }

  comment(by: string | null, body: string) {
    return this.#add(new Post(this, "comment", by, body));
  }

  /** `commit` is the head that the reviewer's page showed. */
  review(by: string | null, body: string, state: ReviewState = "APPROVED", commit = this.head) {
    return this.#add(new Post(this, "review", by, body, { state, commit }));
  }

  /** GitHub wraps a lone inline comment in a review with no text. */
  inline(by: string, body: string, review = this.review(by, "", "COMMENTED")) {
    return this.#add(new Post(this, "inline", by, body, { review, commit: review.commit }));
  }

  botComments() {
    return this.posts.filter((post) => post.kind === "comment" && post.author.endsWith("[bot]"));
  }

  follow(
    { before, after, at, forced }: { before: string; after: string; at: string; forced: boolean },
    by: string,
  ) {
    this.head = after;
    this.baseCommit = this.repository.tip(this.base);
    this.updatedAt = at;
    if (forced) this.timeline.push({ type: "HeadRefForcePushedEvent", at, by, before, after });
    this.announce("synchronize", by, { before, after });
  }

  announce(action: Action, by: string, details: object = {}) {
    this.repository.emit("pull_request", by, {
      action,
      number: this.number,
      pull_request: pullShape(this),
      ...details,
    });
  }

  #act() {
    this.updatedAt = this.repository.world.stamp();
    return this.updatedAt;
  }

  #add(post: Post) {
    this.posts.push(post);
    post.announce("created", post.author);
    return post;
  }

  async #moveTo(parents: string[], files: Files, by: string, onto?: string) {
    const { git, world } = this.repository;
    const commit = await git.commit(
      parents,
      files,
      world.stamp(),
      onto ? await git.combine(onto, this.head) : undefined,
    );
    await this.source.moveBranch(this.branch, commit, by);
    return commit;
  }
}
