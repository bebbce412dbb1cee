import * as z from "zod";
import { id, time } from "../../github/fields.ts";

// Each schema names only the fields that the Worker uses.

export const envelopeSchema = z.object({ action: z.string().default("") });
export const installationSchema = z.object({ installation: z.object({ id: z.number() }) });

const inRepository = z.object({ repository: z.object({ id: z.number(), full_name: z.string() }) });
const account = z.object({ login: z.string() });

export const pullEventSchema = inRepository.extend({
  pull_request: z.object({
    number: z.number(),
    state: z.string(),
    updated_at: time,
    head: z.object({ sha: z.string() }),
  }),
});

export const commentEventSchema = inRepository.extend({
  sender: account,
  issue: z.object({ number: z.number(), state: z.string(), pull_request: z.unknown().optional() }),
  comment: z.object({
    user: account.nullable(),
    performed_via_github_app: z.object({ id: z.number() }).nullish(),
  }),
});

export const editSchema = z.object({ changes: z.object({ body: z.object({ from: z.string() }) }) });

const paths = z.array(z.string()).optional();

export const pushEventSchema = z.object({
  repository: z.object({ id: z.number(), full_name: z.string(), default_branch: z.string() }),
  ref: z.string(),
  before: z.string(),
  after: z.string(),
  created: z.boolean().default(false),
  deleted: z.boolean().default(false),
  forced: z.boolean().default(false),
  commits: z.array(z.object({ added: paths, modified: paths, removed: paths })).default([]),
});
export type PushEvent = z.infer<typeof pushEventSchema>;

export const runEventSchema = inRepository.extend({
  workflow_run: z.object({
    id,
    path: z.string(),
    head_sha: z.string(),
    display_title: z.string().default(""),
    event: z.string().optional(),
    run_attempt: z.number().default(1),
  }),
});

const check = z.object({
  name: z.string().default(""),
  conclusion: z.string().nullable().default(null),
  head_sha: z.string(),
  app: z.object({ id: z.number(), slug: z.string().optional() }).nullish(),
});

export const statusEventSchema = inRepository.extend({
  sha: z.string(),
  context: z.string().default(""),
  state: z.string().default("pending"),
});

export const checkEventSchema = z.union([
  inRepository.extend({ check_run: check }).transform((event) => ({ ...event, ...event.check_run })),
  inRepository.extend({ check_suite: check }).transform((event) => ({ ...event, ...event.check_suite })),
]);

export const groupEventSchema = inRepository.extend({
  merge_group: z.object({ head_sha: z.string(), head_ref: z.string() }),
});
