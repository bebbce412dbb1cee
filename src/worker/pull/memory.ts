import * as z from "zod";
import { policySchema } from "../../core/policy-schema.ts";
import { keptFactsSchema, mergeFacts, NO_FACTS } from "../../github/read/kept-facts.ts";
import { addressSchema, reasonSchema, type Wake } from "../messages.ts";

/** Each holds up to 65,536 characters, and all share one stored value of 2 MB. */
const MAX_EARLIER_TEXTS = 5;

export const memorySchema = z.object({
  pull: addressSchema.optional(),
  reason: reasonSchema.default({ cause: "" }),
  /** False until something happens on the pull request, so that installing the App posts no comments. */
  mayComment: z.boolean().default(false),
  rerun: z.boolean().default(false),
  /** The newest that a delivery has said. `misses` counts the reads that showed otherwise; null once one agreed. */
  named: z
    .object({ head: z.string(), open: z.boolean(), at: z.string(), misses: z.number().nullable() })
    .optional(),
  facts: keptFactsSchema.default(NO_FACTS),
  earlier: z.array(z.object({ postId: z.string(), text: z.string() })).default([]),
  groups: z.array(z.object({ commit: z.string(), misses: z.number() })).default([]),
  /** Check runs that we may have left in progress. */
  spinning: z.array(z.object({ name: z.string(), commit: z.string() })).default([]),
  /** Keys of the commands that have had their answer. */
  answered: z.array(z.string()).default([]),
  /** Enough of the last evaluation to publish PENDING when nothing can be read. */
  last: z
    .object({
      serverUrl: z.string(),
      head: z.string(),
      mode: policySchema.shape.mode,
      checkName: z.string(),
      comment: z.object({ id: z.string(), body: z.string(), written: z.string() }).optional(),
      /** The record whose PENDING was published that way. */
      outage: z.string().optional(),
    })
    .optional(),
});
export type Memory = z.infer<typeof memorySchema>;

function newestNamed({ named: known }: Memory, { named }: Wake): Memory["named"] {
  if (!named || (known && named.at < known.at)) return known;
  const same = named.head === known?.head && named.open === known.open;
  return { ...named, misses: same ? known.misses : 0 };
}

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
    named: newestNamed(memory, wake),
    facts: mergeFacts(memory.facts, wake.facts ?? {}),
    earlier: isNew ? [...memory.earlier, earlier].slice(0, MAX_EARLIER_TEXTS) : memory.earlier,
    groups: groupsAfter(memory, wake),
  };
}
