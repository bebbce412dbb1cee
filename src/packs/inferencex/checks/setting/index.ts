import {
  type CheckContext,
  code,
  codeList,
  conclude,
  counted,
  defineCheck,
  type Finding,
  fitsWildcard,
  groupBy,
  listed,
  notApplicable,
} from "../../../../engine/pack-api.ts";
import { flatMapInBatches } from "../../in-batches.ts";
import { type Candidate, candidatesOf } from "../../submission/candidates.ts";
import { speculationSettings } from "../../submission/launch/speculation.ts";
import { mentionsBeside, mentionsInSharedCode, sharedCode } from "../../submission/mentions.ts";
import type { Setting, Submission } from "../../submission/model.ts";
import { isNamed } from "../../submission/settings.ts";
import { coverage, evalSubjectsOf, type Subject, subjectsOf } from "../../submission/subjects.ts";
import { everyConfig, submissionOf } from "../../submission/submission.ts";
import { type Breach, breachesOf, mayBreach, possibleBreaches } from "./breaches.ts";
import { type Exemption, exemptionOf, sortByExemption } from "./exemption.ts";
import { type Condition, type Rule, ruleSchema } from "./rule-schema.ts";

const SAMPLE_ROWS = 20;

/** All of a condition that is known before the launch is read. */
function mayFit(candidate: Candidate, { speculative: _, multinode, ...names }: Condition): boolean {
  return (
    (multinode === undefined || multinode === candidate.multinode) &&
    Object.entries(names).every(([trait, patterns]) => {
      const value = candidate[trait as keyof typeof names]?.toLowerCase();
      return value !== undefined && patterns.some((pattern) => fitsWildcard(pattern.toLowerCase(), value));
    })
  );
}

function fits(subject: Subject, condition: Condition): boolean {
  const speculative = subject.declaresSpeculation || subject.launch.speculation !== null;
  return (condition.speculative ?? speculative) === speculative && mayFit(subject, condition);
}

interface SubjectBreach extends Breach {
  subject: Subject;
}

async function breachesIn(context: CheckContext, subject: Subject, rule: Rule): Promise<SubjectBreach[]> {
  const requirements = rule.require.filter(({ when }) => fits(subject, when));
  if (requirements.length === 0) return [];
  const gaps = subject.launch.gaps.map(
    ({ kind, message, path, line }): Breach => ({
      level: kind === "unreadable" ? "unreadable" : "judgement",
      what: `has settings that cannot be read. ${message.replace(/\.$/, "")}`,
      fix: kind === "unreadable" ? "Fix that file." : "Confirm that the rule holds there.",
      path,
      line,
    }),
  );
  const breaches = requirements.flatMap((requirement) => breachesOf(subject.launch, requirement, subject));
  const possible = await Promise.all(
    requirements.map(async (each) =>
      possibleBreaches(await mentionsBeside(context, subject.launch, each.roles), each),
    ),
  );
  return [...breaches, ...possible.flat(), ...gaps].map((breach) => ({ ...breach, subject }));
}

/** One finding for each line at fault, however many points it serves. */
function report(breaches: SubjectBreach[]): Finding[] {
  return groupBy(breaches, ({ subject: _, ...breach }) => JSON.stringify(breach)).map((same) => {
    const [{ subject: _, what, ...finding }] = same;
    const labels = new Set(same.map(({ subject }) => subject.label));
    return { ...finding, message: `The launch of ${listed([...labels], { most: 2 })} ${what}.` };
  });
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
  context: CheckContext,
  candidates: Candidate[],
  rule: Rule,
  mayStop: boolean,
): Promise<{ subjects: Subject[]; breaches: Finding[] }> {
  const underShared = candidates.filter(({ causes }) => causes.length === 0);
  const later = new Set(mayStop ? underShared.slice(SAMPLE_ROWS) : []);
  const now = candidates.filter((candidate) => !later.has(candidate));
  const read = await Promise.all([subjectsOf(now), evalSubjectsOf(now)]);
  const subjects = read.flat().filter((subject) => fits(subject, rule.when));
  const breaches = report(await flatMapInBatches(subjects, (subject) => breachesIn(context, subject, rule)));
  if (later.size === 0) return { subjects, breaches };
  const sharedPaths = new Set(
    underShared.flatMap(({ sharedChanges }) => sharedChanges.map(({ path }) => path)),
  );
  const failure = breaches.find(({ level, path = "" }) => level === "fail" && sharedPaths.has(path));
  if (!failure) return judge(context, candidates, rule, false);
  failure.message += ` The search stopped there, with ${counted(later.size, "row")} under that file still unread.`;
  return { subjects, breaches };
}

async function inSharedCode(context: CheckContext, rule: Rule): Promise<Finding[]> {
  const mentions = await mentionsInSharedCode(context);
  return rule.require
    .flatMap((requirement) => possibleBreaches(mentions, requirement))
    .map(({ what, ...finding }) => ({ ...finding, message: `Code that launches share ${what}.` }));
}

const BORROWED: Finding = {
  level: "judgement",
  message: "Its prefix is exempt, but its checkpoint seems to be another model, which is not.",
};

function passingSummary({ passes, require }: Rule, subjects: Subject[]): string {
  const names = codeList([...new Set(require.flatMap(({ setting }) => setting))]);
  return `${passes ?? `The rule on ${names} holds`} in ${coverage(subjects)}.`;
}

export const setting = defineCheck({
  meta: { id: "setting", title: "Setting" },
  options: ruleSchema,
  dryRun: everyConfig,
  async run(context, rule) {
    const submission = await submissionOf(context);
    const candidates = candidatesFor(submission, rule);
    const exemption: Exemption = candidates.length > 0 ? await exemptionOf(context, rule) : { prefixes: [] };
    const { doubt } = exemption;
    const { bound, borrowing } = sortByExemption(candidates, exemption, submission.base);
    const [{ subjects, breaches }, borrowed, mentioned] = await Promise.all([
      judge(context, bound, rule, doubt === undefined),
      judge(context, borrowing, rule, false),
      inSharedCode(context, rule),
    ]);
    const findings = [
      ...submission.problems,
      ...breaches.map((finding) => withDoubt(finding, doubt)),
      ...borrowed.breaches.map((finding) => withDoubt(finding, BORROWED)),
      ...mentioned.filter(
        ({ path, line }) => !breaches.some((each) => each.path === path && each.line === line),
      ),
    ];
    const shared = rule["shared-helpers"] ? sharedCode(submission).map((path) => code(path)) : [];
    // Such code may serve a point that the rule is about, so the rule applies and no empty box is excused.
    if (subjects.length === 0 && shared.length > 0)
      return conclude(
        findings,
        `No new line of ${listed(shared, { most: 2 })} names a value that the rule forbids.`,
      );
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
