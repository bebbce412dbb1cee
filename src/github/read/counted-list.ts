import * as z from "zod";
import { EvidenceError } from "../../text/evidence-error.ts";
import type { ParametersOf, PlaceholderIn, Route } from "../api-routes.ts";
import { onRefusal } from "../github-error.ts";
import { MAX_ITEMS, PAGE_SIZE, smallerPage } from "../page-sizes.ts";
import { readEach } from "./read-each.ts";
import type { Source } from "./source.ts";

export interface CountedList<Name extends Route, Item> {
  route: Name;
  /** The reply's field that holds the items. */
  field: string;
  item: z.ZodType<Item>;
  /** The most that GitHub will list. */
  cap?: number;
}

/** The source fills in the repository. */
type Query<Name> = Record<string, unknown> & Record<Exclude<PlaceholderIn<Name>, "owner" | "repo">, unknown>;

export class ListTooLong extends EvidenceError {}

/** Reads a list that states its length, which lets the further pages be read together and proves it whole. */
export function countedList<Name extends Route, Item>({
  route,
  field,
  item,
  cap = MAX_ITEMS,
}: CountedList<Name, Item>): (source: Source, query: Query<Name>) => Promise<Item[]> {
  const what = field.replace("_", " ");
  const schema = z.preprocess(
    (reply) => ({ ...Object(reply), items: Object(reply)[field] }),
    z.object({ total_count: z.number(), items: z.array(item) }),
  );
  async function readAll({ github, names }: Source, query: Query<Name>, size: number): Promise<Item[]> {
    const readPage = (page: number): Promise<z.infer<typeof schema>> =>
      github.rest(route, { ...names, ...query, page, per_page: size } as ParametersOf<Name>, schema);
    const first = await readPage(1);
    const total = first.total_count;
    if (total > cap)
      throw new ListTooLong("unreadable", `There are ${total} ${what}; at most ${cap} can be read.`);
    const numbers = Array.from({ length: Math.ceil(total / size) - 1 }, (_, index) => index + 2);
    // A later page that is missing must not look like a list that does not exist.
    const later = await readEach(numbers, (page) => readPage(page).catch(onRefusal([404], null)));
    const pages = [first, ...later];
    const items = pages.flatMap((page) => page?.items ?? []);
    if (items.length >= total && pages.every((page) => page?.total_count === total)) return items;
    throw new EvidenceError("awaited", `The list of ${what} changed while it was being read.`);
  }
  const read = (source: Source, query: Query<Name>, size = PAGE_SIZE): Promise<Item[]> =>
    readAll(source, query, size).catch((error: unknown) => {
      const smaller = smallerPage(size, error);
      if (!smaller) throw error;
      return read(source, query, smaller);
    });
  return read;
}
