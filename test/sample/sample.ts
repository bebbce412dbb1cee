import type { Files } from "../stand-in/git/memory-git.ts";
import type { StandIn } from "../stand-in/stand-in.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import type { Repository } from "../stand-in/world/repository.ts";
import { signoffText, templateFile } from "./checklist.ts";
import * as files from "./files.ts";
import { type Benchmark, CHANGELOG, MASTER, MODELS, PEOPLE } from "./files.ts";

export const SAMPLE_NAME = "example/bench";
/** The sample's rules are those in force on this day. */
export const SAMPLE_TIME = "2026-08-21T16:00:00.000Z";

export interface Proposal extends Benchmark {
  /** Further files of the pull request. */
  also?: (pr: number) => Files;
}

/** A private benchmark repository under InferenceX's August policy, and what people do in it. */
export class Sample {
  readonly repository: Repository;
  readonly #benchmarks = new Map<Pull, Benchmark>();

  private constructor(repository: Repository) {
    this.repository = repository;
  }

  static async addTo(github: StandIn) {
    github.images.add(`docker.io/${files.IMAGE}`);
    await github.addRepository("vllm-project/recipes", { files: files.UPSTREAM_RECIPES, installed: false });
    const repository = await github.addRepository(SAMPLE_NAME, {
      private: true,
      files: files.firstFiles(`${github.serverUrl}/${SAMPLE_NAME}`),
      roles: {
        [PEOPLE.maintainer]: "maintain",
        [PEOPLE.owner]: "write",
        [PEOPLE.secondOwner]: "write",
        [PEOPLE.author]: "write",
      },
    });
    await repository.commit("main", { [files.TEMPLATE]: templateFile() }, PEOPLE.maintainer);
    return new Sample(repository);
  }

  /** Opens a pull request that adds one benchmark: its config, its script and its changelog entry. */
  async propose(proposal: Proposal) {
    const { repository } = this;
    const number = Math.max(100, ...repository.pulls.keys()) + 1;
    const { prefix, precision = "fp8", hardware } = proposal;
    const title = `Add ${MODELS[prefix]} ${precision.toUpperCase()} on ${hardware.toUpperCase()} with vLLM`;
    const pull = await repository.open({
      number,
      title,
      body: `${title}, for the 8k1k scenario.`,
      author: PEOPLE.author,
      labels: ["full-sweep-fail-fast"],
      files: {
        [MASTER]: await this.#extended(MASTER, files.masterEntry(proposal)),
        [CHANGELOG]: await this.#extended(
          CHANGELOG,
          files.changelogEntry(proposal, title, `${repository.url}/pull/${number}`),
        ),
        [files.scriptPath(proposal)]: files.script(proposal),
        ...proposal.also?.(number),
      },
    });
    this.#benchmarks.set(pull, proposal);
    return pull;
  }

  /** Runs the sweep on the head, and asks for it to be reused at the merge. */
  sweep(pull: Pull, { skipped = false, score = 0.96 } = {}) {
    const { prefix, precision = "fp8", hardware } = this.#benchmarkOf(pull);
    const job = (group: string, concurrency: number) => ({
      name: `${group} / p1.000 | ${prefix} ${precision} ${hardware} vllm TP8 c${concurrency}`,
      conclusion: skipped ? ("skipped" as const) : ("success" as const),
    });
    const config = { model_prefix: prefix, hw: hardware.toUpperCase(), framework: "vllm", precision };
    const result = {
      spec_decoding: "none",
      task: "gsm8k",
      isl: 8192,
      osl: 1024,
      conc: 32,
      score,
      score_se: 0.005,
    };
    const run = this.repository.addRun({
      workflow: "run-sweep.yml",
      commit: pull.head,
      jobs: [{ name: "setup" }, job("single-node 8k1k", 16), job("single-node 8k1k", 32), job("eval", 32)],
      artifacts: skipped
        ? {}
        : { eval_results_all: { "agg_eval_all.json": JSON.stringify([{ ...config, ...result }]) } },
    });
    pull.comment(PEOPLE.owner, `/reuse-sweep-run ${run.id}`);
    return run;
  }

  /** A code owner approves with the filled-in checklist, linking the latest run and the upstream recipe. */
  sign(
    pull: Pull,
    { signer = PEOPLE.owner, notes = [] as string[], items = undefined as string[] | undefined } = {},
  ) {
    const run = this.repository.runs.findLast(({ commit }) => commit === pull.head);
    const recipe = `https://recipes.vllm.ai/example/${MODELS[this.#benchmarkOf(pull).prefix]}`;
    const links = [...(run ? [`Sweep and evals: ${run.url}`] : []), `Recipe: ${recipe}`];
    return pull.review(signer, signoffText(signer, [...links, ...notes], items));
  }

  #benchmarkOf(pull: Pull) {
    const benchmark = this.#benchmarks.get(pull);
    if (!benchmark) throw new Error(`Pull request ${pull.number} was not opened with propose().`);
    return benchmark;
  }

  async #extended(path: string, addition: string) {
    const { git } = this.repository;
    const tree = await git.tree(this.repository.tip());
    return `${await git.blob(tree.get(path) ?? "")}\n${addition}`;
  }
}
