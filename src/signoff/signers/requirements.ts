import * as z from "zod";
import type { PullContext } from "../../core/check.ts";
import { touches } from "../../core/check.ts";
import type { ChecklistPolicy } from "../../core/checklist-schema.ts";
import { CODEOWNERS_PLACES, type Codeowners, readCodeowners } from "../../core/evidence/codeowners.ts";
import type { Place } from "../../core/outcome.ts";
import { EvidenceError } from "../../text/evidence-error.ts";
import { globMatcher } from "../../text/globs.ts";
import { codeList } from "../../text/phrases.ts";

export const ownershipSchema = z.strictObject({
  "catch-all": z
    .enum(["its-owners", "any-owner"])
    .default("its-owners")
    .describe("Who may sign for a path that only the `*` rule matches"),
  "write-access": z.boolean().default(true).describe("An owner must have write access, as on GitHub"),
});
export type Ownership = z.infer<typeof ownershipSchema>;

/** Who must sign a checklist, and for what. */
export interface Requirement {
  /** `@login`, `@org/team` or an e-mail address. */
  names: string[];
  count: number;
  /** Write access may be `enough` without being named, be `needed` besides, or count `alone`. */
  writeAccess?: "enough" | "needed" | "alone";
  /** The policy's name for a group of signers. */
  group?: string;
  /** For code owners: the changed paths, and the rule that assigns them. */
  paths?: string[];
  rule?: Place;
}

export const ANY_WRITER: Requirement = { names: [], count: 1, writeAccess: "enough" };

export function isOpenToWriters({ writeAccess }: Requirement): boolean {
  return writeAccess === "enough" || writeAccess === "alone";
}

export function hasGroups({ signers }: ChecklistPolicy): boolean {
  return Object.keys(signers).length > 0;
}

/** Code owners sign each checklist that names no other signers, or all of them if every one does. */
export function isForOwners({ policy }: PullContext, checklist: ChecklistPolicy): boolean {
  const namesSigners = (each: ChecklistPolicy): boolean => hasGroups(each) || each["in-description"];
  return !namesSigners(checklist) || Object.values(policy.checklists).every(namesSigners);
}

/** The options of the `codeowner` check, if the policy has one that is in effect for this change. */
function ownershipInEffect(context: PullContext): Ownership | null {
  const configured = context.policy.checks.find(
    ({ check, advisory, since = "", paths }) =>
      check.meta.id === "codeowner" && !advisory && since <= context.now && touches(context, paths),
  );
  return configured ? ownershipSchema.parse(configured.options) : null;
}

function requirementFor(
  path: string,
  codeowners: Codeowners,
  commit: string,
  options: Ownership,
): Requirement {
  const rule = codeowners.ruleFor(path);
  const writeAccess = options["write-access"] ? "needed" : undefined;
  // As on GitHub, any writer may approve a path that nobody owns.
  if (!rule || rule.owners.length === 0) {
    const names = codeowners.owners.filter((name) => /^@[^/]+$/.test(name));
    return { names, count: 1, writeAccess: writeAccess ? "alone" : "enough" };
  }
  const names = rule.isCatchAll && options["catch-all"] === "any-owner" ? codeowners.owners : rule.owners;
  return { names, count: 1, writeAccess, rule: { path: codeowners.path, line: rule.line, commit } };
}

/** One requirement for each CODEOWNERS rule that a checklist's changed paths fall under. */
export async function ownerRequirements(
  { rules, paths }: PullContext,
  checklist: ChecklistPolicy,
  options: Ownership,
): Promise<Requirement[]> {
  const codeowners = await readCodeowners(rules);
  if (!codeowners) {
    const places = codeList(CODEOWNERS_PLACES, { joiner: "or" });
    throw new EvidenceError("unreadable", `The target branch has no ${places}.`);
  }
  const byLine = new Map<number | undefined, Requirement & { paths: string[] }>();
  for (const path of checklist.paths ? paths.filter(globMatcher(checklist.paths)) : paths) {
    const requirement = requirementFor(path, codeowners, rules.commit, options);
    const known = byLine.get(requirement.rule?.line) ?? { ...requirement, paths: [] };
    known.paths.push(path);
    byLine.set(requirement.rule?.line, known);
  }
  return byLine.size > 0 ? [...byLine.values()] : [ANY_WRITER];
}

/** What the `signers` check asks: the groups, or else a writer where no code owner is asked for. */
export function signerRequirements(context: PullContext, checklist: ChecklistPolicy): Requirement[] {
  if (hasGroups(checklist))
    return Object.entries(checklist.signers).map(([group, { members, count }]) => ({
      group,
      names: members,
      count,
    }));
  return checklist["in-description"] || ownershipInEffect(context) ? [] : [ANY_WRITER];
}

export async function requirementsOf(
  context: PullContext,
  checklist: ChecklistPolicy,
): Promise<Requirement[]> {
  const ownership = isForOwners(context, checklist) ? ownershipInEffect(context) : null;
  const owners = ownership ? await ownerRequirements(context, checklist, ownership) : [];
  return [...owners, ...signerRequirements(context, checklist)];
}

/** "`@a` or `@b`". As code, so that nobody is notified. */
export function describeSigners(requirement: Requirement): string {
  if (isOpenToWriters(requirement)) return "anyone with write access";
  return codeList(requirement.names, { most: 12, joiner: "or" });
}
