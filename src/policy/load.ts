import { LRUCache } from "lru-cache";
import type * as z from "zod";
import type { ConfiguredCheck, LoadedPolicy } from "../core/check.ts";
import {
  type CheckEntry,
  checkEntrySchema,
  POLICY_PATH,
  type Policy,
  policySchema,
} from "../core/policy-schema.ts";
import { suggestName } from "../text/nearest.ts";
import { code } from "../text/phrases.ts";
import { sha256Of } from "../text/sha256.ts";
import { describeIssues, type FieldProblem } from "./describe-issues.ts";
import { type Fields, isFields, type PolicyDocument, parsePolicyDocument } from "./document.ts";
import {
  nearestFirst,
  placeProblem,
  readSharedParents,
  resolveExtends,
  type SharedParents,
  type SharedSource,
} from "./extends.ts";
import type { PackSet } from "./pack-set.ts";
import { PolicyError } from "./policy-error.ts";

const parsedPolicies = new WeakMap<PackSet, LRUCache<string, LoadedPolicy>>();

/** The policy's schema, with the fields that the packs add. */
export function schemaWith(packs: PackSet): z.ZodType<Policy & Fields> {
  const added = [...packs.fields.values()].map(({ name, schema }) => [name, schema.optional()]);
  return policySchema.extend(Object.fromEntries(added) as Record<never, never>);
}

/** `id:` with nothing after it is a check with its defaults. */
function withEmptyEntries(fields: Fields): Fields {
  if (!isFields(fields.checks)) return fields;
  const entries = Object.entries(fields.checks).map(([id, entry]) => [id, entry ?? {}]);
  return { ...fields, checks: Object.fromEntries(entries) };
}

/** The checks without which a sign-off would mean nothing, where the policy does not set them up itself. */
function impliedChecks({ checks, checklists }: Policy): [string, CheckEntry][] {
  const used = Object.entries(checks).map(([id, { uses }]) => uses ?? id);
  const hasGroups = Object.values(checklists).some(({ signers }) => Object.keys(signers).length > 0);
  const ownersAlwaysSign = Object.entries(checks).some(
    ([id, { uses = id, advisory, paths, since }]) => uses === "codeowner" && !advisory && !paths && !since,
  );
  const implied = ["template", "freshness", ...(hasGroups || !ownersAlwaysSign ? ["signers"] : [])];
  // Only one check runs for each id, and the policy may have given this one to another kind of check.
  const freeId = (id: string): string => (id in checks ? freeId(`built-in-${id}`) : id);
  return implied
    .filter((uses) => !used.includes(uses))
    .map((uses) => [freeId(uses), checkEntrySchema.parse(uses in checks ? { uses } : {})]);
}

function configure(
  packs: PackSet,
  policy: Policy,
  id: string,
  entry: CheckEntry,
): ConfiguredCheck | FieldProblem[] {
  const { uses = id, with: given, title, ...settings } = entry;
  const check = packs.checks.get(uses);
  if (!check) {
    const message = `There is no check ${code(uses)}. ${suggestName(uses, [...packs.checks.keys()])} A check from your own pack needs that pack to be loaded.`;
    return [{ keys: ["checks", id, "uses"], message }];
  }
  const options = check.options.safeParse(given, { reportInput: true });
  const problems = options.success
    ? []
    : describeIssues(check.options, options.error, ["checks", id, "with"]);
  const items = Object.values(policy.checklists).flatMap((checklist) => Object.keys(checklist.items));
  for (const item of entry.verifies.filter((name) => !items.includes(name))) {
    const message = `No checklist has an item ${code(item)}. ${suggestName(item, items)}`.trim();
    problems.push({ keys: ["checks", id, "verifies"], message });
  }
  if ((entry.if || entry.unless) && ["codeowner", "signers", "freshness"].includes(uses)) {
    const message = `${code(uses)} takes no condition. To ask for no sign-off, use \`required.unless\`.`;
    problems.push({ keys: ["checks", id, entry.if ? "if" : "unless"], message });
  }
  if (entry["only-if-ticked"]) {
    const keys = ["checks", id, "only-if-ticked"];
    if (["template", "codeowner", "signers", "freshness"].includes(uses))
      problems.push({ keys, message: `${code(uses)} always runs, so it cannot be \`only-if-ticked\`.` });
    else if (entry.verifies.length === 0)
      problems.push({ keys, message: "Name the item to tick in `verifies`." });
  }
  if (id === "all")
    problems.push({ keys: ["checks", id], message: "`all` is kept for `/signoff override all`." });
  if (problems.length > 0) return problems;
  return {
    ...settings,
    id,
    title: title ?? (uses === id ? check.meta.title : id),
    check,
    options: options.data,
  };
}

function build(document: PolicyDocument, packs: PackSet, path: string, parents: SharedParents): LoadedPolicy {
  const shared = nearestFirst(parents);
  const texts = shared.map((parent) => parent.document.text);
  const refusal = (problems: FieldProblem[]): PolicyError =>
    new PolicyError(
      path,
      problems.map((problem) => placeProblem(document, parents, problem)),
      texts,
    );
  const fields = resolveExtends(document, packs, parents, (message) =>
    refusal([{ keys: ["extends"], message }]),
  );

  const schema = schemaWith(packs);
  const parsed = schema.safeParse(withEmptyEntries(fields), {
    reportInput: true,
  });
  if (!parsed.success) throw refusal(describeIssues(schema, parsed.error, []));

  const entries = [...impliedChecks(parsed.data), ...Object.entries(parsed.data.checks)];
  const results = entries.map(([id, entry]) => configure(packs, parsed.data, id, entry));
  const problems = results.filter((result) => Array.isArray(result)).flat();
  if (problems.length > 0) throw refusal(problems);
  const rank = (check: ConfiguredCheck): number => check.number ?? Number.MAX_SAFE_INTEGER;
  const checks = results.flatMap((result) => (Array.isArray(result) ? [] : [result]));
  const packFields = Object.fromEntries([...packs.fields.keys()].map((name) => [name, parsed.data[name]]));
  const version = sha256Of([document.text, ...texts].join("\0")).slice(0, 12);
  const sharedFrom = [...new Set(shared.map(({ repository }) => repository))];
  return {
    ...parsed.data,
    packFields,
    sharedFrom,
    version,
    checks: checks.sort((one, other) => rank(one) - rank(other)),
  };
}

function cacheOf(packs: PackSet): LRUCache<string, LoadedPolicy> {
  const cache = parsedPolicies.get(packs) ?? new LRUCache({ max: 20 });
  parsedPolicies.set(packs, cache);
  return cache;
}

/** Reads a policy with all that it extends and the packs that it needs, or throws a `PolicyError` that places each problem. */
export async function loadPolicy(
  text: string,
  packs: PackSet,
  path: string = POLICY_PATH,
  source?: SharedSource,
): Promise<LoadedPolicy> {
  const cache = cacheOf(packs);
  const known = cache.get(text);
  if (known?.sharedFrom.length === 0) return known;
  const document = parsePolicyDocument(text, path);
  const parents = await readSharedParents(document, path, source);
  const key =
    parents.size > 0
      ? JSON.stringify([text, ...nearestFirst(parents).map((parent) => parent.document.text)])
      : text;
  let policy = cache.get(key);
  try {
    policy ??= build(document, packs, path, parents);
  } catch {
    // The policy may name something from a pack that is not loaded yet.
    policy = build(document, await packs.loadAll(), path, parents);
  }
  cache.set(key, policy);
  return policy;
}

/** As `loadPolicy`, with only the packs that are loaded and no shared policy. */
export function parsePolicy(text: string, packs: PackSet, path: string = POLICY_PATH): LoadedPolicy {
  const policy = cacheOf(packs).get(text) ?? build(parsePolicyDocument(text, path), packs, path, new Map());
  cacheOf(packs).set(text, policy);
  return policy;
}
