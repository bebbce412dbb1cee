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
import { candidatesOf } from "../../submission/candidates.ts";
import { type Subject, subjectsOf } from "../../submission/subjects.ts";
import { submissionOf } from "../../submission/submission.ts";
import { type Breach, breachesOf } from "./breaches.ts";
import { fits, mayFit } from "./conditions.ts";
import { type Rule, ruleSchema } from "./rule-schema.ts";

interface Charge extends Breach {
  subject: Subject;
}

function chargesAgainst(subject: Subject, rule: Rule): Charge[] {
  const requirements = rule.require.filter(({ when }) => fits(subject, when));
  if (requirements.length === 0) return [];
  const gaps = subject.launch.gaps.map(
    ({ kind, message, path, line }): Breach => ({
      level: kind === "unreadable" ? "unreadable" : "judgement",
      what: "has settings that cannot be read",
      fix: message,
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

async function exemptPrefixes(
  { evidence }: CheckContext,
  { catalogue, commit }: NonNullable<Rule["except-models-in"]>,
): Promise<string[]> {
  const file = await snapshotAt(evidence, commit).readFirst(catalogue);
  if (!file) throw new EvidenceError("unreadable", `It has no ${code(catalogue.join(", "))}.`);
  return cataloguePrefixes(file);
}

async function findingsFor(context: CheckContext, rule: Rule, charges: Charge[]): Promise<Finding[]> {
  const baseline = rule["except-models-in"];
  if (!baseline || charges.length === 0) return report(charges);
  try {
    const exempt = await exemptPrefixes(context, baseline);
    return report(charges.filter(({ subject }) => !exempt.includes(subject.prefix ?? "")));
  } catch (error) {
    const { level, message } = findingFromError(error);
    const doubt = `Whether the model is exempt cannot be read at ${shortCommit(baseline.commit)}. ${message}`;
    return report(charges).map((finding) => ({
      ...finding,
      level: finding.level === "fail" ? level : finding.level,
      message: `${finding.message} ${doubt}`,
    }));
  }
}

export const setting = defineCheck({
  meta: { id: "setting", title: "Setting" },
  options: ruleSchema,
  async run(context, rule) {
    const submission = await submissionOf(context);
    const candidates = candidatesOf(submission)
      .filter(({ causes }) => rule["shared-helpers"] || causes.some((kind) => kind !== "helper"))
      .filter((candidate) => mayFit(candidate, rule.when));
    const subjects = (await subjectsOf(candidates)).filter((subject) => fits(subject, rule.when));
    const findings = [
      ...submission.problems,
      ...(await findingsFor(
        context,
        rule,
        subjects.flatMap((subject) => chargesAgainst(subject, rule)),
      )),
    ];
    if (subjects.length + findings.length === 0)
      return notApplicable("The change affects no point that this rule is about.");
    const rest = rule["left-to-a-person"];
    if (rest && subjects.length > 0 && findings.every(({ level }) => level !== "fail"))
      findings.push({ level: "judgement", message: rest });
    return conclude(findings, `It holds for ${counted(subjects.length, "launch", "launches")}.`);
  },
});
