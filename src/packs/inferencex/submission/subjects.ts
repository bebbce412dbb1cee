import { code, type Finding, groupBy, listed, type PullContext } from "../../../engine/pack-api.ts";
import { flatMapInBatches } from "../in-batches.ts";
import { type Candidate, candidateOfPoint, candidatesOf } from "./candidates.ts";
import type { Gap, Launch, Setting, Submission } from "./model.ts";
import { formerPoints } from "./points.ts";
import { isEdit, submissionOf } from "./submission.ts";

/** One launch to judge. */
export interface Subject extends Candidate {
  launch: Launch;
  /** False where the change only reruns it, or reaches it through a shared helper. */
  edited: boolean;
}

/** A finding whose message goes on from the names of the subjects that it is true of. */
export interface Remark extends Finding {
  /** The message stands alone. */
  whole?: boolean;
}

// Most checks judge the same launches.
const known = new WeakMap<Candidate, Promise<Subject[]>>();

async function withLaunches(candidate: Candidate, launches: Promise<Launch[]>): Promise<Subject[]> {
  const edited = candidate.causes.some(isEdit);
  return (await launches).map((launch) => ({ launch, edited, ...candidate }));
}

export async function subjectsOf(candidates: readonly Candidate[]): Promise<Subject[]> {
  const subjects = candidates.map((candidate) => {
    const own = known.get(candidate) ?? withLaunches(candidate, candidate.launches());
    known.set(candidate, own);
    return own;
  });
  return (await Promise.all(subjects)).flat();
}

/** The launches for evals alone, of the rows that have such. */
export async function evalSubjectsOf(candidates: readonly Candidate[]): Promise<Subject[]> {
  const subjects = candidates.map((candidate) => withLaunches(candidate, candidate.evalLaunches()));
  return (await Promise.all(subjects)).flat();
}

/** Whether a check's result can depend on a setting. */
export type Reads = (setting: Setting) => boolean;

/**
 * Every launch that the change edits, or reaches through a helper. A mere rerun changes none.
 * A shared block lies under hundreds of recipes, so those are read only if the check `reads` what it changes.
 */
export async function changedSubjects(context: PullContext, reads: Reads = () => true): Promise<Subject[]> {
  const isChanged = ({ causes, sharedChanges }: Candidate): boolean =>
    causes.some((kind) => kind !== "rerun") || sharedChanges.some(reads);
  return subjectsOf(candidatesOf(await submissionOf(context)).filter(isChanged));
}

/** Its settings speculate, or it says so and they cannot all be read. */
export function mayBeSpeculative({ launch, declaresSpeculation }: Subject): boolean {
  return launch.speculation !== null || (declaresSpeculation && launch.gaps.length > 0);
}

/** How the same entry and scenario were launched before the change. */
export function formerSubjects({ base }: Submission, { point }: Subject): Promise<Subject[]> {
  const points = point ? formerPoints(base, point) : [];
  return subjectsOf(points.map((each) => candidateOfPoint(base, each)));
}

/** Says why a launch could not be read, and what a person should therefore confirm. */
export function gapRemark({ kind, message, path, line }: Gap, fix: string): Remark {
  return kind === "unreadable"
    ? { level: "unreadable", message, path, line, whole: true }
    : { level: "judgement", message, fix, path, line, whole: true };
}

export function unreadableRemarks({ launch }: Subject): Remark[] {
  return launch.gaps.filter(({ kind }) => kind === "unreadable").map((gap) => gapRemark(gap, ""));
}

function grouped(judged: { subject: Subject; remark: Remark }[]): Finding[] {
  const groups = groupBy(judged, ({ remark }) =>
    JSON.stringify([remark.message, remark.whole ? "" : remark.path]),
  );
  return groups.map((same) => {
    const { whole, ...finding } = same[0].remark;
    const labels = new Set(same.map(({ subject }) => subject.label));
    return whole
      ? finding
      : { ...finding, message: `${listed([...labels], { most: 2 })}: ${finding.message}` };
  });
}

/**
 * Judges each launch, and gives one finding for what is true of several.
 * A helper serves many owners' points, so of those only what the change brings about is reported.
 */
export async function judgeLaunches(
  context: PullContext,
  subjects: Subject[],
  judge: (subject: Subject) => Promise<Remark[]> | Remark[],
): Promise<Finding[]> {
  const submission = await submissionOf(context);
  async function remarksOn(subject: Subject): Promise<Remark[]> {
    const remarks = await judge(subject);
    if (subject.edited || remarks.length === 0) return remarks;
    const before = (await Promise.all((await formerSubjects(submission, subject)).map(judge))).flat();
    return remarks.filter(({ message }) => !before.some((old) => old.message === message));
  }
  const judged = await flatMapInBatches(subjects, async (subject) =>
    (await remarksOn(subject)).map((remark) => ({ subject, remark })),
  );
  return [...submission.problems, ...grouped(judged)];
}

/** What a passing check covered, such as "all 6 launches of `a` and `b`". */
export function coverage(subjects: readonly Subject[]): string {
  const names = [...new Set(subjects.map(({ point, label }) => (point ? code(point.entry.key) : label)))];
  const launches = subjects.length === 1 ? "the launch" : `all ${subjects.length} launches`;
  return `${launches} of ${listed(names, { most: 2 })}`;
}
