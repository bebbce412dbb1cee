import type { Evaluation } from "../../src/engine/evaluation.ts";
import { compress, type Parts } from "../../src/records/blobs.ts";
import { Chain } from "../../src/records/chain.ts";
import { D1Archive } from "../../src/records/d1-archive.ts";
import { canonicalJson, sha256 } from "../../src/records/digest.ts";
import type { EntryOf } from "../../src/records/record.ts";
import { MemoryStorage } from "../records/memory.ts";

const REPOSITORIES = 10;
const RECORDS_PER_PULL = 10;
const RECORDS_PER_INSERT = 1000;
const YEAR_MS = 365 * 86_400_000;
const CHECKS = [
  "runs",
  "runs",
  "runs",
  "template",
  "template",
  "reuse",
  "reuse",
  "evals",
  "recipes",
  "deprecations",
  "patches",
];

const POST_ID = "review-1";

/** Gives the digests of evaluations like `real` but with another signer and result, and keeps their blobs. */
function variantsOf(real: Evaluation, blobs: Map<string, Parts>) {
  const digests = new Map<string, string>();
  return (verdict: string, signer: string | undefined, failing: string | undefined) => {
    const key = `${verdict} ${signer} ${failing}`;
    if (digests.has(key)) return digests.get(key);
    const signed = signer ? [{ signer, postId: POST_ID }] : [];
    const text = JSON.stringify({
      ...real,
      verdict,
      signoffs: signed.map((each) => ({ ...real.signoffs[0], ...each })),
      items: real.items.map((item) => ({
        ...item,
        answers: signed.map((each) => ({ ...item.answers[0], ...each })),
      })),
      checks: real.checks.map((check) =>
        check.id === failing
          ? { ...check, status: "fail", findings: [{ level: "fail", message: "No." }] }
          : check,
      ),
    });
    blobs.set(sha256(text), compress(text));
    return digests.set(key, sha256(text)).get(key);
  };
}

/** One pull request's ten records. They borrow their evidence from `model`, a real verdict. */
function chainOf(
  pr: number,
  end: number,
  model: EntryOf<"verdict">,
  evaluationOf: ReturnType<typeof variantsOf>,
) {
  // Half are in the first repository, as when one is busy and the others are not.
  const index = pr % 2 === 0 ? 0 : ((pr % (2 * REPOSITORIES - 2)) + 1) / 2;
  const chain = new Chain(new MemoryStorage(), {
    repositoryId: 1 + index,
    repository: `example/busy-${index}`,
    pr,
  });
  const signer = `sample-signer-${pr % 37}`;
  const check = CHECKS[pr % CHECKS.length] ?? "";
  const at = () => new Date(end - (RECORDS_PER_PULL - chain.length) * 600_000).toISOString();
  const verdict = (verdict: typeof model.verdict, secondsToVerdict: number | null = null) => {
    const signers = verdict === "PENDING" ? [] : [signer];
    const blocking = verdict === "REJECTED" ? [check] : [];
    const evaluation = evaluationOf(verdict, signers[0], blocking[0]);
    chain.append({ ...model, verdict, signers, blocking, secondsToVerdict, evaluation }, at());
  };
  const post = {
    postId: POST_ID,
    url: `${model.serverUrl}/example/busy-${index}/pull/${pr}#pullrequestreview-${pr}`,
  };

  for (let push = 0; push < 5; push++) verdict("PENDING");
  chain.append(
    {
      kind: "signoff",
      action: "written",
      signer,
      editors: [],
      commit: model.head,
      text: model.evidence,
      ...post,
    },
    at(),
  );
  verdict("REJECTED", 1.5 ** (pr % 7));
  if (pr % 23 === 0)
    chain.append({ kind: "override", check, by: "sample-maintainer", reason: "Urgent", ...post }, at());
  else verdict("REJECTED");
  const last = pr % 41 === 0 ? "REJECTED" : "APPROVED";
  verdict(last);
  if (pr % 29 === 0) verdict("PENDING");
  else
    chain.append(
      { kind: "merge", by: "sample-maintainer", head: model.head, verdict: last, blocking: [] },
      at(),
    );
  return [...chain.newestFirst()].reverse();
}

/** Adds made-up records, spread over the year up to `now`. Gives the bytes of the blobs that it added. */
export async function addManyRecords(db: D1Database, count: number, now: string, model: EntryOf<"verdict">) {
  const insert = db.prepare(
    "INSERT INTO records (digest, entry) SELECT value ->> 0, value ->> 1 FROM json_each(?)",
  );
  const archive = new D1Archive(db);
  const blobs = new Map<string, Parts>();
  const real = JSON.parse((await archive.texts([model.evaluation])).get(model.evaluation));
  const evaluationOf = variantsOf(real, blobs);
  const pulls = count / RECORDS_PER_PULL;
  const rows: string[][] = [];
  for (let pr = 1; pr <= pulls; pr++) {
    const records = chainOf(pr, Date.parse(now) - YEAR_MS * (1 - pr / pulls), model, evaluationOf);
    rows.push(...records.map(({ digest, entry }) => [digest, canonicalJson(entry)]));
    if (rows.length >= RECORDS_PER_INSERT || pr === pulls)
      await insert.bind(JSON.stringify(rows.splice(0))).run();
  }
  await archive.addBlobs(blobs);
  return Buffer.concat([...blobs.values()].flat()).length;
}
