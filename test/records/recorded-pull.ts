import { recording } from "../../src/core/evidence/recorded.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { Ledger } from "../../src/records/ledger.ts";
import type { EarlierText } from "../../src/records/post-history.ts";
import { packs } from "../support/packs.ts";
import { type Scenario, scenarioEvidence } from "../support/scenario.ts";
import { MemoryStorage } from "./memory.ts";

export const POLICY = `
checklists:
  release:
    template: CHECKLIST.md
    opener: I sign this release
    items:
      tests: { match: tests pass }
checks:
  template:
  tests:
    uses: command
    verifies: tests
    with: { command: /tests-ok, missing: fail }
`;

const TEMPLATE = "I sign this release:\n- [ ] The tests pass\n- [ ] The notes are written\n";
export const SIGNOFF = TEMPLATE.replaceAll("[ ]", "[x]");

export const UNSIGNED = {
  base: { ".github/signoff.yaml": POLICY, "CHECKLIST.md": TEMPLATE },
  head: { "app.txt": "new" },
  roles: { owner: "write", boss: "admin" },
  pull: { title: "Ship it" },
} satisfies Scenario;
export const REJECTED = { ...UNSIGNED, posts: [{ body: SIGNOFF }] } satisfies Scenario;
export const APPROVED = { ...UNSIGNED, posts: [{ body: SIGNOFF }, { body: "/tests-ok" }] } satisfies Scenario;

/** A ledger, and a way to evaluate scenarios into it as the Worker does. */
export function recordedPull({ repositoryId = 1, repository = "example/bench", pr = 7 } = {}) {
  const storage = new MemoryStorage();
  const ledger = new Ledger(storage, { repositoryId, repository, pr });
  async function judge(scenario: Scenario, earlier?: EarlierText[]) {
    const pull = { ...scenario.pull, repository, number: pr };
    const { evidence, exchanges } = recording(scenarioEvidence({ ...scenario, pull }));
    return ledger.recordVerdict(await evaluate(evidence, { packs }), exchanges, earlier);
  }
  return { storage, ledger, judge };
}
