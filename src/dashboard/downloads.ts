import { type Cell, csvRows } from "../records/csv.ts";
import type { DashboardContext } from "./env.ts";
import type { ListedRecord, RecordList } from "./queries/list.ts";

const TYPES = { csv: "text/csv; charset=utf-8", json: "application/json; charset=utf-8" };
const COLUMNS = [
  "at",
  "repository",
  "pr",
  "title",
  "kind",
  "verdict",
  "people",
  "checks",
  "note",
  "head",
  "digest",
];

export type NextPage = (before: string | undefined) => Promise<RecordList>;

async function* pagesOf(read: NextPage): AsyncGenerator<ListedRecord[]> {
  let before: string | undefined;
  do {
    const { records, next } = await read(before);
    if (records.length > 0) yield records;
    before = next ?? undefined;
  } while (before);
}

function detailCells({ entry }: ListedRecord): Cell[] {
  if (entry.kind === "verdict")
    return [entry.verdict, entry.signers.join(" "), entry.blocking.join(" "), entry.summary, entry.head];
  if (entry.kind === "merge") return [entry.verdict, entry.by, entry.blocking.join(" "), null, entry.head];
  return entry.kind === "override" ? [null, entry.by, entry.check, entry.reason, null] : Array(5).fill(null);
}

function cellsOf(record: ListedRecord): Cell[] {
  const { entry, repository, title, digest } = record;
  return [entry.at, repository, entry.pr, title, entry.kind, ...detailCells(record), digest];
}

export async function* listAsCsv(read: NextPage): AsyncGenerator<string> {
  // Without the byte-order mark, Excel does not read it as UTF-8.
  yield `\uFEFF${csvRows([COLUMNS])}`;
  for await (const records of pagesOf(read)) yield csvRows(records.map(cellsOf));
}

export async function* listAsJson(read: NextPage): AsyncGenerator<string> {
  let separator = "\n";
  yield '{"records":[';
  for await (const records of pagesOf(read)) {
    yield separator + records.map((record) => JSON.stringify(record)).join(",\n");
    separator = ",\n";
  }
  yield "\n]}\n";
}

/** Streams a file. An error on the way breaks the download, so that a part never passes for the whole. */
export function download(
  context: DashboardContext,
  name: string,
  type: keyof typeof TYPES,
  pieces: AsyncGenerator<string>,
): Response {
  const encoder = new TextEncoder();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(encoder.encode(value));
    },
  });
  return context.body(body, 200, {
    "content-type": TYPES[type],
    "content-disposition": `attachment; filename="${name.replace(/[^\w.-]/g, "-")}.${type}"`,
  });
}
