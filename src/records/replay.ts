import * as z from "zod";
import { version } from "../../package.json";
import type { LoadedPolicy } from "../core/check.ts";
import { type Exchange, recordedEvidence } from "../core/evidence/recorded.ts";
import { findingFromError } from "../core/outcome.ts";
import { evaluate } from "../engine/evaluate.ts";
import type { Evaluation } from "../engine/evaluation.ts";
import { unreachable } from "../engine/unreachable.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { messageOf } from "../text/describe-error.ts";
import { normalizeText } from "../text/source-file.ts";
import { type Difference, differences } from "./differences.ts";
import { EXPORT_FORMAT, EXPORT_VERSION, exportSchema, type RecordExport } from "./export.ts";
import { exchangesOf } from "./manifest.ts";
import { type AuditRecord, entrySchema, isVerdict, type VerdictRecord } from "./record.ts";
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
  /** `other-details`: the same verdict, blocked by the same checks. `lacks-evidence`: it waits for `unanswered`. */
  outcome: "same" | "other-details" | "lacks-evidence" | "differs";
  differences: Difference[];
  /** What was asked that the record does not hold. */
  unanswered: Exchange[];
}

export interface Replay {
  head: RecordExport["head"];
  /** Signs of an altered or removed record. If there are any, nothing is replayed. */
  breaks: string[];
  /** The last record that the given digest vouches for, and the kinds of those after it. */
  coverage: { through: number; after: string[] } | null;
  /** The version of signoff-bot that replayed it. */
  release: string;
  /** Whether a given policy stood in for the recorded one. */
  otherPolicy: boolean;
  verdicts: ReplayedVerdict[];
}

function parseExport(text: string): RecordExport {
  let json: unknown;
  try {
    json = JSON.parse(normalizeText(text));
  } catch (error) {
    throw new Error(`It is not JSON, or was cut short: ${messageOf(error)}`);
  }
  const label = z.object({ format: z.literal(EXPORT_FORMAT), version: z.unknown() }).safeParse(json).data;
  if (!label) throw new Error("It is not a record export. A pull request's page on the dashboard gives one.");
  if (label.version !== EXPORT_VERSION)
    throw new Error(
      `It has format version ${JSON.stringify(label.version)}, and this release reads ${EXPORT_VERSION}.`,
    );
  const parsed = exportSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`Its field ${issue?.path.join(".")} is wrong: ${issue?.message}.`);
}

/** An entry that matches its digest is as it was written, so one that cannot be read is not damage. */
function readRecord({ digest, entry }: RecordExport["records"][number], index: number): AuditRecord {
  const parsed = entrySchema.safeParse(entry);
  if (parsed.success) return { digest, entry: parsed.data };
  throw new Error(
    `Record ${index + 1} has a form that release ${version} does not know. Try a newer release.`,
  );
}

function outcomeOf(recorded: Evaluation, replayed: Evaluation, lacks: boolean): ReplayedVerdict["outcome"] {
  if (differences(recorded, replayed).length === 0) return "same";
  const blocks = ({ checks }: Evaluation, id: string): boolean =>
    checks.some((check) => check.id === id && check.blocks);
  const waits = (id: string): boolean =>
    lacks && replayed.checks.some((check) => check.id === id && check.awaited);
  const changed = [...recorded.checks, ...replayed.checks].filter(
    ({ id }) => blocks(recorded, id) !== blocks(replayed, id),
  );
  if (changed.some(({ id }) => !waits(id))) return "differs";
  if (recorded.verdict === replayed.verdict && changed.length === 0) return "other-details";
  return lacks && [recorded.verdict, "PENDING"].includes(replayed.verdict) ? "lacks-evidence" : "differs";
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
  const outcome = outcomeOf(recorded, replayed, unanswered.length > 0);
  return { record, replayed, outcome, differences: differences(recorded, replayed), unanswered };
}

/** Verifies an export, and evaluates each of its verdicts again from the recorded evidence alone. */
export async function replay(text: string, options: ReplayOptions): Promise<Replay> {
  const { digest } = options;
  const { head, records: stored, blobs } = parseExport(text);
  const about = { head, release: version, otherPolicy: options.policy !== undefined };
  const breaks = chainBreaks(head, stored);
  const through = digest ? stored.findIndex((record) => record.digest.startsWith(digest)) + 1 : null;
  if (through === 0)
    breaks.push(`No record has the digest ${digest}: the chain was cut short, rewritten, or is another one.`);
  const records = breaks.length > 0 ? [] : stored.map(readRecord);
  const entries = records.map(({ entry }) => entry);
  breaks.push(...blobBreaks(entries, blobs));
  if (breaks.length > 0) return { ...about, breaks, coverage: null, verdicts: [] };

  const verdicts: ReplayedVerdict[] = [];
  for (const record of records.filter(isVerdict)) verdicts.push(await replayVerdict(record, blobs, options));
  const coverage = through ? { through, after: entries.slice(through).map(({ kind }) => kind) } : null;
  return { ...about, breaks, coverage, verdicts };
}

/** Another release may word a result differently, or ask for more evidence. That alone is no failure. */
export function replayFails({ breaks, verdicts, release, otherPolicy }: Replay): boolean {
  const fails = ({ outcome, record }: ReplayedVerdict): boolean =>
    record.entry.engine === release ? outcome !== "same" : outcome === "differs";
  return breaks.length > 0 || (!otherPolicy && verdicts.some(fails));
}
