import assert from "node:assert/strict";
import { exportText } from "../../src/records/export.ts";
import { replay } from "../../src/records/replay.ts";
import type { Random } from "../model/random.ts";
import { packs } from "../support/packs.ts";
import type { Stage } from "./stage.ts";
import type { Witness } from "./witness.ts";

/** Each spoils one record of a parsed export. */
const TAMPERINGS = {
  "an altered record": ({ records }, random: Random) => {
    random.pick(records).entry.at = "2026-01-01T00:00:00.000Z";
  },
  "a removed record": ({ records }, random: Random) => records.splice(random.below(records.length), 1),
  "altered evidence": ({ blobs }, random: Random) => {
    blobs[random.pick(Object.keys(blobs))] += " ";
  },
};

async function exportOf({ records, read }: Awaited<ReturnType<Stage["archived"]>>) {
  const { digest, entry } = records.at(-1);
  let text = "";
  for await (const piece of exportText({ seq: entry.seq, digest }, records, read)) text += piece;
  return text;
}

/** The archive must hold all that was published, replay to the same, and show tampering. Gives how many replayed. */
export async function checkRecords(stage: Stage, { pull, publications }: Witness, random: Random) {
  const archived = await stage.archived(pull);
  const { records } = archived;
  for (const { verdict, head, digest } of publications) {
    const entry = records.find((record) => record.digest === digest)?.entry;
    // One withdrawal may go to two heads: the one that was delivered, and the last that was evaluated.
    assert(
      entry?.verdict === verdict && (entry.head === head || verdict === "PENDING"),
      `#${pull.number}: ${verdict} on ${head} has no record.`,
    );
  }
  if (records.length === 0) return 0;
  const last = records.at(-1).entry.kind;
  const ending = { open: "verdict", closed: "close", merged: "merge" }[pull.state];
  assert.equal(last, ending, `#${pull.number} is ${pull.state}, and its last record is of a ${last}.`);

  const text = await exportOf(archived);
  const { breaks, verdicts } = await replay(text, { packs });
  assert.deepEqual(breaks, []);
  for (const { record, differences } of verdicts)
    assert.deepEqual(
      differences,
      [],
      `#${pull.number}: record ${record.entry.seq} replays as ${JSON.stringify(differences)}.`,
    );

  const parsed = JSON.parse(text);
  const what = random.pick(Object.keys(TAMPERINGS).slice(0, verdicts.length > 0 ? undefined : -1));
  TAMPERINGS[what](parsed, random);
  const tampered = await replay(JSON.stringify(parsed), { packs });
  assert(tampered.breaks.length > 0, `#${pull.number}: ${what} went unnoticed.`);
  return verdicts.length;
}
