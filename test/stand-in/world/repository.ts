import type { EmitterWebhookEvent } from "@octokit/webhooks";
import type { Role } from "../../../src/core/evidence/facts.ts";
import type { Files, MemoryGit } from "../git/memory-git.ts";
import { checkRunShape, type PartOf, repositoryShape, userShape } from "../shapes.ts";
import { Pull, type PullOptions } from "./pull.ts";
import { Run, type RunOptions } from "./run.ts";
import type { World } from "./world.ts";

export const NO_COMMIT = "0".repeat(40);

export interface RepositoryOptions {
  files?: Files;
  roles?: Record<string, Role>;
  /** Whether the App is installed on it; by default it is. */
  installed?: boolean;
  private?: boolean;
}

export interface CheckRun {
  id: number;
  app: { id: number; slug: string };
  name: string;
  commit: string;
  status: "queued" | "in_progress" | "completed";
  conclusion: "success" | "failure" | "cancelled" | "neutral" | "skipped" | "stale" | "timed_out" | null;
  externalId: string | null;
  detailsUrl: string | null;
  output: { title: string; summary: string };
  annotations: { path: string; start_line: number; message: string }[];
}

/** A check run of another App. With a null conclusion it is still going. */
export function foreignCheckRun(
  run: Pick<CheckRun, "id" | "app" | "name" | "commit" | "conclusion">,
): CheckRun {
  const status = run.conclusion ? "completed" : "in_progress";
  return {
    ...run,
    status,
    externalId: null,
    detailsUrl: null,
    output: { title: "", summary: "" },
    annotations: [],
  };
}

export interface CommitStatus {
  commit: string;
  context: string;
  state: "pending" | "success" | "failure" | "error";
  by: string;
  url?: string;
  description?: string;
}

interface Activity {
  branch: string;
  before: string;
  after: string;
  at: string;
  forced: boolean;
  by: string;
}

type Event = Exclude<EmitterWebhookEvent["name"], `${string}.${string}`>;

export class Repository {
  readonly world: World;
  readonly git: MemoryGit;
  readonly id: number;
  /** `owner/name`. */
  readonly name: string;
  readonly defaultBranch = "main";
  readonly roles: Map<string, Role>;
  installed: boolean;
  private: boolean;
  readonly branches = new Map<string, string>();
  readonly tags = new Map<string, string>();
  readonly activity: Activity[] = [];
  readonly pulls = new Map<number, Pull>();
  readonly runs: Run[] = [];
  readonly checkRuns: CheckRun[] = [];
  /** Oldest first. */
  readonly statuses: CommitStatus[] = [];
  /** The numbers of its issues. */
  readonly issues = new Set<number>();
  queue: { pull: Pull; commit: string }[] = [];
  /** Where each tree id that was handed out points. */
  readonly trees = new Map<string, { commit: string; folder: string }>();

  constructor(world: World, name: string, git: MemoryGit, options: RepositoryOptions) {
    this.world = world;
    this.git = git;
    this.id = world.nextId();
    this.name = name;
    this.roles = new Map(Object.entries(options.roles ?? {}));
    this.installed = options.installed ?? true;
    this.private = options.private ?? false;
    world.repositories.set(name.toLowerCase(), this);
  }

  get url() {
    return `${this.world.serverUrl}/${this.name}`;
  }

  get owner() {
    return this.name.replace(/\/.*/, "");
  }

  tip(branch: string = this.defaultBranch) {
    const commit = this.branches.get(branch);
    if (!commit) throw new Error(`${this.name} has no branch ${branch}.`);
    return commit;
  }

  roleOf(login: string): Role {
    const granted = [...this.roles].find(([name]) => name.toLowerCase() === login.toLowerCase());
    return granted?.[1] ?? (this.private ? "none" : "read");
  }

  /** The commit that `HEAD`, a branch, a tag or a full id names. */
  async commitOf(name: string) {
    const branch = name === "HEAD" ? this.defaultBranch : name.replace(/^refs\/heads\//, "");
    const tip = this.branches.get(branch) ?? this.tags.get(name);
    return tip ?? (/^[0-9a-f]{40}$/.test(name) && (await this.git.has(name)) ? name : null);
  }

  /** Pushes one commit. A new branch starts from the default one. */
  async commit(branch: string, files: Files, by = "maintainer") {
    const parent = this.branches.get(branch) ?? this.branches.get(this.defaultBranch);
    const commit = await this.git.commit(parent ? [parent] : [], files, this.world.stamp());
    await this.moveBranch(branch, commit, by);
    return commit;
  }

  async moveBranch(branch: string, after: string, by = "maintainer") {
    const before = this.branches.get(branch) ?? NO_COMMIT;
    const created = before === NO_COMMIT;
    const forced = !created && (await this.git.mergeBase(before, after)) !== before;
    const files = created ? [] : await this.git.changedFiles(before, after);
    const paths = (...statuses: string[]) =>
      files.filter((file) => statuses.includes(file.status)).map((file) => file.path);
    const removed = [...paths("removed"), ...files.flatMap((file) => file.previousPath ?? [])];
    const commits = [{ id: after, added: paths("added", "renamed"), modified: paths("modified"), removed }];
    const push = { branch, before, after, forced, by, at: this.world.stamp() };
    this.branches.set(branch, after);
    this.activity.push(push);
    this.emit("push", by, {
      ref: `refs/heads/${branch}`,
      before,
      after,
      created,
      deleted: false,
      forced,
      commits,
    });
    for (const pull of this.openPullsFrom(branch)) pull.follow(push, by);
    for (const pull of forced ? this.pulls.values() : [])
      if (pull.state === "open" && pull.base === branch)
        pull.timeline.push({ type: "BaseRefForcePushedEvent", at: push.at, by, before, after });
  }

  /** Force-pushes a branch back by some commits, along first parents. */
  async rewind(branch: string, count = 1, by = "maintainer") {
    let commit = this.tip(branch);
    for (let step = 0; step < count; step++) commit = this.git.parentOf(commit);
    await this.moveBranch(branch, commit, by);
    return commit;
  }

  openPullsFrom(branch: string) {
    return [...this.world.repositories.values()]
      .flatMap((repository) => [...repository.pulls.values()])
      .filter((pull) => pull.state === "open" && pull.source === this && pull.branch === branch);
  }

  async open(options: PullOptions) {
    const number = options.number ?? Math.max(0, ...this.pulls.keys()) + 1;
    const { author, base = this.defaultBranch, branch = `topic-${number}` } = options;
    const source = options.fork ? this.#forkOf(author) : this;
    const head = options.head
      ? await this.git.resolve(options.head)
      : options.files || !source.branches.has(branch)
        ? await this.git.commit([this.tip(base)], options.files ?? {}, this.world.stamp())
        : source.tip(branch);
    if (options.message) this.git.messages.set(head, { message: options.message, by: author });
    if (source.branches.get(branch) !== head) await source.moveBranch(branch, head, author);
    const pull = new Pull(this, source, { ...options, number, base, branch });
    this.pulls.set(number, pull);
    pull.announce("opened", author);
    return pull;
  }

  /** Makes a stack of pull requests that each target the branch of the one before. */
  stack(pulls: Pull[], by = "maintainer") {
    const stack = { base: pulls[0]?.base ?? this.defaultBranch, layers: pulls.map(({ number }) => number) };
    for (const pull of pulls) pull.stack = stack;
    this.world.stamp();
    for (const pull of pulls) pull.announce("stacked", by);
  }

  /** GitHub sends no delivery for this. */
  unstack(pulls: Pull[]) {
    for (const pull of pulls) pull.stack = null;
  }

  addRun(options: RunOptions) {
    const run = new Run(this, options);
    this.runs.push(run);
    return run;
  }

  /** Another App, named by its slug, reports a check run. */
  addCheckRun(slug: string, fields: Pick<CheckRun, "name" | "commit" | "conclusion">) {
    const run = foreignCheckRun({
      id: this.world.nextId(),
      app: { id: userShape(slug).id, slug },
      ...fields,
    });
    this.checkRuns.push(run);
    this.world.stamp();
    const check_run = checkRunShape(this, run);
    if (run.conclusion) this.emit("check_run", `${slug}[bot]`, { action: "completed", check_run });
    else this.emit("check_run", `${slug}[bot]`, { action: "created", check_run });
    return run;
  }

  addStatus(status: CommitStatus) {
    this.statuses.push(status);
    this.world.stamp();
    this.emit("status", status.by, { sha: status.commit, context: status.context, state: status.state });
  }

  /** Replaces the merge queue, and gives the commit that holds all of it. */
  async enqueue(pulls: Pull[]) {
    this.queue = [];
    let tip = this.tip(pulls[0]?.base);
    for (const pull of pulls) {
      const base = tip;
      tip = await this.git.commit(
        [base, pull.head],
        {},
        this.world.stamp(),
        await this.git.combine(base, pull.head),
      );
      this.queue.push({ pull, commit: tip });
      const head_ref = `refs/heads/gh-readonly-queue/${pull.base}/pr-${pull.number}-${base}`;
      const merge_group = { head_sha: tip, head_ref, base_sha: base, base_ref: `refs/heads/${pull.base}` };
      this.emit("merge_group", pull.author, { action: "checks_requested", merge_group });
    }
    return tip;
  }

  /** The check run that GitHub shows: the latest of its name. */
  checkRun(commit: string, name?: string) {
    return this.checkRuns.findLast((run) => run.commit === commit && (!name || run.name === name));
  }

  rerequest(run: CheckRun, by: string) {
    this.emit("check_run", by, { action: "rerequested", check_run: checkRunShape(this, run) });
  }

  emit<Name extends Event>(
    event: Name,
    sender: string,
    payload: PartOf<EmitterWebhookEvent<Name>["payload"]>,
  ) {
    if (!this.installed || !this.world.events.includes(event)) return;
    this.world.enqueueDelivery(event, {
      ...(payload as object),
      repository: repositoryShape(this),
      sender: userShape(sender),
      installation: { id: this.world.installationId },
    });
  }

  #forkOf(owner: string) {
    const name = this.name.replace(/^[^/]+/, owner);
    const known = this.world.repositories.get(name.toLowerCase());
    return known ?? new Repository(this.world, name, this.git, { installed: false, private: this.private });
  }
}
