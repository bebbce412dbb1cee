import * as z from "zod";
import { findingFromError } from "../checks/outcome.ts";
import { type Exchange, recordedEvidence } from "../evidence/recorded.ts";
import { normalizeText } from "../evidence/snapshot.ts";
import type { LoadedPolicy } from "../policy/load.ts";
import { evaluate } from "../verdict/evaluate.ts";
import type { Evaluation } from "../verdict/evaluation.ts";
import { unreachable } from "../verdict/unreachable.ts";
import { type Difference, differences } from "./differences.ts";
import { EXPORT_FORMAT, EXPORT_VERSION, exportSchema, type RecordExport } from "./export.ts";
import { exchangesOf } from "./manifest.ts";
import { entrySchema, isVerdict, type VerdictRecord } from "./record.ts";
import { blobBreaks, chainBreaks } from "./verify.ts";

export interface ReplayOptions {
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
  policy: LoadedPolicy | undefined,
): Promise<ReplayedVerdict> {
  const textOf = (digest: string): string => blobs[digest] ?? "";
  const { evidence, unanswered } = recordedEvidence(exchangesOf(textOf(record.entry.evidence), textOf));
  const recorded: Evaluation = JSON.parse(textOf(record.entry.evaluation));
  const replayed = await evaluate(evidence, { policy }).catch((error: unknown) =>
    unreachable(recorded, findingFromError(error).message, recorded.at),
  );
  return { record, replayed, differences: differences(recorded, replayed), unanswered };
}

/** Verifies an export, and evaluates each of its verdicts again from the recorded evidence alone. */
export async function replay(text: string, { policy, digest }: ReplayOptions = {}): Promise<Replay> {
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
    verdicts.push(await replayVerdict(record, blobs, policy));
  return { head, breaks, verdicts };
}
