import { deployLocally } from "../demo/local-deployment.ts";
import { archived } from "../demo/play-stories.ts";
import { SAMPLE_TIME, Sample } from "../sample/sample.ts";
import { addManyRecords } from "./many-records.ts";
import { type Figures, spread } from "./measure.ts";

const ROUNDS = 21;
const RECORDS = 100_000;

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
  return spread(times);
}

/** Times whole requests to the Worker in workerd, over a D1 that holds many records. */
export async function benchDashboard(): Promise<Figures> {
  const deployment = await deployLocally({ at: SAMPLE_TIME });
  try {
    const sample = await Sample.addTo(deployment.github);
    const pull = await sample.propose({ prefix: "otter", hardware: "h200" });
    sample.sweep(pull);
    sample.sign(pull);
    const model = await archived(deployment, pull, ({ kind }) => kind === "verdict");

    const size = async () => (await deployment.db.prepare("SELECT 1").run()).meta.size_after;
    const empty = await size();
    await addManyRecords(deployment.db, RECORDS, SAMPLE_TIME, model);
    // `benchRecordSize` measures the blobs.
    const figures = {
      "Bytes of rows and indexes for each record": Math.round(((await size()) - empty) / RECORDS),
    };
    for (const [page, path] of Object.entries(PAGES)) figures[page] = await timePage(deployment.url + path);
    return figures;
  } finally {
    await deployment.close();
  }
}
