// palantir/policy-bot and this Worker on one job: a change to config/ needs a team's approval and a green workflow.
import { setTimeout as sleep } from "node:timers/promises";
import { POLICY_PATH } from "../../src/core/policy-schema.ts";
import { deployLocally } from "../demo/local-deployment.ts";
import type { Call } from "../stand-in/faults.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import type { Repository } from "../stand-in/world/repository.ts";
import { CONFIG_PATH, config, runTests } from "../worker/service-repository.ts";
import { describeCalls, LATENCY_MS, quietFor } from "./calls.ts";
import { type Figures, spread } from "./measure.ts";
import { startPolicyBot } from "./policy-bot-server.ts";

const ROUNDS = { cold: 5, warm: 11 };
const QUIET_MS = 6 * LATENCY_MS;
const PATIENCE_MS = 30_000;
/** Longer than the API's usual lag, so that the Worker has no reason to look twice. */
const BETWEEN_ACTS_MS = 60_000;
const TEAM = "example/operators";

const OUR_POLICY = `required: { paths: "config/**" }
checklists:
  change:
    template: .github/pull_request_template.md
    filled-by: author
    signers: { operators: { members: "@${TEAM}" } }
checks:
  tests: { uses: workflow-run, with: { workflow: test.yml } }
`;

// The option spares it a read of the commits, for a rule that our policy does not have either.
const THEIR_POLICY = `policy:
  approval: [config, anything else]
approval_rules:
  - name: config
    if: { changed_files: { paths: ["^config/"] } }
    options: { allow_non_author_contributor: true }
    requires:
      count: 1
      teams: [${TEAM}]
      conditions: { has_workflow_result: { workflows: [.github/workflows/test.yml] } }
  - name: anything else
`;

const FILES = {
  [POLICY_PATH]: OUR_POLICY,
  ".policy.yml": THEIR_POLICY,
  ".github/pull_request_template.md": "Say what changes, and why.\n",
  ".github/workflows/test.yml": "on: pull_request\n",
  ...config("api:1"),
};

interface Bot {
  github: StandIn;
  log: string[];
  /** Lets time pass, for a bot that goes by it. */
  skip(ms: number): Promise<void>;
  /** The state of what it last posted on the head. */
  stateOf(pull: Pull): string | undefined;
  close(): Promise<void>;
}

async function startOurs(): Promise<Bot> {
  const deployment = await deployLocally({ at: new Date().toISOString(), latencyMs: LATENCY_MS });
  const stateOf = ({ repository, head }: Pull) => {
    const run = repository.checkRun(head);
    return run && (run.conclusion ?? "pending");
  };
  return { ...deployment, stateOf };
}

async function startTheirs(binary: string): Promise<Bot> {
  const github = new StandIn({ webhook: fetch, latencyMs: LATENCY_MS });
  await github.listen();
  const { log, stop } = await startPolicyBot(binary, github).catch(async (error) => {
    await github.close();
    throw error;
  });
  return {
    github,
    log,
    skip: async () => {},
    stateOf: ({ repository, head }) => repository.statuses.findLast(({ commit }) => commit === head)?.state,
    close: () => stop().then(() => github.close()),
  };
}

async function withBot<Result>(
  start: () => Promise<Bot>,
  work: (bot: Bot, repository: Repository) => Promise<Result>,
) {
  const bot = await start();
  try {
    const roles = { operator: "write", writer: "write", author: "write" } as const;
    bot.github.teams.set(TEAM, ["operator"]);
    return await work(bot, await bot.github.addRepository("example/service", { files: FILES, roles }));
  } finally {
    await bot.close();
  }
}

interface Handled {
  /** From the delivery until the status took effect, or else until the last call was answered. */
  ms: number;
  /** Those that began by then. */
  calls: Call[];
  later: number;
}

/** Sends the newest delivery of that event and no other. With `until`, the bot must come to post such a state. */
async function handle(bot: Bot, event: string, until?: () => boolean): Promise<Handled> {
  const { github } = bot;
  const sent = github.attempts.map(({ delivery }) => delivery);
  const delivery = [...sent, ...github.outbox.splice(0)].findLast((each) => each.event === event);
  await bot.skip(BETWEEN_ACTS_MS);
  const [first, started] = [github.calls.length, github.now()];
  let posted: { at: number; count: number } | undefined;
  github.onWrite = () => {
    if (until?.()) posted ??= { at: github.now(), count: github.calls.length };
  };
  await github.deliver(delivery);
  const isWaiting = () => (until ? !posted : github.calls.length === first);
  while (isWaiting() && github.now() - started < PATIENCE_MS) await sleep(LATENCY_MS);
  const problems = [...github.unknownRoutes, ...(isWaiting() ? [`No right answer to ${event}.`] : [])];
  if (problems.length > 0) throw new Error([...problems, "The log ends:", ...bot.log.slice(-5)].join("\n"));
  await quietFor(QUIET_MS, github);
  const { at, count } = posted ?? { at: github.calls.at(-1).at + LATENCY_MS, count: github.calls.length };
  return { ms: at - started, calls: github.calls.slice(first, count), later: github.calls.length - count };
}

async function open(repository: Repository, tests: "success" | "failure" | null, path = CONFIG_PATH) {
  const files = { [path]: `image: api:${repository.pulls.size + 2}\n` };
  const pull = await repository.open({ author: "author", body: "Moves to the next image.", files });
  if (tests) runTests(pull, tests);
  return pull;
}

function approve(bot: Bot, pull: Pull) {
  pull.review("operator", "");
  return handle(bot, "pull_request_review", () => bot.stateOf(pull) === "success");
}

/** The approval is the first thing that a new process or isolate hears of. */
async function timeCold(bot: Bot, repository: Repository) {
  return approve(bot, await open(repository, "success"));
}

/** The bot has seen the pull request open. Afterwards come two deliveries that change nothing. */
async function timeWarm(bot: Bot, repository: Repository) {
  const pull = await open(repository, "success");
  await handle(bot, "pull_request", () => bot.stateOf(pull) === "pending");
  const approved = await approve(bot, pull);
  const repeated = await handle(bot, "pull_request_review");
  pull.comment("author", "Thanks.");
  const remark = await handle(bot, "issue_comment");
  if (bot.stateOf(pull) !== "success") throw new Error("The approval did not last.");
  return { approved, repeated, remark };
}

const CASES = [
  { name: "no approval", tests: "success" },
  { name: "an approval from outside the team", tests: "success", approver: "writer" },
  { name: "a failed workflow", tests: "failure", approver: "operator" },
  { name: "no run", tests: null, approver: "operator" },
  { name: "other files", tests: null, path: "notes.txt", passes: true },
] as const;

/** A bot that approved everything would be fast too. */
async function checkAnswers(bot: Bot, repository: Repository) {
  const answers = [];
  for (const { name, tests, approver, path, passes } of CASES) {
    const pull = await open(repository, tests, path);
    if (approver) pull.review(approver, "");
    await handle(bot, approver ? "pull_request_review" : "pull_request", () => !!bot.stateOf(pull));
    const state = bot.stateOf(pull);
    if (!(passes ? ["success"] : ["pending", "failure"]).includes(state))
      throw new Error(`With ${name}, the state is ${state}.`);
    answers.push(`${name}: ${state}`);
  }
  return answers.join("; ");
}

function describe(runs: Handled[]) {
  const later = Math.max(...runs.map((run) => run.later));
  const calls = describeCalls(runs.map((run) => run.calls));
  return `${spread(runs.map(({ ms }) => ms))}; calls ${calls}${later ? `; ${later} more afterwards` : ""}`;
}

export async function benchPolicyBot(binary: string): Promise<Figures> {
  const starts = { "policy-bot": () => startTheirs(binary), "signoff-bot": startOurs };
  const figures: Figures = {};
  for (const [name, start] of Object.entries(starts)) {
    const [cold, warm] = [[], []];
    // This goes first, so that the stand-in has parsed each bot's queries before anything is timed.
    await withBot(start, async (...given) => {
      figures[`${name}, answers`] = await checkAnswers(...given);
      for (let round = 0; round < ROUNDS.warm; round++) warm.push(await timeWarm(...given));
    });
    for (let round = 0; round < ROUNDS.cold; round++) cold.push(await withBot(start, timeCold));
    figures[`${name}, cold`] = describe(cold);
    figures[`${name}, warm`] = describe(warm.map(({ approved }) => approved));
    figures[`${name}, the approval delivered again`] = describe(warm.map(({ repeated }) => repeated));
    figures[`${name}, a comment that changes nothing`] = describe(warm.map(({ remark }) => remark));
  }
  return figures;
}
