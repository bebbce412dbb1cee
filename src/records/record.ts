import * as z from "zod";
import { VERDICTS } from "../engine/evaluation.ts";

/** SHA-256 in hex: of an entry, or of the text of a blob. */
export const digestSchema = z.string().regex(/^[0-9a-f]{64}$/, "expected a SHA-256 digest");

const verdictEvent = z.object({
  kind: z.literal("verdict"),
  verdict: z.enum(VERDICTS),
  summary: z.string(),
  head: z.string(),
  title: z.string(),
  author: z.string().nullable(),
  draft: z.boolean(),
  serverUrl: z.string(),
  signers: z.array(z.string()),
  /** Ids of the checks that block. */
  blocking: z.array(z.string()),
  /** Since the sign-off or edit that this is the first APPROVED or REJECTED for. */
  secondsToVerdict: z.number().nullable(),
  /** The version of signoff-bot that gave it. */
  engine: z.string(),
  /** The blob that holds the whole `Evaluation`. */
  evaluation: digestSchema,
  /** The blob that lists all that was read. */
  evidence: digestSchema,
});

const signoffEvent = z.object({
  kind: z.literal("signoff"),
  action: z.enum(["written", "edited", "deleted", "dismissed"]),
  /** Who did that. Null where GitHub did not say, and absent from the records of 0.1.0. */
  by: z.string().nullish(),
  postId: z.string(),
  signer: z.string(),
  editors: z.array(z.string()),
  url: z.string().nullable(),
  commit: z.string().nullable(),
  /** The blob that holds the text; after a deletion, the last one seen. */
  text: digestSchema,
});

const overrideEvent = z.object({
  kind: z.literal("override"),
  check: z.string(),
  by: z.string(),
  reason: z.string(),
  postId: z.string(),
  url: z.string().nullable(),
  /** Set where it was recorded before: its post was edited since, or else it counts again or reads differently. */
  change: z.enum(["edited", "restated"]).optional(),
});

/** The end of an override. */
const withdrawalEvent = z.object({
  kind: z.literal("withdrawal"),
  check: z.string(),
  overriddenBy: z.string(),
  postId: z.string(),
  url: z.string().nullable(),
  /** `lapsed`: its post is as it was, but it no longer counts, as after a push. */
  cause: z.enum(["deleted", "edited", "dismissed", "lapsed"]),
  by: z.string().nullable(),
});

const mergeEvent = z.object({
  kind: z.literal("merge"),
  by: z.string().nullable(),
  head: z.string(),
  /** The verdict on that head at that moment; null if it had none. */
  verdict: z.enum(VERDICTS).nullable(),
  blocking: z.array(z.string()),
});

const closeEvent = z.object({ kind: z.literal("close"), by: z.string().nullish() });
const reopenEvent = z.object({ kind: z.literal("reopen"), by: z.string().nullable() });

const place = {
  repositoryId: z.int(),
  repository: z.string(),
  pr: z.int(),
  /** 1 for a pull request's first record. */
  seq: z.int().min(1),
  /** The digest of the record before it. */
  previous: digestSchema.nullable(),
  at: z.iso.datetime(),
};

/** What links an entry into its chain, whatever its kind. */
export const placeSchema = z.object(place);

export const entrySchema = z.discriminatedUnion("kind", [
  verdictEvent.extend(place),
  signoffEvent.extend(place),
  overrideEvent.extend(place),
  withdrawalEvent.extend(place),
  mergeEvent.extend(place),
  closeEvent.extend(place),
  reopenEvent.extend(place),
]);

/** What a digest covers. */
export type Entry = z.infer<typeof entrySchema>;
export type EntryOf<Kind extends Entry["kind"]> = Extract<Entry, { kind: Kind }>;

/** What happened, before it has a place in a chain. */
export type EventOf<Kind extends Entry["kind"]> = Kind extends unknown
  ? Omit<EntryOf<Kind>, keyof typeof place>
  : never;
export type AuditEvent = EventOf<Entry["kind"]>;

export interface AuditRecord<Of extends Entry = Entry> {
  digest: string;
  entry: Of;
}

export type VerdictRecord = AuditRecord<EntryOf<"verdict">>;

/** A repository keeps its id when it is renamed. */
export interface PullKey {
  repositoryId: number;
  pr: number;
}

export function isVerdict(record: AuditRecord): record is VerdictRecord {
  return record.entry.kind === "verdict";
}

/** Whether a merge's verdict let it through. */
export function wasCleared({ verdict }: EntryOf<"merge">): boolean {
  return verdict === "APPROVED" || verdict === "NOT REQUIRED";
}
