import {
  EvidenceError,
  type Finding,
  type LoadedPolicy,
  oncePerEvaluation,
  type PullContext,
  type SourceFile,
  snapshotAt,
} from "../../../engine/pack-api.ts";
import { newChangelogEntries } from "../checks/changelog/change.ts";
import { compare } from "./compare.ts";
import { openConfigs } from "./configs.ts";
import { submissionField } from "./layout-schema.ts";
import { masterPaths, problemFrom, readMasters } from "./masters.ts";
import type { AffectedPoint, CauseKind, Configs, Submission } from "./model.ts";
import { Repository } from "./repository.ts";

const repositories = oncePerEvaluation((_context: PullContext) => new Map<string, Repository>());
const copies = oncePerEvaluation((_context: PullContext) => new Map<string, SourceFile>());

function repositoryAt(context: PullContext, commit: string): Repository {
  const layout = submissionField.read(context.policy);
  if (!layout)
    throw new EvidenceError("unreadable", "This check needs a `submission` section in the policy.");
  const known = repositories(context);
  const repository =
    known.get(commit) ?? new Repository(snapshotAt(context.evidence, commit), layout, copies(context));
  known.set(commit, repository);
  return repository;
}

/** What the pull request does to the benchmarks. */
export const submissionOf = oncePerEvaluation(async (context: PullContext): Promise<Submission> => {
  const sides = {
    head: repositoryAt(context, context.head.commit),
    base: repositoryAt(context, context.base.commit),
  };
  const unread: Finding[] = [];
  const notes = newChangelogEntries(context).catch((error: unknown) => {
    unread.push(problemFrom(error));
    return [];
  });
  const submission = await compare(sides, context.files, notes);
  return { ...submission, problems: [...submission.problems, ...unread] };
});

/** For a check's `dryRun`: with the master configs new, every active config is. */
export function everyConfig(policy: LoadedPolicy): string[] {
  return submissionField.read(policy)?.masters ?? [];
}

export async function configsAt(context: PullContext, commit: string): Promise<Configs> {
  const repository = repositoryAt(context, commit);
  return openConfigs(repository, await readMasters(await masterPaths(repository), () => repository));
}

export function isEdit(kind: CauseKind): boolean {
  return kind !== "rerun" && kind !== "helper";
}

/** Whether the change edits the point's own entry, script or recipe. */
export function isEdited({ causes }: AffectedPoint): boolean {
  return causes.some(({ kind }) => isEdit(kind));
}

export function editedPoints({ points }: Submission): AffectedPoint[] {
  return points.filter(isEdited);
}
