import { type Cell, csvRows } from "../records/csv.ts";
import { describeError } from "../text/describe-error.ts";
import type { DashboardContext } from "./env.ts";
import type { Kind } from "./filters.ts";
import type { ListedRecord, RecordList } from "./queries/list.ts";

const TYPES = { csv: "text/csv; charset=utf-8", json: "application/json; charset=utf-8" };
/** Without it, Excel does not read a file as UTF-8. */
const BYTE_ORDER_MARK = "\uFEFF";
/** A file up to this length is read whole before the answer starts. */
const MAX_HELD_LENGTH = 8_000_000;
/** Ends a file that failed on the way, for a client that keeps what it got. */
export const INCOMPLETE = "\nERROR: THIS EXPORT FAILED AND IS INCOMPLETE\n";

const COLUMNS = "at repository pr title kind verdict people checks note head digest".split(" ");
const SIGNOFF_COLUMNS = ["ticks", "falseTicks", "excused", "overrides", "secondsToSign"] as const;

export type NextPage = (before: string | undefined) => Promise<RecordList>;

async function* pagesOf(read: NextPage): AsyncGenerator<ListedRecord[]> {
  let before: string | undefined;
  do {
    const { records, next } = await read(before);
    if (records.length > 0) yield records;
    before = next ?? undefined;
  } while (before);
}

function detailCells({ entry, signoff }: ListedRecord): Cell[] {
  if (signoff && entry.kind === "signoff") {
    const remarks = signoff.remarks.map(({ number, state, foundFalse, words }) =>
      `Item ${number}: ${foundFalse ? "false tick" : state}. ${words}`.trim(),
    );
    return [signoff.verdict, signoff.signer, signoff.blocking.join(" "), remarks.join("\n"), entry.commit];
  }
  if (entry.kind === "verdict")
    return [entry.verdict, entry.signers.join(" "), entry.blocking.join(" "), entry.summary, entry.head];
  if (entry.kind === "merge") return [entry.verdict, entry.by, entry.blocking.join(" "), null, entry.head];
  return entry.kind === "override" ? [null, entry.by, entry.check, entry.reason, null] : Array(5).fill(null);
}

function cellsOf(record: ListedRecord): Cell[] {
  const { entry, repository, title, digest, signoff, withdrawnAt } = record;
  const more = signoff
    ? SIGNOFF_COLUMNS.map((column) => signoff[column])
    : entry.kind === "override"
      ? [withdrawnAt]
      : [];
  return [entry.at, repository, entry.pr, title, entry.kind, ...detailCells(record), digest, ...more];
}

export async function* listAsCsv(read: NextPage, kind: Kind | undefined): AsyncGenerator<string> {
  const more = kind === "signoff" ? SIGNOFF_COLUMNS : kind === "override" ? ["withdrawnAt"] : [];
  yield BYTE_ORDER_MARK + csvRows([[...COLUMNS, ...more]]);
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

export function tableAsCsv<Row extends Record<Column, Cell | string[]>, Column extends string>(
  columns: readonly Column[],
  rows: readonly Row[],
): string {
  const cell = (value: Cell | string[]): Cell => (Array.isArray(value) ? value.join(" ") : value);
  return (
    BYTE_ORDER_MARK +
    csvRows([[...columns], ...rows.map((row) => columns.map((column) => cell(row[column])))])
  );
}

/**
 * Sends a file, so that a part never passes for the whole. A failure in the first megabytes throws, and so gives an
 * error status. After those the status has been sent, and the connection is broken instead.
 */
export async function download(
  context: DashboardContext,
  name: string,
  type: keyof typeof TYPES,
  content: string | AsyncGenerator<string>,
): Promise<Response> {
  const headers = {
    "content-type": TYPES[type],
    "content-disposition": `attachment; filename="${name.replace(/[^\w.-]/g, "-")}.${type}"`,
  };
  if (typeof content === "string") return context.body(content, 200, headers);
  let held = "";
  while (held.length < MAX_HELD_LENGTH) {
    const { done, value } = await content.next();
    if (done) return context.body(held, 200, headers);
    held += value;
  }

  const encoder = new TextEncoder();
  let failure: unknown;
  const body = new ReadableStream<Uint8Array>(
    {
      start: (controller) => controller.enqueue(encoder.encode(held)),
      async pull(controller): Promise<void> {
        if (failure) throw failure;
        const { done, value } = await content.next().catch((error: unknown) => {
          console.error(JSON.stringify({ event: "export.failed", error: describeError(error) }));
          failure = error;
          return { done: false, value: INCOMPLETE };
        });
        if (done) controller.close();
        else controller.enqueue(encoder.encode(value));
      },
    },
    // An error discards what is queued, so nothing is read ahead.
    { highWaterMark: 0 },
  );
  return context.body(body, 200, headers);
}
