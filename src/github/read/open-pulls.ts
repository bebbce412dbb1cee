import * as z from "zod";
import { oid, STACK_FIELD, stack, time } from "../fields.ts";
import { allNodes, PAGE_INFO, type Page, pageOf } from "../graphql-pages.ts";
import { ownerAndRepo } from "../names.ts";
import type { BatchRead } from "./batch.ts";
import { inRepository } from "./source.ts";

// What cron reads. These are batched, so one point of the quota covers dozens of repositories.

export interface OpenPull {
  number: number;
  updatedAt: string;
  head: string;
  /** The branch that it lands on, which in a stack is the stack's base. */
  baseRef: string;
  /** Null if that branch is gone. */
  baseTip: string | null;
  /** The tip of the branch that it targets, which in a stack is the layer below. */
  targetTip: string | null;
  /** False unless posts were counted. */
  hasPosts: boolean;
}

const count = z.object({ totalCount: z.number() }).optional();
const tip = z.object({ target: oid }).nullable();
const nodeSchema = z.object({
  number: z.number(),
  updatedAt: time,
  head: z.string(),
  baseRefName: z.string(),
  baseRef: tip,
  stack,
  comments: count,
  reviews: count,
});
const pageSchema = z.object({ pullRequests: pageOf(nodeSchema) });

const TIP = inRepository("ref(qualifiedName: $ref) { target { oid } }");
const BLOB = inRepository("object(expression: $file) { oid }");

/** The id of a file on the default branch; null if there is no such file. */
export async function readBlobId(batch: BatchRead, repository: string, path: string): Promise<string | null> {
  const variables = { ...ownerAndRepo(repository), file: `HEAD:${path}` };
  return (await batch(BLOB, variables, z.object({ object: oid.nullable() }))).object;
}

/** Counting posts may cost two points for each repository, so it is done only on request. */
export async function readOpenPulls(
  batch: BatchRead,
  repository: string,
  { countPosts }: { countPosts: boolean },
): Promise<OpenPull[]> {
  const names = ownerAndRepo(repository);
  async function readAfter(after?: string): Promise<Page<z.infer<typeof nodeSchema>>> {
    const list = `pullRequests(states: OPEN, first: 100 ${after ? "after: $after" : ""}) { ${PAGE_INFO} nodes {
      number updatedAt head: headRefOid baseRefName baseRef { target { oid } } ${STACK_FIELD}
      ${countPosts ? "comments { totalCount } reviews { totalCount }" : ""}
    } }`;
    return (await batch(inRepository(list), { ...names, ...(after && { after }) }, pageSchema)).pullRequests;
  }
  const nodes = await allNodes("open pull requests", await readAfter(), readAfter);

  const tips = new Map(nodes.map(({ baseRefName, baseRef }) => [baseRefName, baseRef]));
  // A stack's lowest open layer targets its base, so that tip is nearly always known already.
  for (const { stack } of nodes) {
    if (!stack || tips.has(stack.baseRefName)) continue;
    const variables = { ...names, ref: `refs/heads/${stack.baseRefName}` };
    tips.set(stack.baseRefName, (await batch(TIP, variables, z.object({ ref: tip }))).ref);
  }
  return nodes.map(({ number, updatedAt, head, baseRefName, baseRef: target, stack, comments, reviews }) => {
    const baseRef = stack?.baseRefName ?? baseRefName;
    const hasPosts = !!(comments?.totalCount || reviews?.totalCount);
    const baseTip = tips.get(baseRef)?.target ?? null;
    return { number, updatedAt, head, baseRef, baseTip, targetTip: target?.target ?? null, hasPosts };
  });
}
