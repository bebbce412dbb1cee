import * as z from "zod";
import { keptFactsSchema, mergeFacts, NO_FACTS } from "../../github/read/kept-facts.ts";
import { heardSchema } from "../expectations.ts";
import { addressSchema, publishingSchema, reasonSchema, type Wake } from "../messages.ts";

/** Each holds up to 65,536 characters, and all share one stored value of 2 MB. */
const MAX_EARLIER_TEXTS = 5;

const placesSchema = z.array(z.object({ name: z.string(), commit: z.string() }));

const fieldsSchema = z.object({
  pull: addressSchema.optional(),
  reason: reasonSchema.default({ cause: "" }),
  /** False until something happens on the pull request, so that installing the App posts no comments. */
  mayComment: z.boolean().default(false),
  rerun: z.boolean().default(false),
  /** What deliveries have said, which the API may not show yet. */
  heard: z.array(heardSchema).default([]),
  facts: keptFactsSchema.default(NO_FACTS),
  earlier: z.array(z.object({ postId: z.string(), text: z.string() })).default([]),
  groups: z.array(z.object({ commit: z.string(), misses: z.number() })).default([]),
  /** Check runs that we may have left in progress. */
  inProgressCheckRuns: placesSchema.default([]),
  /** Keys of the commands that have had their answer. */
  answered: z.array(z.string()).default([]),
  /** Enough of the last evaluation to publish PENDING when nothing can be read. */
  last: publishingSchema
    .extend({
      head: z.string(),
      readAt: z.number().default(0),
      /** False once a verdict that does not pass is known to be on the check run. */
      passes: z.boolean().default(true),
      /** The sign-offs and overrides that it rests on. */
      postIds: z.array(z.string()).default([]),
      comment: z.object({ id: z.string(), body: z.string(), written: z.string() }).optional(),
      /** The record whose PENDING was published that way. */
      outage: z.string().optional(),
    })
    .optional(),
  /** Since when GitHub has said that it does not exist. */
  missingSince: z.number().optional(),
  /** Since when its target branch has held its head, while it is still shown as open. */
  containedSince: z.number().optional(),
  /** When it was last seen closed. */
  closedAt: z.number().optional(),
});

/** Release 0.1 stored these in place of `heard` and `inProgressCheckRuns`. */
const earlierFieldsSchema = z.object({
  named: z
    .object({ head: z.string(), open: z.boolean(), at: z.string(), misses: z.number().nullable() })
    .optional(),
  spinning: placesSchema.optional(),
});

export const memorySchema = fieldsSchema
  .extend(earlierFieldsSchema.shape)
  .transform(({ named, spinning, ...memory }) => {
    if (spinning) memory.inProgressCheckRuns = spinning;
    if (!named || named.misses === null) return memory;
    const said = { of: "", at: named.at, heardAt: Date.parse(named.at) };
    memory.heard = [
      { ...said, kind: "head", value: named.head },
      { ...said, kind: "open", value: String(named.open) },
    ];
    return memory;
  });
export type Memory = z.infer<typeof memorySchema>;

function groupsAfter({ groups }: Memory, { group }: Wake): Memory["groups"] {
  const others = groups.filter(({ commit }) => commit !== group?.commit);
  return group?.queued ? [...others, { commit: group.commit, misses: 0 }] : others;
}

/** What a wake adds to the memory. Deliveries come twice and out of order, and neither matters here. */
export function remember(memory: Memory, wake: Wake): Partial<Memory> {
  const { pull, cause, delivery, earlier } = wake;
  const isNew = earlier && !memory.earlier.some((each) => each.text === earlier.text);
  return {
    pull,
    reason: { cause, delivery },
    mayComment: memory.mayComment || !wake.quiet,
    rerun: memory.rerun || wake.rerun === true,
    facts: mergeFacts(memory.facts, wake.facts ?? {}),
    earlier: isNew ? [...memory.earlier, earlier].slice(0, MAX_EARLIER_TEXTS) : memory.earlier,
    groups: groupsAfter(memory, wake),
  };
}
