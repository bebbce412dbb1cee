import * as z from "zod";
import { policySchema } from "../core/policy-schema.ts";
import { VERDICTS, type Verdict } from "../engine/evaluation.ts";
import { quotasSchema } from "../github/rate-limits.ts";
import type { KeptFacts } from "../github/read/kept-facts.ts";
import type { Act } from "../records/post-history.ts";
import type { Expectation } from "./expectations.ts";
import { type RunNews, watchSchema } from "./watch.ts";

export const addressSchema = z.object({
  installationId: z.number(),
  repositoryId: z.number(),
  /** `owner/name`. Unlike the id, it changes when the repository is renamed. */
  repository: z.string(),
  number: z.number(),
});
export type PullAddress = z.infer<typeof addressSchema>;

export function pullKey({ repositoryId, number }: Pick<PullAddress, "repositoryId" | "number">): string {
  return `${repositoryId}:${number}`;
}

export const reasonSchema = z.object({
  /** For the log, such as `pull_request.opened`. */
  cause: z.string(),
  delivery: z.string().optional(),
  /** Nobody did anything on this pull request, so it is no occasion to start commenting there. */
  quiet: z.boolean().optional(),
  /** The re-run button was pressed, which asks for a new check run even if it says the same. */
  rerun: z.boolean().optional(),
});
export type Reason = z.infer<typeof reasonSchema>;

/** The cause of a wake for a pull request that GitHub no longer lists as open. */
export const UNLISTED = "survey.gone";

/** The cause of a wake for a pull request whose check run another one has cancelled. */
export const RELEASED = "check.released";

/** Marks a pull request as due. The rest is what a delivery knows and the API may not tell. */
export interface Wake extends Reason {
  pull: PullAddress;
  expected?: Expectation[];
  facts?: KeptFacts;
  /** Who did what, for the record. Without a time, it happened when the delivery arrived. */
  act?: Omit<Act, "at"> & Partial<Act>;
  /** What a post said before an edit. */
  earlier?: { postId: string; text: string };
  /** A merge queue asks for the check on this commit, or no longer does. */
  group?: { commit: string; queued: boolean };
}

export interface Push {
  kind: "push";
  repositoryId: number;
  /** `owner/name`. */
  repository: string;
  branch: string;
  isDefault: boolean;
  before: string;
  after: string;
  /** Null where the delivery does not list them all. */
  paths: string[] | null;
}

/** News that names no pull request. The installation's object knows which ones it concerns. */
export type Signal = Reason & { installationId: number } & (
    | Push
    | { kind: "run"; repositoryId: number; run: RunNews }
    | { kind: "check"; repositoryId: number; commit: string }
    | { kind: "reconcile" }
    | { kind: "removed" }
  );

/** Enough of a repository's policy to publish PENDING when nothing can be read. */
export const publishingSchema = z.object({
  serverUrl: z.string(),
  mode: policySchema.shape.mode,
  checkName: z.string(),
});
export type Publishing = z.infer<typeof publishingSchema>;

/** What the installation's object tells an evaluation as it begins. */
export interface News {
  /** The latest word on each of the repository's recent runs and pushes. */
  runs: (RunNews & { heardAt: number })[];
  pushes: { branch: string; isDefault: boolean; after: string; earlier: string[]; heardAt: number }[];
  /** The repositories, in lower case, whose default branch has just moved. One may hold a shared policy. */
  justPushed: string[];
  /** When the pull request last changed, as cron's list showed it. */
  updatedAt?: string;
  publishing?: Publishing;
}

/** What an evaluation tells the installation's object about an open pull request. */
export const summarySchema = z.object({
  head: z.string(),
  verdict: z.enum(VERDICTS),
  configured: z.boolean(),
  signed: z.boolean(),
  baseRef: z.string().nullable(),
  rulesCommit: z.string(),
  /** In a stack, the branch below it, against which its change is measured. */
  layerBelow: z.object({ branch: z.string(), tip: z.string() }).optional(),
  /** When the evaluation began to read. */
  readAt: z.number(),
  recheckAt: z.number().nullable(),
  watch: watchSchema,
  /** The merge-queue commits that it answers for, and the pull requests ahead of it in them. */
  groups: z.array(z.string()),
  ahead: z.array(z.number()),
  publishing: publishingSchema.optional(),
  /** About how much of a quota the evaluation took, and what GitHub said was left. */
  cost: z.number().optional(),
  quotas: quotasSchema.optional(),
});
export type Summary = z.infer<typeof summarySchema>;

/** Another open pull request, whose verdict bears on a check run of this one. */
export interface Peer {
  number: number;
  head: string | null;
  /** Null until that head has been evaluated. */
  verdict: Verdict | null;
}

/** How the Worker and its objects reach one another. Each call returns once it is durable. */
export interface Objects {
  wake(wake: Wake): Promise<void>;
  signal(signal: Signal): Promise<void>;
  /** A null summary says that the pull request is closed. */
  report(pull: PullAddress, summary: Summary | null): Promise<Peer[]>;
  news(pull: PullAddress): Promise<News>;
  /** Says that the pull request is PENDING on this head, although no evaluation has finished. */
  hold(pull: PullAddress, head: string): Promise<void>;
}
