import { deployLocally } from "../demo/local-deployment.ts";
import { archived } from "../demo/play-stories.ts";
import { SAMPLE_TIME, Sample } from "../sample/sample.ts";
import { addManyRecords } from "./many-records.ts";

const ROUNDS = 21;

const PAGES = {
  "Overview, 30 days": "/",
  "Overview, 365 days": "/?days=365",
  "List, first page": "/records",
  "List, eleven months back": "/records?before=2025-09-21T00:00:00.000Z_1",
  "List, a quiet repository": "/records?repository=example/bench",
  "List, signer and check": "/records?signer=sample-signer-3&check=patches",
  "List, filters that match nothing": "/records?verdict=APPROVED&check=runs",
  "Merged without approval": "/records?kind=unapproved-merge",
  "A pull request": "/pulls/example/busy-0/2",
};

async function timePage(url: string) {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    const response = await fetch(url);
    await response.text();
    if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
    times.push(performance.now() - started);
  }
  times.sort((one, other) => one - other);
  return { medianMs: times[ROUNDS >> 1] ?? 0, worstMs: times.at(-1) ?? 0 };
}

/** Times whole requests to the Worker in workerd, over a D1 that holds `records` records. */
export async function benchDashboard(records = 100_000) {
  const deployment = await deployLocally({ at: SAMPLE_TIME });
  try {
    const sample = await Sample.addTo(deployment.github);
    const pull = await sample.propose({ prefix: "otter", hardware: "h200" });
    sample.sweep(pull);
    sample.sign(pull);
    const model = await archived(deployment, pull, ({ kind }) => kind === "verdict");

    const size = async () => (await deployment.db.prepare("SELECT 1").run()).meta.size_after;
    const empty = await size();
    await addManyRecords(deployment.db, records, SAMPLE_TIME, model);
    const pages = [];
    for (const [page, path] of Object.entries(PAGES))
      pages.push({ page, ...(await timePage(deployment.url + path)) });
    /** Rows, indexes and summaries; `benchRecordSize` measures the blobs. */
    const bytesPerRecord = Math.round(((await size()) - empty) / records);
    return { records, bytesPerRecord, pages };
  } finally {
    await deployment.close();
  }
}
