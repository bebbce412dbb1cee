import { MINUTE, SECOND } from "../../src/worker/durations.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import type { Repository } from "../stand-in/world/repository.ts";
import { InProcess } from "./in-process.ts";
import { checkOn } from "./published.ts";
import { addServiceRepository, CODEOWNERS_PATH, config, openTested, SIGNOFF } from "./service-repository.ts";

const CRON_INTERVAL = 10 * MINUTE;
const STEP = 5 * SECOND;

export const isGreen = (pull: Pull) => checkOn(pull) === "success";

/** An installation on many small repositories, with a quota, and with cron running every ten minutes. */
export class LargeInstallation {
  readonly worker = new InProcess();
  readonly github = this.worker.github;
  readonly repositories: Repository[] = [];
  #cronAt = 0;

  constructor(quota: number) {
    this.github.quota.limit = quota;
  }

  /** Call it before `install`. The first `signed` pull requests have a valid sign-off. */
  async addRepository(open: number, signed: number) {
    const repository = await addServiceRepository(
      this.github,
      {},
      false,
      `example/service-${this.repositories.length}`,
    );
    this.repositories.push(repository);
    const pulls: Pull[] = [];
    for (let index = 0; index < open; index++)
      pulls.push(await openTested(repository, { files: config(`api:2.${index}`) }));
    for (const pull of pulls.slice(0, signed)) pull.review("owner", SIGNOFF);
    return { repository, pulls, signed: pulls.slice(0, signed) };
  }

  /** Gives the time until every pull request has a check. */
  install() {
    this.github.install(this.repositories);
    this.#cronAt = this.worker.now() + CRON_INTERVAL;
    const pulls = this.repositories.flatMap((repository) => [...repository.pulls.values()]);
    return this.timeUntil(() => pulls.every((pull) => checkOn(pull)), MINUTE);
  }

  /** A push that takes `owner` out of CODEOWNERS. */
  replaceOwner(repository: Repository) {
    return repository.commit("main", { [CODEOWNERS_PATH]: "/config/ @writer\n" });
  }

  /** Dismisses a sign-off, and leaves no trace of the delivery, not even in GitHub's log. */
  dismissUnannounced(pull: Pull) {
    const waiting = this.github.outbox.length;
    pull.posts.find(({ kind }) => kind === "review")?.dismiss("maintainer");
    this.github.outbox.length = waiting;
  }

  async pass(ms: number) {
    for (const end = this.worker.now() + ms; this.worker.now() < end; ) {
      if (this.worker.now() >= this.#cronAt) {
        this.#cronAt += CRON_INTERVAL;
        await this.worker.cron();
      }
      await this.github.deliverAll();
      await this.worker.pass(Math.min(end, this.#cronAt) - this.worker.now());
    }
  }

  /** Stops a few seconds after a cron run, which is the worst time to lose a delivery. */
  passCron() {
    return this.pass(this.#cronAt - this.worker.now() + STEP);
  }

  /** Infinity if it is still not so after a day. */
  async timeUntil(isSo: () => boolean, step = STEP) {
    const start = this.worker.now();
    while (!isSo() && this.worker.now() - start < 24 * 60 * MINUTE) await this.pass(step);
    return isSo() ? this.worker.now() - start : Number.POSITIVE_INFINITY;
  }

  async costOf(ms: number) {
    const { core, graphql } = this.github.quota.spent;
    const evaluations = this.worker.logged("evaluation.finished").length;
    await this.pass(ms);
    return {
      calls: this.github.quota.spent.core - core,
      points: this.github.quota.spent.graphql - graphql,
      evaluations: this.worker.logged("evaluation.finished").length - evaluations,
    };
  }
}
