import type { PullContext } from "../checks/context.ts";
import type { Evidence } from "../evidence/evidence.ts";
import { EvidenceError } from "../evidence/evidence-error.ts";
import type { ChangedFile, Pull } from "../evidence/facts.ts";
import { ask, evidenceFrom } from "../evidence/questions.ts";
import { snapshotAt } from "../evidence/snapshot.ts";
import { type LoadedPolicy, loadPolicy } from "../policy/load.ts";
import { POLICY_PATH } from "../policy/schema.ts";
import { globMatcher } from "../text/globs.ts";
import { code, sameLogin } from "../text/phrases.ts";

/** The repository's own policy, from its default branch; null if it has none. */
export async function readPolicy(evidence: Evidence): Promise<LoadedPolicy | null> {
  const { policyCommit } = await evidence.pull();
  const file = await snapshotAt(evidence, policyCommit).read(POLICY_PATH);
  return file && loadPolicy(file.text);
}

/** Refuses outside look-ups that the policy does not list, whatever a pull request links. */
function withinLookups(evidence: Evidence, { lookups }: LoadedPolicy, pull: Pull): Evidence {
  const isListed = globMatcher(lookups.repositories.map((name) => name.toLowerCase()));
  return evidenceFrom(async (question, args) => {
    const target = String(args[0]).toLowerCase();
    const readsRepository =
      question === "linkedPull" || question === "upstreamFile" || question === "upstreamTree";
    const refused = readsRepository
      ? !isListed(target) && !sameLogin(target, pull.repository)
      : question === "imageExists" && !lookups.hosts.includes(target);
    if (refused)
      throw new EvidenceError("unreadable", `The policy's \`lookups\` does not list ${code(target)}.`);
    return ask(evidence, question, args);
  });
}

export function touchedPaths(files: readonly ChangedFile[]): string[] {
  return [
    ...new Set(files.flatMap(({ path, previousPath }) => (previousPath ? [previousPath, path] : [path]))),
  ];
}

export async function openContext(source: Evidence, policy: LoadedPolicy): Promise<PullContext> {
  const [found, now] = await Promise.all([source.pull(), source.now()]);
  const pull = { ...found, repository: found.repository ?? policy.repository ?? null };
  const evidence = withinLookups(source, policy, pull);
  const { files } = await evidence.change(pull.head);
  return {
    evidence,
    policy,
    pull,
    now,
    files,
    paths: touchedPaths(files),
    head: snapshotAt(evidence, pull.head),
    base: snapshotAt(evidence, pull.mergeBase),
    rules: snapshotAt(evidence, pull.rulesCommit),
  };
}
