import * as z from "zod";
import type { Check } from "../core/check.ts";
import { LEVELS, type Outcome } from "../core/outcome.ts";
import type { Pack, PolicyField } from "../core/pack.ts";
import { policySchema } from "../core/policy-schema.ts";
import { code } from "../text/phrases.ts";

/** The names that a pack takes, of each kind. */
export type PackNames = Record<"check" | "policy" | "field", readonly string[]>;

/** A pack that is costly to load. Its names are known beforehand, so that no other pack can take them. */
export interface LazyPack {
  name: string;
  names: PackNames;
  load(): Promise<Pack>;
}

/** Results that the engine gives itself, and the word for all checks in an override. */
const RESERVED_CHECKS = ["all", "change", "policy", "sign-off"];

const id = z.string().regex(/^[a-z][a-z0-9-]*$/, "expected small letters, digits and dashes");
const zodSchema = z.instanceof(z.ZodType, { error: "expected a schema made with `z`" });
const packSchema = z.strictObject({
  name: z.string().min(1),
  checks: z
    .array(
      z.object({ meta: z.object({ id, title: z.string().min(1) }), options: zodSchema, run: z.function() }),
    )
    .optional(),
  policies: z.record(id, z.string()).optional(),
  fields: z.array(z.object({ name: id, schema: zodSchema })).optional(),
});

const place = { path: z.string(), line: z.int().optional(), commit: z.string().optional() };
const optionalText = z.string().optional();
const outcomeSchema = z.object({
  applicable: z.boolean(),
  summary: z.string(),
  findings: z.array(
    z.looseObject({
      ...place,
      level: z.enum(LEVELS),
      message: z.string(),
      path: optionalText,
      fix: optionalText,
      url: optionalText,
      paste: optionalText,
      related: z.array(z.object(place)).optional(),
    }),
  ),
  url: optionalText,
  notices: z.array(z.object({ ...place, message: z.string() })).optional(),
  recheckAt: z.iso.datetime().optional(),
});

function firstIssue({ issues: [issue] }: z.ZodError): string {
  const field = issue?.path.length ? `${code(issue.path.join("."))}: ` : "";
  return `${field}${issue?.message.replace(/^Invalid input: /, "")}`;
}

/** A finding with an unknown level would otherwise weigh nothing, and so pass. */
function withCheckedOutcome(check: Check): Check {
  return {
    ...check,
    async run(context, options): Promise<Outcome> {
      const outcome = await check.run(context, options);
      const { error } = outcomeSchema.safeParse(outcome);
      if (error)
        throw new Error(
          `Its result was not made by \`conclude\` or \`notApplicable\` (${firstIssue(error)}).`,
        );
      return outcome;
    },
  };
}

export function namesOf({ checks = [], policies = {}, fields = [] }: Pack): PackNames {
  return {
    check: checks.map(({ meta }) => meta.id),
    policy: Object.keys(policies),
    field: fields.map(({ name }) => name),
  };
}

/** The packs that one program has, joined. */
export class PackSet {
  readonly checks = new Map<string, Check>();
  readonly policies = new Map<string, string>();
  readonly fields = new Map<string, PolicyField>();
  /** Who has each name, such as "check link". */
  readonly #owners = new Map<string, string>();
  #unloaded: readonly LazyPack[];

  constructor(builtIn: readonly Pack[], lazy: readonly LazyPack[] = []) {
    this.#take("signoff-bot itself", {
      check: RESERVED_CHECKS,
      policy: [],
      field: Object.keys(policySchema.shape),
    });
    for (const pack of builtIn) {
      this.#take(`the pack ${code(pack.name)}`, namesOf(pack));
      this.#join(pack);
    }
    for (const { name, names } of lazy) this.#take(`the pack ${code(name)}`, names);
    this.#unloaded = lazy;
  }

  /** Adds a user's pack, or throws an error that names it and its fault. */
  add(given: unknown): void {
    const { error } = packSchema.safeParse(given);
    if (error) {
      const name = z.object({ name: z.string() }).safeParse(given).data?.name;
      throw new Error(
        `${name ? `The pack ${code(name)}` : "A pack"} is not what \`definePack\` takes: ${firstIssue(error)}.`,
      );
    }
    const pack = given as Pack;
    this.#take(`the pack ${code(pack.name)}`, namesOf(pack));
    this.#join({ ...pack, checks: pack.checks?.map(withCheckedOutcome) });
  }

  /** Keeps no promise, since a Worker's request must not wait on one that another request started. */
  async loadAll(): Promise<this> {
    for (const pack of await Promise.all(this.#unloaded.map(({ load }) => load()))) this.#join(pack);
    this.#unloaded = [];
    return this;
  }

  #take(owner: string, names: PackNames): void {
    for (const [kind, list] of Object.entries(names)) {
      for (const name of list) {
        const key = `${kind} ${code(name)}`;
        const other = this.#owners.get(key);
        if (other) throw new Error(`Cannot add the ${key} of ${owner}: ${other} has that name already.`);
        this.#owners.set(key, owner);
      }
    }
  }

  #join({ checks = [], policies = {}, fields = [] }: Pack): void {
    for (const check of checks) this.checks.set(check.meta.id, check);
    for (const [name, text] of Object.entries(policies)) this.policies.set(name, text);
    for (const field of fields) this.fields.set(field.name, field);
  }
}
