import * as z from "zod";
import type { LoadedPolicy } from "../core/check.ts";
import { type Exchange, recordedEvidence } from "../core/evidence/recorded.ts";
import { findingFromError } from "../core/outcome.ts";
import { evaluate } from "../engine/evaluate.ts";
import type { Evaluation } from "../engine/evaluation.ts";
import { unreachable } from "../engine/unreachable.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { normalizeText } from "../text/source-file.ts";
import { type Difference, differences } from "./differences.ts";
import { EXPORT_FORMAT, EXPORT_VERSION, exportSchema, type RecordExport } from "./export.ts";
import { exchangesOf } from "./manifest.ts";
import { entrySchema, isVerdict, type VerdictRecord } from "./record.ts";
import { blobBreaks, chainBreaks } from "./verify.ts";

export interface ReplayOptions {
  /** The checks that a policy may use. */
  packs: PackSet;
  /** Judge by this policy instead of the recorded one. */
  policy?: LoadedPolicy;
  /** The start of a digest known from elsewhere, which the chain must hold. */
  digest?: string;
}

export interface ReplayedVerdict {
  record: VerdictRecord;
  replayed: Evaluation;
  differences: Difference[];
  /** What was asked that the record does not hold. */
  unanswered: Exchange[];
}

export interface Replay {
  head: RecordExport["head"];
  /** Signs of an altered or removed record. If there are any, nothing is replayed. */
  breaks: string[];
  verdicts: ReplayedVerdict[];
}

function parseExport(text: string): RecordExport {
  let json: unknown;
  try {
    json = JSON.parse(normalizeText(text));
  } catch (error) {
    throw new Error(`It is not JSON, or was cut short: ${error instanceof Error ? error.message : error}`);
  }
  const label = z.object({ format: z.literal(EXPORT_FORMAT), version: z.unknown() }).safeParse(json).data;
  if (!label) throw new Error("It is not a record export. A pull request's page on the dashboard gives one.");
  if (label.version !== EXPORT_VERSION)
    throw new Error(`It has format version ${label.version}, and this release reads ${EXPORT_VERSION}.`);
  const parsed = exportSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`Its field ${issue?.path.join(".")} is wrong: ${issue?.message}.`);
}

async function replayVerdict(
  record: VerdictRecord,
  blobs: RecordExport["blobs"],
  { packs, policy }: ReplayOptions,
): Promise<ReplayedVerdict> {
  const textOf = (digest: string): string => blobs[digest] ?? "";
  const { evidence, unanswered } = recordedEvidence(exchangesOf(textOf(record.entry.evidence), textOf));
  const recorded: Evaluation = JSON.parse(textOf(record.entry.evaluation));
  const replayed = await evaluate(evidence, { packs, policy }).catch((error: unknown) =>
    unreachable(recorded, findingFromError(error).message, recorded.at),
  );
  return { record, replayed, differences: differences(recorded, replayed), unanswered };
}

/** Verifies an export, and evaluates each of its verdicts again from the recorded evidence alone. */
export async function replay(text: string, options: ReplayOptions): Promise<Replay> {
  const { digest } = options;
  const { head, records: stored, blobs } = parseExport(text);
  const breaks = chainBreaks(head, stored);
  if (digest && !stored.some((record) => record.digest.startsWith(digest)))
    breaks.push(`No record has the digest ${digest}: the chain was cut short, rewritten, or is another one.`);
  if (breaks.length > 0) return { head, breaks, verdicts: [] };

  const records = stored.map((record) => ({ ...record, entry: entrySchema.parse(record.entry) }));
  const entries = records.map(({ entry }) => entry);
  breaks.push(...blobBreaks(entries, blobs));
  const verdicts: ReplayedVerdict[] = [];
  for (const record of breaks.length > 0 ? [] : records.filter(isVerdict))
    verdicts.push(await replayVerdict(record, blobs, options));
  return { head, breaks, verdicts };
}
