// Evaluates every pull request of a clone in turn, so that parses are shared as they are in an isolate.

import { evaluate } from "../../src/engine/evaluate.ts";
import { Clone } from "../../src/git/clone.ts";
import { gitEvidence } from "../../src/git/git-evidence.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { packs } from "../support/packs.ts";
import { cpuOf } from "./cpu.ts";
import { realPulls } from "./real-pulls.ts";

const isFromAThrow = ({ message }: { message: string }) =>
  message.startsWith("The check stopped on an error");

async function evaluateAll(directory: string, policyName: string) {
  const [clone, policy] = [new Clone(directory), await loadPolicy(`extends: ${policyName}`, packs)];
  const [times, crashed] = [[], []];
  for (const change of await realPulls(clone)) {
    const evidence = await gitEvidence(clone, change);
    const { ms, result } = await cpuOf(() => evaluate(evidence, { packs, policy }));
    times.push(ms);
    if (result.checks.some(({ findings }) => findings.some(isFromAThrow))) crashed.push(change.pull.number);
  }
  clone.close();
  console.log(JSON.stringify({ times, crashed }));
}

evaluateAll(...process.argv.slice(2));
