// Evaluates and records one change of a clone, as a pull request's object does.

import { recording } from "../../src/core/evidence/recorded.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { Clone } from "../../src/git/clone.ts";
import { gitEvidence } from "../../src/git/git-evidence.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { Ledger } from "../../src/records/ledger.ts";
import { MemoryStorage } from "../records/memory.ts";

import { packs } from "../support/packs.ts";

async function record(directory: string, policy: string, change: string) {
  const clone = new Clone(directory);
  const { evidence, exchanges } = recording(await gitEvidence(clone, JSON.parse(change)));
  const evaluation = await evaluate(evidence, {
    packs,
    policy: await loadPolicy(`extends: ${policy}`, packs),
  });
  const ledger = new Ledger(new MemoryStorage(), { repositoryId: 1, repository: "example/clone", pr: 1 });
  ledger.recordVerdict(evaluation, exchanges);
  clone.close();
}

record(...process.argv.slice(2));
