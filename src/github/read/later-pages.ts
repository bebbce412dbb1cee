import * as z from "zod";
import { allNodes, gaplessPageOf, type Page, pageOf } from "../graphql-pages.ts";
import type { Source } from "./source.ts";

/** A list that hangs on a GraphQL node. */
export interface NodeList<Node> {
  /** For messages, such as "comments". */
  what: string;
  /** The type or interface that has the list. */
  on: string;
  field: string;
  /** Arguments besides those for paging. */
  filter?: string;
  selection: string;
  node: z.ZodType<Node>;
}

/** The whole list, reading only the pages after `first`. */
export async function wholeList<Node>(
  source: Source,
  id: string,
  list: NodeList<Node>,
  first?: Page<Node> | null,
): Promise<Node[]> {
  if (first?.next === null) return first.nodes;
  // A missing edit could hide who wrote a text.
  const toPage = list.field === "userContentEdits" ? gaplessPageOf : pageOf;
  const schema = z.object({ page: toPage(list.node) }).transform(({ page }) => page);
  async function readAfter(after?: string): Promise<Page<Node>> {
    const page = `${list.field}(first: 100 ${after ? "after: $after" : ""} ${list.filter ?? ""}) { ${list.selection} }`;
    const read = await source.batch(
      `node(id: $id) { ... on ${list.on} { page: ${page} } }`,
      { id, ...(after && { after }) },
      schema,
    );
    return source.budget.hold(read, list.what);
  }
  return allNodes(list.what, first ?? (await readAfter()), readAfter);
}
