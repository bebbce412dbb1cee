import * as z from "zod";
import { id, time } from "../github/fields.ts";
import { LONGEST_LAG_MS, USUAL_LAG_MS } from "../github/lag.ts";
import { postIdIn } from "../github/names.ts";
import { sha256Of } from "../text/sha256.ts";

/** One thing that a delivery said, which GitHub's API must show before a verdict is published. */
const expectationSchema = z.object({
  kind: z.enum([
    "head",
    "open",
    "merged",
    "draft",
    "base",
    "stack",
    "title",
    "label",
    "updated",
    "post",
    "text",
    "dismissal",
  ]),
  /** A label's name or a post's id, where the kind has many. */
  of: z.string().default(""),
  value: z.string(),
  /** Since when it is so, by GitHub's clock. Of two about the same thing, the later one counts. */
  at: z.string(),
  /** It ends an approval, or is likely to. */
  alarming: z.boolean().optional(),
});
export type Expectation = z.infer<typeof expectationSchema>;

export const heardSchema = expectationSchema.extend({ heardAt: z.number() });
export type Heard = z.infer<typeof heardSchema>;

/** The `at` of what cannot be undone. */
const FOREVER = "9999";
/** The value of a `text` whose edit changed only white space. Its time alone can show that edit. */
export const SAME_TEXT = "same";
const MAX_REMEMBERED = 300;

/** White space is left out, since deliveries and the API need not agree on line ends. */
export function textDigest(text: string): string {
  return sha256Of(text.replace(/\s+/g, "")).slice(0, 16);
}

const text = z
  .string()
  .nullish()
  .transform((body) => body ?? "");
const textChangeSchema = z.object({ from: z.string() });
const deliverySchema = z.object({
  action: z.string(),
  changes: z
    .record(z.string(), z.unknown())
    .nullish()
    .transform((changes) => changes ?? {}),
  label: z.object({ name: z.string() }).optional(),
  comment: z.object({ id, body: text, updated_at: time }).optional(),
  review: z.object({ id, body: text, state: text }).optional(),
  issue: z.object({ updated_at: time }).optional(),
  pull_request: z
    .object({
      updated_at: time,
      state: z.string(),
      merged: z.boolean().nullish(),
      draft: z.boolean().optional(),
      title: text,
      body: text,
      head: z.object({ sha: z.string() }),
      base: z.object({ ref: z.string() }).optional(),
      stack: z.object({ base: z.object({ ref: z.string() }) }).nullish(),
    })
    .optional(),
});
type Delivery = z.infer<typeof deliverySchema>;

/** Besides the head and the state, only what the event changed: the rest of a payload may be older than the event. */
function aboutPull(event: string, { action, changes, label, pull_request: pull }: Delivery): Expectation[] {
  if (!pull) return [];
  const said: Expectation[] = [];
  const say = (kind: Expectation["kind"], value: unknown, more = {}): void => {
    said.push({ kind, of: "", value: String(value), at: pull.updated_at, ...more });
  };
  say("head", pull.head.sha);
  say("open", pull.state === "open");
  if (event !== "pull_request") return said;
  if (action === "ready_for_review" || action === "converted_to_draft")
    say("draft", action !== "ready_for_review");
  if (pull.merged) say("merged", true, { at: FOREVER });
  if (label) say("label", action === "labeled", { of: label.name });
  if (changes.base && pull.base) say("base", pull.base.ref, { alarming: true });
  if (action === "stacked" && pull.stack) say("stack", pull.stack.base.ref, { alarming: true });
  if (changes.title) say("title", textDigest(pull.title));
  if (changes.body) say("text", textDigest(pull.body), { of: "description" });
  return said;
}

function aboutPost(event: string, delivery: Delivery): Expectation[] {
  const { action, changes, comment, review } = delivery;
  const updatedAt = (delivery.issue ?? delivery.pull_request)?.updated_at;
  const post = comment ?? review;
  if (!post || !updatedAt) return [];
  const of = postIdIn(event, delivery);
  const at = comment?.updated_at ?? updatedAt;
  // Who removed a post is in the pull request's timeline, which must have caught up too.
  const timeline: Expectation = { kind: "updated", of: "", value: "", at: updatedAt };
  if (action === "deleted") return [{ kind: "post", of, value: "false", at: FOREVER }, timeline];

  const alarming = action === "submitted" && review?.state.toLowerCase() === "changes_requested";
  const exists: Expectation = { kind: "post", of, value: "true", at, alarming };
  if (action === "dismissed")
    return [exists, { kind: "dismissal", of, value: "true", at: FOREVER, alarming: true }, timeline];
  if (!changes.body) return [exists];
  const digest = textDigest(post.body);
  const before = textChangeSchema.safeParse(changes.body).data;
  const isSame = before !== undefined && textDigest(before.from) === digest;
  return [exists, { kind: "text", of, value: isSame ? SAME_TEXT : digest, at }];
}

/** What a delivery about a pull request, or about one of its posts, says that the API will show. */
export function expectationsIn(event: string, payload: unknown): Expectation[] {
  const delivery = deliverySchema.safeParse(payload).data;
  return delivery ? [...aboutPull(event, delivery), ...aboutPost(event, delivery)] : [];
}

/**
 * Adds to what was heard. Deliveries come twice and out of order, and the latest word on each thing counts.
 * `isAmbiguous` says that one thing changed twice within the lag, so that an old state may look like the new one.
 */
export function hear(
  known: readonly Heard[],
  news: readonly Expectation[],
  now: number,
): { heard: Heard[]; isAmbiguous: boolean } {
  const keyOf = ({ kind, of }: Expectation): string => `${kind} ${of}`;
  // The head and the state also say where to withdraw an approval, for however long GitHub cannot be read.
  const isPlace = ({ kind }: Heard): boolean => kind === "head" || kind === "open";
  const kept = known.filter((each) => isPlace(each) || now - each.heardAt < LONGEST_LAG_MS);
  const heard = new Map(kept.map((each) => [keyOf(each), each]));
  let isAmbiguous = false;
  for (const said of news) {
    const before = heard.get(keyOf(said));
    const differs = said.value !== before?.value;
    isAmbiguous ||= !!before && differs && now - before.heardAt < USUAL_LAG_MS;
    if (!before || said.at > before.at || (said.at === before.at && differs))
      heard.set(keyOf(said), { ...said, heardAt: now });
  }
  const oldestFirst = [...heard.values()].sort((one, other) => one.heardAt - other.heardAt);
  const isKept = (each: Heard, index: number): boolean =>
    isPlace(each) || index >= heard.size - MAX_REMEMBERED;
  return { heard: oldestFirst.filter(isKept), isAmbiguous };
}
