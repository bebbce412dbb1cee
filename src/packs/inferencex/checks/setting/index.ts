import {
  type CheckContext,
  code,
  conclude,
  counted,
  defineCheck,
  EvidenceError,
  type Finding,
  findingFromError,
  listed,
  notApplicable,
  shortCommit,
  snapshotAt,
} from "../../../../engine/pack-api.ts";
import { cataloguePrefixes } from "../../catalogue/read.ts";
import { type Candidate, candidatesOf } from "../../submission/candidates.ts";
import { speculationSettings } from "../../submission/launch/speculation.ts";
import type { Setting, Submission } from "../../submission/model.ts";
import { isNamed } from "../../submission/settings.ts";
import { coverage, type Subject, subjectsOf } from "../../submission/subjects.ts";
import { everyConfig, submissionOf } from "../../submission/submission.ts";
import { type Breach, breachesOf, mayBreach } from "./breaches.ts";
import { fits, mayFit } from "./conditions.ts";
import { type Rule, ruleSchema } from "./rule-schema.ts";

const SAMPLE_ROWS = 20;

interface Charge extends Breach {
  subject: Subject;
}

function chargesAgainst(subject: Subject, rule: Rule): Charge[] {
  const requirements = rule.require.filter(({ when }) => fits(subject, when));
  if (requirements.length === 0) return [];
  const gaps = subject.launch.gaps.map(
    ({ kind, message, path, line }): Breach => ({
      level: kind === "unreadable" ? "unreadable" : "judgement",
      what: `has settings that cannot be read. ${message.replace(/\.$/, "")}`,
      fix: kind === "unreadable" ? "Mend that file." : "Confirm that the rule holds there.",
      path,
      line,
    }),
  );
  const breaches = requirements.flatMap((requirement) => breachesOf(subject.launch, requirement, subject));
  return [...breaches, ...gaps].map((breach) => ({ ...breach, subject }));
}

/** One finding for each line at fault, however many points it serves. */
function report(charges: Charge[]): Finding[] {
  const groups = new Map<string, { breach: Breach; labels: Set<string> }>();
  for (const { subject, ...breach } of charges) {
    const key = JSON.stringify(breach);
    groups.set(key, { breach, labels: (groups.get(key)?.labels ?? new Set<string>()).add(subject.label) });
  }
  return [...groups.values()].map(({ breach: { what, ...finding }, labels }) => ({
    ...finding,
    message: `The launch of ${listed([...labels], { most: 2 })} ${what}.`,
  }));
}

/** The models that the rule spares, or why they could not be read. */
interface Exemption {
  prefixes: string[];
  doubt?: Finding;
}

async function exemptionOf({ evidence }: CheckContext, rule: Rule): Promise<Exemption> {
  const baseline = rule["except-models-in"];
  if (!baseline) return { prefixes: [] };
  try {
    const file = await snapshotAt(evidence, baseline.commit).readFirst(baseline.catalogue);
    if (!file) throw new EvidenceError("unreadable", `It has no ${code(baseline.catalogue.join(", "))}.`);
    return { prefixes: cataloguePrefixes(file) };
  } catch (error) {
    const { level, message } = findingFromError(error);
    const doubt = `Could not check at ${shortCommit(baseline.commit)} whether the model is exempt. ${message}`;
    return { prefixes: [], doubt: { level, message: doubt } };
  }
}

function withDoubt(finding: Finding, doubt: Finding | undefined): Finding {
  if (!doubt) return finding;
  const level = finding.level === "fail" ? doubt.level : finding.level;
  return { ...finding, level, message: `${finding.message} ${doubt.message}` };
}

/** Of the points under a changed shared block or cluster, only those are read that it can make break the rule. */
function candidatesFor(submission: Submission, rule: Rule): Candidate[] {
  const conditions = [rule.when, ...rule.require.map(({ when }) => when)];
  const decidesScope = conditions.some(({ speculative }) => speculative !== undefined)
    ? isNamed(speculationSettings(submission.head.layout))
    : () => false;
  const matters = (changed: Setting): boolean =>
    decidesScope(changed) || rule.require.some((requirement) => mayBreach(changed, requirement));
  return candidatesOf(submission)
    .filter(
      ({ causes, sharedChanges }) =>
        causes.some((kind) => rule["shared-helpers"] || kind !== "helper") || sharedChanges.some(matters),
    )
    .filter((candidate) => mayFit(candidate, rule.when));
}

/** Once a shared setting is seen to fail, hundreds more of the recipes over it would only show the same. */
async function judge(
  candidates: Candidate[],
  rule: Rule,
  mayStop: boolean,
): Promise<{ subjects: Subject[]; breaches: Finding[] }> {
  const underShared = candidates.filter(({ causes }) => causes.length === 0);
  const later = new Set(mayStop ? underShared.slice(SAMPLE_ROWS) : []);
  const read = await subjectsOf(candidates.filter((candidate) => !later.has(candidate)));
  const subjects = read.filter((subject) => fits(subject, rule.when));
  const breaches = report(subjects.flatMap((subject) => chargesAgainst(subject, rule)));
  if (later.size === 0) return { subjects, breaches };
  const sharedPaths = new Set(
    underShared.flatMap(({ sharedChanges }) => sharedChanges.map(({ path }) => path)),
  );
  const failure = breaches.find(({ level, path = "" }) => level === "fail" && sharedPaths.has(path));
  if (!failure) return judge(candidates, rule, false);
  failure.message += ` The search stopped there, with ${counted(later.size, "row")} under that file still unread.`;
  return { subjects, breaches };
}

function passingSummary({ passes, require }: Rule, subjects: Subject[]): string {
  const names = listed([...new Set(require.flatMap(({ setting }) => setting))].map((name) => code(name)));
  return `${passes ?? `The rule on ${names} holds`} in ${coverage(subjects)}.`;
}

export const setting = defineCheck({
  meta: { id: "setting", title: "Setting" },
  options: ruleSchema,
  dryRun: everyConfig,
  async run(context, rule) {
    const submission = await submissionOf(context);
    const candidates = candidatesFor(submission, rule);
    const { prefixes, doubt }: Exemption =
      candidates.length > 0 ? await exemptionOf(context, rule) : { prefixes: [] };
    const bound = candidates.filter(({ prefix }) => !prefixes.includes(prefix?.toLowerCase() ?? ""));
    const { subjects, breaches } = await judge(bound, rule, doubt === undefined);
    const findings = [...submission.problems, ...breaches.map((finding) => withDoubt(finding, doubt))];
    if (subjects.length === 0) {
      const exempt = [...new Set(candidates.map(({ prefix }) => code(prefix ?? "")))];
      const reason =
        bound.length < candidates.length
          ? `The rule exempts ${listed(exempt)}.`
          : "The change affects no point that this rule is about.";
      return { ...notApplicable(reason), findings };
    }
    const rest = rule["left-to-a-person"];
    if (rest && !context.dryRun && findings.every(({ level }) => level !== "fail"))
      findings.push({ level: "judgement", message: rest });
    return conclude(findings, passingSummary(rule, subjects));
  },
});
