// The library entry. Whatever is exported here keeps working in later releases.

import type { Pack } from "./core/pack.ts";
import { evaluate as evaluateEvidence } from "./engine/evaluate.ts";
import type { Evaluation } from "./engine/evaluation.ts";
import { Clone } from "./git/clone.ts";
import { gitEvidence } from "./git/git-evidence.ts";
import { withBuiltInPacks } from "./packs/built-in.ts";
import { loadPolicy } from "./policy/load.ts";

export * from "./pack-basics.ts";
export type { Checklist } from "./signoff/checklist/checklist.ts";
export { parseChecklist } from "./signoff/checklist/parse-checklist.ts";
export type { Evaluation };

/** A change in a local clone. The fields are the flags of `signoff check`. */
export interface EvaluateInput {
  repo: string;
  base: string;
  head: string;
  rules?: string;
  pr?: number;
  at?: Date;
  signoff?: { signer: string; body: string };
  title?: string;
  /** The text of the pull request's description. */
  description?: string;
  author?: string;
  labels?: readonly string[];
  /** Logins that approved `head`. */
  approvedBy?: readonly string[];
  /** The policy's YAML, such as `extends: starter`. By default, the repository's own. */
  policy?: string;
  only?: readonly string[];
  /** Packs of your own, as `--pack` adds them. */
  packs?: readonly Pack[];
}

const builtIn = withBuiltInPacks();

/** Gives what `signoff check --format json` prints, with no network. */
export async function evaluate(input: EvaluateInput): Promise<Evaluation> {
  const { repo, base, head, rules, pr = null, at = new Date(), signoff, only } = input;
  const { title, description: body, author = null, labels = [], approvedBy } = input;
  const packs = input.packs ? withBuiltInPacks(input.packs) : builtIn;
  const policy = input.policy === undefined ? undefined : await loadPolicy(input.policy, packs, "policy");
  const clone = new Clone(repo);
  try {
    const evidence = await gitEvidence(clone, {
      base,
      head,
      rules,
      signoff,
      at: at.toISOString(),
      approvedBy,
      pull: { number: pr, title, body, author, labels: [...labels] },
    });
    return await evaluateEvidence(evidence, { packs, policy, only });
  } finally {
    clone.close();
  }
}
