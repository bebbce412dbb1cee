import { findMerges } from "../../src/cli/audit/from-clone.ts";
import { recording } from "../../src/core/evidence/recorded.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { gitEvidence } from "../../src/git/git-evidence.ts";
import { Ledger } from "../../src/records/ledger.ts";
import { MemoryArchive, MemoryStorage } from "../records/memory.ts";
import { loadPolicy } from "../support/all-packs.ts";
import { packs } from "../support/packs.ts";
import type { Figures } from "./measure.ts";
import { POLICY, withClone } from "./on-a-clone.ts";

const SINCE = "2026-08-01";

/** Records one verdict for each merge of a clone, and measures the compressed evidence that they leave together. */
export async function benchRecordSize(directory: string): Promise<Figures> {
  const policy = loadPolicy(`extends: ${POLICY}`);
  const archive = new MemoryArchive();
  let bytesRead = 0;
  return withClone(directory, async (clone) => {
    const { merges } = await findMerges(clone, await clone.resolve("HEAD"), { since: SINCE });
    for (const { pr, parent, commit, mergedAt } of merges) {
      const change = { base: parent, head: commit, at: mergedAt, pull: { number: pr } };
      const { evidence, exchanges } = recording(await gitEvidence(clone, change));
      const ledger = new Ledger(new MemoryStorage(), { repositoryId: 1, repository: "example/clone", pr });
      ledger.recordVerdict(await evaluate(evidence, { packs, policy }), exchanges);
      await ledger.copyTo(archive);
      bytesRead += Buffer.byteLength(JSON.stringify(exchanges));
    }
    const stored = [...archive.blobs.values()].flat().reduce((sum, part) => sum + part.length, 0);
    const perVerdict = (bytes: number) => Math.round(bytes / merges.length);
    return {
      Verdicts: merges.length,
      "Bytes read for each": perVerdict(bytesRead),
      "Bytes stored for each": perVerdict(stored),
      "Rows that hold them": perVerdict([...archive.blobs.values()].flat().length),
    };
  });
}
