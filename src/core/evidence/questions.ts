import * as z from "zod";
import type { Evidence, Question } from "./evidence.ts";
import * as facts from "./facts.ts";

/** The shape of each question's answer, for answers that come from outside, such as an exported record. */
export const answerSchemas: { [Q in Question]: z.ZodType<Awaited<ReturnType<Evidence[Q]>>> } = {
  now: z.string(),
  pull: facts.pullSchema,
  change: facts.changeSchema,
  commits: z.array(facts.pullCommitSchema),
  commitMessages: z.array(facts.commitMessageSchema),
  posts: z.array(facts.postSchema),
  descriptionEdits: z.array(facts.descriptionEditSchema),
  pushers: z.array(z.string()),
  labelEvents: z.array(facts.labelEventSchema),
  file: facts.blobSchema.nullable(),
  modes: z.array(z.string().nullable()),
  tree: z.array(facts.treeEntrySchema),
  history: z.array(facts.revisionSchema),
  role: facts.roleSchema,
  membership: facts.membershipSchema,
  run: facts.runSchema.nullable(),
  runsOn: z.array(facts.runSchema),
  dispatchedRuns: z.array(facts.runSchema),
  jobs: z.array(facts.jobSchema),
  checkRuns: z.array(facts.ciResultSchema),
  commitStatuses: z.array(facts.ciResultSchema),
  artifacts: z.array(facts.artifactSchema),
  artifactFiles: z.record(z.string(), z.string()),
  sharedFile: facts.blobSchema.nullable(),
  sharedHistory: z.array(facts.revisionSchema),
  linkedPull: facts.linkedPullSchema.nullable(),
  issueKind: facts.issueKindSchema,
  upstreamFile: facts.blobSchema.nullable(),
  upstreamTree: z.array(facts.treeEntrySchema),
  imageExists: z.boolean(),
  publishedRows: z.array(facts.publishedRowSchema),
  publishedPage: z.string(),
};

export const QUESTIONS = Object.keys(answerSchemas) as Question[];

export type Asker = (question: Question, args: unknown[]) => Promise<unknown>;

/** Evidence that sends every question to one function. */
export function evidenceFrom(asker: Asker): Evidence {
  const methods = QUESTIONS.map((question) => [question, (...args: unknown[]) => asker(question, args)]);
  return Object.fromEntries(methods) as Evidence;
}

export function ask(evidence: Evidence, question: Question, args: unknown[]): Promise<unknown> {
  return Reflect.apply(evidence[question], evidence, args);
}

export function questionKey(question: Question, args: unknown[]): string {
  return JSON.stringify([question, ...args]);
}

/** Asks each question once, so that one evaluation sees one state of the world. */
export function askingOnce(evidence: Evidence): Evidence {
  const answers = new Map<string, Promise<unknown>>();
  return evidenceFrom((question, args) => {
    const key = questionKey(question, args);
    const answer = answers.get(key) ?? ask(evidence, question, args);
    answers.set(key, answer);
    return answer;
  });
}
