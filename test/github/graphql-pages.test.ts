import { expect, test } from "vitest";
import * as z from "zod";
import { pageOf } from "../../src/github/graphql-pages.ts";

test("a page that says there is more, but not where, is not the end of its list", () => {
  const read = (hasNextPage: boolean) =>
    pageOf(z.number()).safeParse({ nodes: [1], pageInfo: { hasNextPage, endCursor: null } });
  expect(read(false).data).toEqual({ nodes: [1], next: null });
  expect(read(true).error?.message).toContain("no cursor");
});
