// Reads one pull request from the stand-in, and evaluates and records it, within the limits that the Worker sets.

import { recording } from "../../src/core/evidence/recorded.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { tokenClient } from "../../src/github/client.ts";
import { gitHubPull } from "../../src/github/read/github-pull.ts";
import { ReadBudget } from "../../src/github/read/read-budget.ts";
import { Ledger } from "../../src/records/ledger.ts";
import { MAX_CHARACTERS_HELD } from "../../src/worker/evaluation-queue.ts";
import { MemoryStorage } from "../records/memory.ts";
import { packs } from "../support/packs.ts";

async function read(apiUrl: string, token: string, repository: string) {
  const options = { now: new Date().toISOString(), budget: new ReadBudget(MAX_CHARACTERS_HELD) };
  const source = gitHubPull(tokenClient(token, { apiUrl }).reader(), { repository, number: 1 }, options);
  const { evidence, exchanges } = recording(source.evidence);
  const evaluation = await evaluate(evidence, { packs });
  new Ledger(new MemoryStorage(), { repositoryId: 1, repository, pr: 1 }).recordVerdict(
    evaluation,
    exchanges,
  );
  const failure = exchanges.find((each) => each.failure)?.failure;
  if (failure) throw failure;
  return evaluation.verdict;
}

read(...process.argv.slice(2)).then(console.log, (error) =>
  console.log(/ \d+ MB/.test(error.message) ? "refused" : error.message),
);
