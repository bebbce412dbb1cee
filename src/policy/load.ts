import { LRUCache } from "lru-cache";
import type { Check } from "../checks/check.ts";
import { CHECKS } from "../checks/registry.ts";
import { suggestName } from "../text/nearest.ts";
import { code } from "../text/phrases.ts";
import { describeIssues, type FieldProblem } from "./describe-issues.ts";
import { type Fields, isFields, parsePolicyDocument } from "./document.ts";
import { resolveExtends } from "./extends.ts";
import { PolicyError } from "./policy-error.ts";
import { type CheckEntry, checkEntrySchema, POLICY_PATH, type Policy, policySchema } from "./schema.ts";

/** A check as one policy sets it up. */
export interface ConfiguredCheck extends Omit<CheckEntry, "uses" | "with" | "title"> {
  id: string;
  title: string;
  check: Check;
  options: unknown;
}

export interface LoadedPolicy extends Omit<Policy, "checks" | "extends"> {
  checks: ConfiguredCheck[];
}

const loaded = new LRUCache<string, LoadedPolicy>({ max: 20 });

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
  return implied.filter((id) => !used.includes(id)).map((id) => [id, checkEntrySchema.parse({})]);
}

function configure(policy: Policy, id: string, entry: CheckEntry): ConfiguredCheck | FieldProblem[] {
  const { uses = id, with: given, title, ...settings } = entry;
  const check = CHECKS.get(uses);
  if (!check) {
    const message = `There is no check ${code(uses)}. ${suggestName(uses, [...CHECKS.keys()])}`;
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

function load(text: string, path: string): LoadedPolicy {
  const document = parsePolicyDocument(text, path);
  const refusal = (problems: FieldProblem[]): PolicyError =>
    new PolicyError(
      path,
      problems.map(({ keys, message }) => document.problemAt(keys, message)),
    );

  const parsed = policySchema.safeParse(withEmptyEntries(resolveExtends(document, path)), {
    reportInput: true,
  });
  if (!parsed.success) throw refusal(describeIssues(policySchema, parsed.error, []));

  const entries = [...impliedChecks(parsed.data), ...Object.entries(parsed.data.checks)];
  const results = entries.map(([id, entry]) => configure(parsed.data, id, entry));
  const problems = results.filter((result) => Array.isArray(result)).flat();
  if (problems.length > 0) throw refusal(problems);
  const rank = (check: ConfiguredCheck): number => check.number ?? Number.MAX_SAFE_INTEGER;
  const checks = results.flatMap((result) => (Array.isArray(result) ? [] : [result]));
  return { ...parsed.data, checks: checks.sort((one, other) => rank(one) - rank(other)) };
}

/** Reads a policy, or throws a `PolicyError` that gives the line and column of each problem. */
export function loadPolicy(text: string, path: string = POLICY_PATH): LoadedPolicy {
  const policy = loaded.get(text) ?? load(text, path);
  loaded.set(text, policy);
  return policy;
}
