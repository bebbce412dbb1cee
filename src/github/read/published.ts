import type { PublishedRow, RowQuery } from "../../core/evidence/facts.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { code } from "../../text/phrases.ts";
import { fetchOutside } from "./outside-fetch.ts";

const MAX_LIST_BYTES = 16 * 2 ** 20;
const MAX_PAGE_BYTES = 2 ** 20;

async function download(send: typeof fetch, url: string, accept: string, maxBytes: number): Promise<string> {
  const { status, body } = await fetchOutside(send, new URL(url), { headers: { accept }, maxBytes });
  if (status === 200) return body.toString();
  // A firewall in front of a site answers 403 when it is asked too often.
  if (status === 403 || status === 408)
    throw new EvidenceError("awaited", `${code(url)} answered ${status}.`);
  throw unknownForm(url, `answered ${status}`);
}

function unknownForm(url: string, what: string): EvidenceError {
  const advice = "A maintainer must check this address in the policy.";
  return new EvidenceError("unreadable", `${code(url)} ${what}. ${advice}`);
}

function valueAt(value: unknown, field: string): unknown {
  const keys = field === "" ? [] : field.split(".");
  return keys.reduce((at, key) => (at instanceof Object ? Reflect.get(at, key) : undefined), value);
}

function parseList(text: string, url: string, field: string): unknown[] {
  let list: unknown;
  try {
    list = valueAt(JSON.parse(text), field);
  } catch {
    throw unknownForm(url, "sent no JSON");
  }
  if (!Array.isArray(list)) throw unknownForm(url, `sent no list${field && ` in ${code(field)}`}`);
  return list;
}

/** A list can be megabytes long, so only the wanted rows and fields go on to the check and into the record. */
export async function publishedRows(
  send: typeof fetch,
  url: string,
  query: RowQuery,
): Promise<PublishedRow[]> {
  const list = parseList(
    await download(send, url, "application/json", MAX_LIST_BYTES),
    url,
    query.list ?? "",
  );
  const conditions = Object.entries(query.where ?? {});
  // If a field was renamed, no row would be chosen, and that would look like "nothing is published".
  const lost = conditions.find(([field]) => list.some((row) => valueAt(row, field) === undefined));
  if (lost) throw unknownForm(url, `sent a row without ${code(lost[0])}`);
  return list
    .filter((row) => conditions.every(([field, values]) => values.includes(String(valueAt(row, field)))))
    .map((row) => Object.fromEntries(query.fields.map((field) => [field, valueAt(row, field) ?? null])));
}

export function publishedPage(send: typeof fetch, url: string): Promise<string> {
  return download(send, url, "text/markdown, text/plain", MAX_PAGE_BYTES);
}
