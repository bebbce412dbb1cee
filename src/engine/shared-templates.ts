// A template that the repository lacks is taken from a repository whose policy it extends.
// A commit there is written `owner/repo@ref`, as on GitHub, so that readers of templates need not know of this.
import type { LoadedPolicy } from "../core/check.ts";
import type { Evidence } from "../core/evidence/evidence.ts";
import type { Revision } from "../core/evidence/facts.ts";
import { type Snapshot, snapshotAt } from "../core/evidence/snapshot.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import { code } from "../text/phrases.ts";
import type { SourceFile } from "../text/source-file.ts";

type SharedEvidence = Pick<Evidence, "sharedFile">;
type Files = Pick<Snapshot, "readFirst">;

export function splitSharedCommit(commit: string): { repository: string; ref: string } | null {
  const [repository, ref] = commit.split("@");
  return repository && ref ? { repository, ref } : null;
}

function templatePlaces({ checklists }: LoadedPolicy, path: string): string[] | undefined {
  return Object.values(checklists).find(({ template }) => template.includes(path))?.template;
}

/** Files in which a template is also looked for in the shared repositories. */
export function withSharedTemplates<Own extends Files>(
  own: Own,
  policy: LoadedPolicy,
  evidence: SharedEvidence,
): Own {
  if (policy.sharedFrom.length === 0) return own;
  async function readFirst(paths: readonly string[]): Promise<SourceFile | null> {
    let file = await own.readFirst(paths);
    const templates = paths.filter((path) => templatePlaces(policy, path));
    for (const repository of policy.sharedFrom) {
      const shared = {
        file: (_commit: string, path: string) => evidence.sharedFile(repository, "HEAD", path),
        tree: async () => [],
      };
      file ??= await snapshotAt(shared, `${repository}@HEAD`).readFirst(templates);
    }
    return file;
  }
  return { ...own, readFirst, read: (path: string) => readFirst([path]) };
}

/** Evidence that gives a shared template's history and earlier versions, and reads no other shared repository. */
export function withSharedHistory(evidence: Evidence, policy: LoadedPolicy, rulesCommit: string): Evidence {
  const listed = (repository: string): string => {
    if (policy.sharedFrom.includes(repository)) return repository;
    throw new EvidenceError("unreadable", `The policy does not extend ${code(repository)}.`);
  };
  const sharedFile: Evidence["sharedFile"] = async (repository, ref, path) =>
    evidence.sharedFile(listed(repository), ref, path);
  const sharedHistory: Evidence["sharedHistory"] = async (repository, path) =>
    evidence.sharedHistory(listed(repository), path);
  const rules = withSharedTemplates(snapshotAt(evidence, rulesCommit), policy, evidence);

  async function history(commit: string, path: string): Promise<Revision[]> {
    const places = policy.sharedFrom.length > 0 && commit === rulesCommit && templatePlaces(policy, path);
    const shared = places && splitSharedCommit((await rules.readFirst(places))?.commit ?? "");
    if (!shared) return evidence.history(commit, path);
    const revisions = await sharedHistory(shared.repository, path);
    return revisions.map((revision) => ({ ...revision, commit: `${shared.repository}@${revision.commit}` }));
  }
  const file: Evidence["file"] = (commit, path) => {
    const shared = splitSharedCommit(commit);
    return shared ? sharedFile(shared.repository, shared.ref, path) : evidence.file(commit, path);
  };
  return { ...evidence, file, history, sharedFile, sharedHistory };
}
