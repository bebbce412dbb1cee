import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import type { Evidence } from "../../../src/core/evidence/evidence.ts";
import { recordedEvidence, recording } from "../../../src/core/evidence/recorded.ts";
import { EvidenceError } from "../../../src/text/evidence-error.ts";
import { BASE, scenarioEvidence } from "../../support/scenario.ts";

const throughJson = (value) => JSON.parse(JSON.stringify(value));

test("each question is asked and noted once, and answered the same from the record", async () => {
  const { evidence, exchanges } = recording(scenarioEvidence({ base: { "a.txt": "text" } }));
  const read = (from: Evidence) =>
    Promise.all(["a.txt", "a.txt", "absent"].map((path) => from.file(BASE, path)));
  const answers = await read(evidence);
  expect(exchanges).toHaveLength(2);
  expect(answers).toMatchObject([{ text: "text" }, { text: "text" }, null]);
  expect(await read(recordedEvidence(throughJson(exchanges)).evidence)).toEqual(answers);
});

test("of two failures, the one that came first comes first again, with its kind and details", async () => {
  const expired = new EvidenceError("unreadable", "Expired.", { path: "a.json", line: 3 });
  const source = {
    jobs: () => sleep(5).then(() => Promise.reject(new TypeError("Broken."))),
    artifacts: () => Promise.reject(expired),
  };
  const { evidence, exchanges } = recording(scenarioEvidence({ evidence: source }));
  await Promise.allSettled([evidence.jobs("1"), evidence.artifacts("1")]);

  const replayed = recordedEvidence(throughJson(exchanges)).evidence;
  await expect(Promise.all([replayed.jobs("1"), replayed.artifacts("1")])).rejects.toMatchObject({
    kind: "unreadable",
    message: "Expired.",
    details: { path: "a.json", line: 3 },
  });
  await expect(replayed.jobs("1")).rejects.toThrow("Broken.");
});

test("what the record does not hold is awaited, never absent", async () => {
  const { evidence, unanswered } = recordedEvidence([]);
  await expect(evidence.run("5")).rejects.toMatchObject({ kind: "awaited" });
  expect(unanswered).toEqual([{ question: "run", args: ["5"] }]);
});
