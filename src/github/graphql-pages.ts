import * as z from "zod";
import { MAX_PAGES, PAGE_SIZE } from "./client.ts";
import { GitHubError } from "./github-error.ts";

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

export interface Page<Node> {
  nodes: Node[];
  /** The cursor of the next page, if there is one. */
  next: string | null;
}

export function pageOf<Node>(node: z.ZodType<Node>): z.ZodType<Page<Node>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  return z.object({ nodes: z.array(node), pageInfo }).transform((page) => ({
    nodes: page.nodes,
    next: page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null,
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
    if (count >= MAX_PAGES) {
      throw new GitHubError("unreadable", 0, `There are more than ${MAX_PAGES * PAGE_SIZE} ${what}.`);
    }
    const page = await readAfter(next);
    nodes.push(...page.nodes);
    next = page.next;
  }
  return nodes;
}
