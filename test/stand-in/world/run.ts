import { runShape } from "../shapes.ts";
import type { Repository } from "./repository.ts";

type Conclusion = "success" | "failure" | "skipped" | "cancelled" | "neutral" | "timed_out";

export interface JobOptions {
  name: string;
  /** `success` by default; null for a job that is still going. */
  conclusion?: Conclusion | null;
}

export interface RunOptions {
  /** The file's name, such as `test.yml`. */
  workflow: string;
  commit: string;
  id?: number;
  title?: string;
  event?: string;
  branch?: string;
  jobs?: JobOptions[];
  /** Files by name, for each artifact by name. */
  artifacts?: Record<string, Record<string, string>>;
  completed?: boolean;
  /** It ends with no jobs, as when the workflow's file is not valid. */
  failsToStart?: boolean;
}

export class Run {
  readonly repository: Repository;
  readonly id: number;
  readonly workflow: string;
  readonly commit: string;
  readonly title: string;
  readonly event: string;
  readonly branch: string;
  readonly createdAt: string;
  readonly artifacts: { id: number; name: string; files: Record<string, string>; expired: boolean }[];
  jobs: {
    id: number;
    name: string;
    attempt: number;
    conclusion: Conclusion | null;
    startedAt: string;
    completedAt?: string;
  }[] = [];
  attempt = 1;
  updatedAt = "";
  completed = false;
  readonly #failsToStart: boolean;

  constructor(repository: Repository, options: RunOptions) {
    const { world } = repository;
    const pull = [...repository.pulls.values()].find(({ head }) => head === options.commit);
    this.repository = repository;
    this.id = options.id ?? 30_000_000_000 + world.nextId();
    this.workflow = options.workflow;
    this.#failsToStart = options.failsToStart ?? false;
    this.commit = options.commit;
    this.title = options.title ?? pull?.title ?? options.workflow;
    this.event = options.event ?? "pull_request";
    this.branch = options.branch ?? pull?.branch ?? repository.defaultBranch;
    this.createdAt = world.stamp();
    this.artifacts = Object.entries(options.artifacts ?? {}).map(([name, files]) => ({
      id: world.nextId(),
      name,
      files,
      expired: false,
    }));
    this.#setJobs(options.jobs ?? []);
    this.#announce("requested");
    if (options.completed ?? true) this.complete();
  }

  get url() {
    return `${this.repository.url}/actions/runs/${this.id}`;
  }

  /** The newest attempt of each job. */
  get latestJobs() {
    return [...new Map(this.jobs.map((job) => [job.name, job])).values()];
  }

  get conclusion(): Conclusion | "startup_failure" | null {
    if (this.completed && this.#failsToStart && this.jobs.length === 0) return "startup_failure";
    const worstFirst = ["failure", "timed_out", "cancelled", "success", "neutral"] as const;
    const worst = worstFirst.find((each) => this.latestJobs.some((job) => job.conclusion === each));
    return this.completed ? (worst ?? "skipped") : null;
  }

  /** Ends the attempt, with these jobs in place of those that it had. */
  complete(jobs?: JobOptions[]) {
    if (jobs) this.#setJobs(jobs);
    for (const job of this.jobs) {
      job.conclusion ??= "success";
      job.completedAt ??= this.repository.world.stamp({ act: false });
    }
    this.completed = true;
    this.#announce("completed");
  }

  /** Runs some jobs again, as a new attempt. */
  rerun(jobs: JobOptions[], { completed = true } = {}) {
    this.attempt++;
    this.completed = false;
    this.#setJobs(jobs);
    this.#announce("in_progress");
    if (completed) this.complete();
  }

  #setJobs(jobs: JobOptions[]) {
    const { world } = this.repository;
    const started = { attempt: this.attempt, startedAt: world.stamp({ act: this.attempt > 1 }) };
    this.jobs = [
      ...this.jobs.filter(({ attempt }) => attempt < this.attempt),
      ...jobs.map(({ name, conclusion = "success" }) => ({
        id: world.nextId(),
        name,
        conclusion,
        ...started,
      })),
    ];
  }

  #announce(action: "requested" | "in_progress" | "completed") {
    this.updatedAt = this.repository.world.stamp({ act: false });
    this.repository.emit("workflow_run", "github-actions[bot]", {
      action: action as "requested",
      workflow_run: runShape(this),
    });
  }
}
