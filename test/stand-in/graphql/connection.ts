import { GraphQLError } from "graphql";

export interface Range {
  first?: number;
  last?: number;
  after?: string | null;
}

/** An error as GitHub sends it: beside the data, in a reply with status 200. */
export function fail(type: string, message: string): never {
  throw new GraphQLError(message, { extensions: { type } });
}

export const forbidden = () => fail("FORBIDDEN", "Resource not accessible by integration");

export function connection<Item>(
  items: Item[],
  { first, last, after }: Range,
  node: (item: Item) => unknown,
) {
  const size = first ?? last;
  if (size !== undefined && size > 100) fail("EXCESSIVE_PAGINATION", "At most 100 records may be requested.");
  const start = last === undefined ? Number(after ?? 0) : Math.max(0, items.length - last);
  const end = Math.min(items.length, start + (size ?? 0));
  return {
    totalCount: items.length,
    pageInfo: {
      hasNextPage: end < items.length,
      hasPreviousPage: start > 0,
      endCursor: end > start ? String(end) : null,
    },
    nodes: () =>
      size === undefined
        ? fail("MISSING_PAGINATION_BOUNDARIES", "You must provide a `first` or `last` value.")
        : items.slice(start, end).map(node),
  };
}
