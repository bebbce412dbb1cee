import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import {
  type Exchange,
  type Failure,
  recordedEvidence,
  recording,
} from "../../src/core/evidence/recorded.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { GitHubApp } from "../../src/github/app.ts";
import { gitHubPull } from "../../src/github/read/github-pull.ts";
import { EvidenceError } from "../../src/text/evidence-error.ts";
import { EARLIER_ITEMS } from "../sample/checklist.ts";
import { ENGINE_PATCH, PEOPLE, waiver } from "../sample/files.ts";
import { type Proposal, SAMPLE_TIME, Sample } from "../sample/sample.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import { packs } from "../support/packs.ts";
import { propertyRuns } from "../support/property.ts";

interface Flaw {
  proposal?: Partial<Proposal>;
  sweep?: Parameters<Sample["sweep"]>[1];
  signoff?: Parameters<Sample["sign"]>[1];
  /** Pushed after the sign-off. */
  push?: Record<string, string>;
}

const BENCHMARK = { prefix: "lynx", hardware: "h200" } as const;
const withWaiver = (pr: number) => ({ [`docs/waiver/${pr}.md`]: waiver(pr, BENCHMARK) });

/** All that an evaluation reads of a pull request that is sound but for its flaw. */
async function recordOf(flaw: Flaw) {
  const now = () => Date.parse(SAMPLE_TIME);
  const github = new StandIn({ now });
  const sample = await Sample.addTo(github);
  const pull = await sample.propose({ ...BENCHMARK, ...flaw.proposal });
  sample.sweep(pull, flaw.sweep);
  sample.sign(pull, flaw.signoff);
  if (flaw.push) await pull.push(flaw.push);
  const { apiUrl, fetch, app } = github;
  const client = new GitHubApp({
    appId: app.id,
    privateKey: app.privateKey,
    apiUrl,
    fetch,
    now,
  }).installation(github.installationId);
  const ref = { repository: sample.repository.name, number: pull.number };
  const { evidence, exchanges } = recording(gitHubPull(client, ref, { now: SAMPLE_TIME }).evidence);
  const evaluation = await evaluate(evidence, { packs });
  await github.close();
  return { exchanges, evaluation };
}

async function verdictWithout(exchanges: Exchange[], lost: Exchange[], kind: Failure["kind"]) {
  const failure = { kind, message: "Lost." };
  const left = exchanges.map((each) => (lost.includes(each) ? { ...each, failure } : each));
  try {
    return (await evaluate(recordedEvidence(left).evidence, { packs })).verdict;
  } catch (error) {
    if (error instanceof EvidenceError || error.message === failure.message) return "no verdict";
    throw error;
  }
}

const KINDS = ["awaited", "unreadable", "thrown"] as const;
const SAFE = ["REJECTED", "PENDING", "no verdict"];

test("without a flaw, the record is approved", async () => {
  const { exchanges } = await recordOf({});
  expect(await verdictWithout(exchanges, [], "awaited")).toBe("APPROVED");
});

describe.each<[string, string, Flaw]>([
  ["an old template", "template", { signoff: { items: EARLIER_ITEMS } }],
  ["a signer who is no owner", "codeowner", { signoff: { signer: PEOPLE.author } }],
  ["a push after the sign-off", "freshness", { push: { "README.md": "Changed\n" } }],
  ["a skipped sweep", "runs", { sweep: { skipped: true } }],
  ["a low score", "evals", { sweep: { score: 0.87 } }],
  ["a retired scenario", "deprecations", { proposal: { prefix: "otter" } }],
  ["a patch", "patches", { proposal: { setUp: ENGINE_PATCH } }],
  ["a waiver that is not linked", "patches", { proposal: { setUp: ENGINE_PATCH, also: withWaiver } }],
])("rejected for %s", (_, check, flaw) => {
  let record: Awaited<ReturnType<typeof recordOf>>;
  beforeAll(async () => {
    record = await recordOf(flaw);
  });

  test.each(KINDS)("no single answer that is %s lets it through", async (kind) => {
    const { exchanges, evaluation } = record;
    expect(evaluation.verdict).toBe("REJECTED");
    expect(evaluation.checks.filter(({ blocks }) => blocks).map(({ id }) => id)).toContain(check);
    for (const lost of exchanges)
      expect(SAFE, `${lost.question} ${lost.args}`).toContain(await verdictWithout(exchanges, [lost], kind));
  });

  test("nor do several", async () => {
    const { exchanges } = record;
    await fc.assert(
      fc.asyncProperty(
        fc.subarray(exchanges, { maxLength: 5 }),
        fc.constantFrom(...KINDS),
        async (lost, kind) => {
          expect(SAFE).toContain(await verdictWithout(exchanges, lost, kind));
        },
      ),
      { ...propertyRuns, numRuns: Math.ceil(propertyRuns.numRuns / 4) },
    );
  });
});
