import * as z from "zod";
import { GitHubError } from "./github-error.ts";
import { MAX_ITEMS } from "./page-sizes.ts";

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

export interface Page<Node> {
  nodes: Node[];
  /** The cursor of the next page, if there is one. */
  next: string | null;
}

/** A page that may not have a null in it, since a missing item could turn a failure into a pass. */
export function gaplessPageOf<Node>(node: z.ZodType<Node>): z.ZodType<Page<Node>> {
  const pageInfo = z
    .object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() })
    .refine(({ hasNextPage, endCursor }) => !hasNextPage || endCursor !== null, "a next page has no cursor");
  return z.object({ nodes: z.array(node), pageInfo }).transform((page) => ({
    nodes: page.nodes,
    next: page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null,
  }));
}

/** GitHub lists null for an item that was deleted or is hidden as spam. One that failed to load also has an error. */
export function pageOf<Node>(node: z.ZodType<Node>): z.ZodType<Page<Node>> {
  return gaplessPageOf(node.nullable()).transform(({ nodes, next }) => ({
    nodes: nodes.filter((each) => each !== null),
    next,
  }));
}

/** The whole of a GraphQL connection, given its first page. */
export async function allNodes<Node>(
  what: string,
  first: Page<Node>,
  readAfter: (cursor: string) => Promise<Page<Node>>,
): Promise<Node[]> {
  const nodes = [...first.nodes];
  for (let { next } = first, count = 1; next !== null; count++) {
    if (Math.max(count, nodes.length) >= MAX_ITEMS)
      throw new GitHubError("unreadable", 0, `There are more than ${MAX_ITEMS} ${what}.`);
    const page = await readAfter(next);
    nodes.push(...page.nodes);
    next = page.next;
  }
  return nodes;
}
