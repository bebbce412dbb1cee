import { summarize } from "../../src/records/summary-tables.ts";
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
  "List, without repeats": "/records?repeats=hide",
  "Sign-offs with a false tick": "/records?with=false-tick",
  "Signers, 365 days": "/signers?days=365",
  "A signer, 365 days": "/signers/sample-signer-3?days=365",
  "Items, 365 days": "/items?days=365",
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
    const model = await archived(deployment, pull, ({ entry }) => JSON.parse(entry).signers?.length > 0);

    const size = async () => (await deployment.db.prepare("SELECT 1").run()).meta.size_after;
    const empty = await size();
    const blobs = await addManyRecords(deployment.db, RECORDS, SAMPLE_TIME, model);
    await summarize(deployment.db, Infinity);
    const item = await deployment.db.prepare("SELECT id FROM items WHERE repository_id = 1").first("id");
    // `benchRecordSize` measures the blobs.
    const figures = {
      "Bytes of rows and indexes for each record": Math.round(((await size()) - empty - blobs) / RECORDS),
    };
    for (const [page, path] of Object.entries({ ...PAGES, "An item, 365 days": `/items/${item}?days=365` }))
      figures[page] = await timePage(deployment.url + path);
    return figures;
  } finally {
    await deployment.close();
  }
}
