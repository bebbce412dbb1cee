import type { LoadedPolicy, PullContext } from "../core/check.ts";
import type { Evidence } from "../core/evidence/evidence.ts";
import type { ChangedFile, Pull } from "../core/evidence/facts.ts";
import { ask, evidenceFrom } from "../core/evidence/questions.ts";
import { snapshotAt } from "../core/evidence/snapshot.ts";
import { POLICY_PATH } from "../core/policy-schema.ts";
import type { SharedSource } from "../policy/extends.ts";
import { loadPolicy } from "../policy/load.ts";
import type { PackSet } from "../policy/pack-set.ts";
import { PolicyError } from "../policy/policy-error.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import { globMatcher } from "../text/globs.ts";
import { code, sameLogin } from "../text/phrases.ts";
import type { SourceFile } from "../text/source-file.ts";
import { parseUrl } from "../text/urls.ts";
import { withSharedHistory, withSharedTemplates } from "./shared-templates.ts";

export async function readPolicyFile(evidence: Evidence): Promise<SourceFile | null> {
  const { policyCommit } = await evidence.pull();
  try {
    return await snapshotAt(evidence, policyCommit).read(POLICY_PATH);
  } catch (error) {
    if (!(error instanceof EvidenceError) || error.details.path !== POLICY_PATH) throw error;
    throw new PolicyError(POLICY_PATH, [{ message: error.message, line: 1, column: 1 }]);
  }
}

export async function sharedSourceOf({ pull, sharedFile }: Evidence): Promise<SharedSource> {
  return { repository: (await pull()).repository, sharedFile };
}

/** The repository's own policy, from its default branch; null if it has none. */
export async function readPolicy(evidence: Evidence, packs: PackSet): Promise<LoadedPolicy | null> {
  const file = await readPolicyFile(evidence);
  return file && loadPolicy(file.text, packs, POLICY_PATH, await sharedSourceOf(evidence));
}

function isListedSite(address: string, sites: string[]): boolean {
  const url = parseUrl(address);
  if (!url || !sites.some((site) => site.toLowerCase() === url.host)) return false;
  return url.protocol === "https:" || (url.protocol === "http:" && url.hostname === "127.0.0.1");
}

/** Refuses outside look-ups that the policy does not list, whatever a pull request links. */
function withinLookups(evidence: Evidence, { lookups }: LoadedPolicy, pull: Pull): Evidence {
  const isListed = globMatcher(lookups.repositories.map((name) => name.toLowerCase()));
  return evidenceFrom(async (question, args) => {
    const target = String(args[0]).toLowerCase();
    const readsRepository = ["linkedPull", "issueKind", "upstreamFile", "upstreamTree"].includes(question);
    const readsSite = question === "publishedRows" || question === "publishedPage";
    const refused =
      (readsRepository && !isListed(target) && !sameLogin(target, pull.repository)) ||
      (readsSite && !isListedSite(target, lookups.sites)) ||
      (question === "imageExists" && !lookups.hosts.includes(target));
    if (refused)
      throw new EvidenceError("unreadable", `The policy's \`lookups\` does not list ${code(target)}.`);
    return ask(evidence, question, args);
  });
}

function touchedPaths(files: readonly ChangedFile[]): string[] {
  return [
    ...new Set(files.flatMap(({ path, previousPath }) => (previousPath ? [previousPath, path] : [path]))),
  ];
}

export async function contextWith(
  source: Evidence,
  policy: LoadedPolicy,
  files: ChangedFile[],
): Promise<PullContext> {
  const [found, now] = await Promise.all([source.pull(), source.now()]);
  const pull = { ...found, repository: found.repository ?? policy.repository ?? null };
  const evidence = withSharedHistory(withinLookups(source, policy, pull), policy, pull.rulesCommit);
  return {
    evidence,
    policy,
    pull,
    now,
    files,
    paths: touchedPaths(files),
    head: snapshotAt(evidence, pull.head),
    base: snapshotAt(evidence, pull.mergeBase),
    rules: withSharedTemplates(snapshotAt(evidence, pull.rulesCommit), policy, evidence),
  };
}

export async function openContext(evidence: Evidence, policy: LoadedPolicy): Promise<PullContext> {
  const { head } = await evidence.pull();
  return contextWith(evidence, policy, (await evidence.change(head)).files);
}
