// Evaluates and records one change of a clone, as a pull request's object does.
import { Ledger } from "../../src/audit/ledger.ts";
import { Clone } from "../../src/evidence/git/clone.ts";
import { gitEvidence } from "../../src/evidence/git/git-evidence.ts";
import { recording } from "../../src/evidence/recorded.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { evaluate } from "../../src/verdict/evaluate.ts";
import { MemoryStorage } from "../audit/memory.ts";

async function record(directory: string, policy: string, change: string) {
  const clone = new Clone(directory);
  const { evidence, exchanges } = recording(await gitEvidence(clone, JSON.parse(change)));
  const evaluation = await evaluate(evidence, { policy: loadPolicy(`extends: ${policy}`) });
  const ledger = new Ledger(new MemoryStorage(), { repositoryId: 1, repository: "example/clone", pr: 1 });
  ledger.recordVerdict(evaluation, exchanges);
  clone.close();
}

record(...process.argv.slice(2));
