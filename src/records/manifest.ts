import * as z from "zod";
import { blobSchema } from "../core/evidence/facts.ts";
import { answerSchemas, QUESTIONS } from "../core/evidence/questions.ts";
import { type Exchange, failureSchema } from "../core/evidence/recorded.ts";
import type { BlobWriter } from "./blobs.ts";
import { digestSchema } from "./record.ts";

/** A longer answer gets a blob of its own, which later records share. */
const MAX_INLINE_LENGTH = 1000;

const lineSchema = z.object({
  question: z.string(),
  args: z.array(z.unknown()),
  // One of these four.
  answer: z.unknown().optional(),
  failure: failureSchema.optional(),
  file: z.object({ id: z.string(), text: digestSchema }).optional(),
  json: digestSchema.optional(),
});
type Line = z.infer<typeof lineSchema>;

function lineOf(exchange: Exchange, blobs: BlobWriter): Line {
  const { question, args, answer, failure } = exchange;
  if (failure) return exchange;
  const file = question === "file" || question === "upstreamFile" ? blobSchema.safeParse(answer).data : null;
  if (file?.text) return { question, args, file: { id: file.id, text: blobs.keep(file.text, file.id) } };
  const json = JSON.stringify(answer);
  return json.length > MAX_INLINE_LENGTH ? { question, args, json: blobs.keep(json) } : exchange;
}

/** Stores what an evaluation read, and returns the digest of the manifest that lists it. */
export function keepEvidence(exchanges: readonly Exchange[], blobs: BlobWriter): string {
  return blobs.keep(JSON.stringify(exchanges.map((exchange) => lineOf(exchange, blobs))));
}

function linesOf(manifest: string): Line[] {
  return z.array(lineSchema).parse(JSON.parse(manifest));
}

export function blobsOfManifest(manifest: string): string[] {
  return linesOf(manifest).flatMap(({ file, json }) => file?.text ?? json ?? []);
}

/** An answer that another release recorded in a form that this one cannot use counts as not recorded. */
export function exchangesOf(manifest: string, textOf: (digest: string) => string): Exchange[] {
  return linesOf(manifest).flatMap(({ args, answer, failure, file, json, ...line }): Exchange[] => {
    const question = QUESTIONS.find((known) => known === line.question);
    if (!question) return [];
    if (failure) return [{ question, args, failure }];
    const stored = file ? { id: file.id, text: textOf(file.text) } : json ? JSON.parse(textOf(json)) : answer;
    const parsed = answerSchemas[question].safeParse(stored);
    return parsed.success ? [{ question, args, answer: parsed.data }] : [];
  });
}
