import type { Evidence } from "../core/evidence/evidence.ts";
import { POLICY_PATH } from "../core/policy-schema.ts";
import { EvidenceError, isUnreadable } from "../text/evidence-error.ts";
import { suggestName } from "../text/nearest.ts";
import { code, sameLogin } from "../text/phrases.ts";
import type { FieldProblem } from "./describe-issues.ts";
import { type Fields, isFields, type PolicyDocument, parsePolicyDocument } from "./document.ts";
import type { PackSet } from "./pack-set.ts";
import { PolicyError, type PolicyProblem } from "./policy-error.ts";

const MAX_SHARED_POLICIES = 10;
/** `owner/repo`, `owner/repo:path` or `owner/repo/path`. */
const SHARED_NAME = /^(?<repository>[\w.-]+\/[\w.-]+)(?:[:/]\/?(?<path>.+\.ya?ml))?$/;

/** Where the policies of other repositories come from. */
export interface SharedSource extends Pick<Evidence, "sharedFile"> {
  /** The repository whose policy is being read. Null in a clone that does not say. */
  repository: string | null;
}

/** A policy in another repository, with those that it extends in turn. */
export interface SharedPolicy {
  repository: string;
  /** `owner/repo:path`. */
  label: string;
  document: PolicyDocument;
  parents: SharedParents;
}

/** By the name that `extends` gives. */
export type SharedParents = ReadonlyMap<string, SharedPolicy>;

function parentNames({ fields }: PolicyDocument): string[] {
  return [fields.extends ?? []].flat().map(String);
}

/** Every shared policy, the one that has the last word first. */
export function nearestFirst(parents: SharedParents): SharedPolicy[] {
  return [...parents.values()].toReversed().flatMap((parent) => [parent, ...nearestFirst(parent.parents)]);
}

/** Reads the policies that a document extends from other repositories. A fault is placed at its `extends`. */
export async function readSharedParents(
  root: PolicyDocument,
  path: string,
  source: SharedSource | undefined,
): Promise<SharedParents> {
  const refusal = (message: string): PolicyError =>
    new PolicyError(path, [root.problemAt(["extends"], message)]);
  const owner = source?.repository?.split("/")[0];
  let count = 0;

  async function read(name: string, chain: string[]): Promise<SharedPolicy> {
    const { repository, path: file = POLICY_PATH } = SHARED_NAME.exec(name)?.groups ?? {};
    if (!repository)
      throw refusal(
        `${code(name)} is not \`owner/repo\` or \`owner/repo:path.yaml\`. A shared policy is read from the default branch.`,
      );
    const label = `${repository}:${file}`;
    if (owner && !sameLogin(repository.split("/")[0] ?? "", owner))
      throw refusal(
        `${code(repository)} has another owner. A policy can extend only those of ${code(owner)}.`,
      );
    if (chain.some((earlier) => earlier.toLowerCase() === label.toLowerCase()))
      throw refusal(
        `The policies extend each other in a loop: ${[...chain, label].map((each) => code(each)).join(" extends ")}.`,
      );
    if (++count > MAX_SHARED_POLICIES)
      throw refusal(`It extends more than ${MAX_SHARED_POLICIES} shared policies.`);
    if (!source)
      throw refusal(`${code(label)} cannot be read here, since there is no repository to read it for.`);
    try {
      const text = (await source.sharedFile(repository, "HEAD", file))?.text;
      if (typeof text !== "string")
        throw new EvidenceError(
          "unreadable",
          `${code(repository)} has no text file ${code(file)} on its default branch.`,
        );
      const document = parsePolicyDocument(text, label);
      return { repository, label, document, parents: await readParents(document, [...chain, label]) };
    } catch (error) {
      if (error instanceof PolicyError && error.path === label) throw refusal(`In ${error.message}`);
      if (isUnreadable(error)) throw refusal(`The shared policy cannot be read. ${error.message}`);
      throw error;
    }
  }

  async function readParents(document: PolicyDocument, chain: string[]): Promise<SharedParents> {
    const parents = new Map<string, SharedPolicy>();
    for (const name of parentNames(document).filter((each) => each.includes("/")))
      parents.set(name, await read(name, chain));
    return parents;
  }

  return readParents(root, []);
}

/** Places a problem in the policy that sets the field. One in a shared policy is shown at `extends`. */
export function placeProblem(
  root: PolicyDocument,
  parents: SharedParents,
  { keys, message }: FieldProblem,
): PolicyProblem {
  let holder: Pick<SharedPolicy, "document" | "label"> = { document: root, label: "" };
  for (const parent of nearestFirst(parents))
    if (parent.document.depthOf(keys) > holder.document.depthOf(keys)) holder = parent;
  const problem = holder.document.problemAt(keys, message);
  if (holder.document === root) return problem;
  return root.problemAt(["extends"], `In ${holder.label}:${problem.line}:${problem.column}: ${message}`);
}

/** Maps merge, lists and values replace, and `off` removes what was inherited. */
function merge(inherited: Fields, own: Fields): Fields {
  const merged = new Map(Object.entries(inherited));
  for (const [key, value] of Object.entries(own)) {
    const below = merged.get(key);
    if (value === "off" && below !== undefined) merged.delete(key);
    else if (isFields(below) && (isFields(value) || value === null))
      merged.set(key, merge(below, value ?? {}));
    else merged.set(key, value);
  }
  return Object.fromEntries(merged);
}

/** The document's fields on top of those of the policies that it extends. `refusal` makes the error for an unknown one. */
export function resolveExtends(
  document: PolicyDocument,
  packs: PackSet,
  parents: SharedParents,
  refusal: (message: string) => PolicyError,
): Fields {
  const layers = parentNames(document).map((name) => {
    const shared = parents.get(name);
    if (shared)
      return resolveExtends(shared.document, packs, shared.parents, (message) =>
        refusal(`In ${shared.label}: ${message}`),
      );
    const text = packs.policies.get(name);
    if (text === undefined)
      throw refusal(
        `There is no built-in policy ${code(name)}. ${suggestName(name, [...packs.policies.keys()])}`,
      );
    return resolveExtends(parsePolicyDocument(text, name), packs, new Map(), refusal);
  });
  const { extends: _, ...own } = document.fields;
  return [...layers, own].reduce(merge, {});
}
