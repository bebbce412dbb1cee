import { code, conclude, defineCheck, type Finding, notApplicable } from "../../../../engine/pack-api.ts";
import { isBelow } from "../../paths.ts";
import { candidatesOf } from "../../submission/candidates.ts";
import { speculationSettings } from "../../submission/launch/speculation.ts";
import type { Layout } from "../../submission/layout-schema.ts";
import { isNamed, SERVER_ROLES, unknownPart } from "../../submission/settings.ts";
import {
  changedSubjects,
  coverage,
  gapRemark,
  judgeLaunches,
  mayBeSpeculative,
  type Remark,
  type Subject,
  subjectsOf,
  unreadableRemarks,
} from "../../submission/subjects.ts";
import { everyConfig, submissionOf } from "../../submission/submission.ts";
import { CONFIRM, judgeAgentic, type Sources } from "./agentic.ts";
import { Curves } from "./curves.ts";
import { type AcceptanceOptions, acceptanceOptions } from "./options.ts";
import { pinsOf, settingsHidingPin } from "./pins.ts";

function judgeFixed(subject: Subject, options: AcceptanceOptions): Remark[] {
  if (!mayBeSpeculative(subject)) return unreadableRemarks(subject);
  const [pin] = pinsOf(subject, SERVER_ROLES, options);
  if (!pin) {
    const doubts = settingsHidingPin(subject, SERVER_ROLES, options).map(
      (setting): Remark => ({
        level: "judgement",
        message: `${unknownPart(setting)} cannot be determined.`,
        fix: "Confirm that it pins no acceptance length.",
        path: setting.path,
        line: setting.line,
      }),
    );
    return [...unreadableRemarks(subject), ...doubts];
  }
  const shown = code(pin.value === null ? pin.name : `${pin.name}=${pin.value}`);
  const message = `${shown} pins the acceptance length, but only agentic workloads may; others measure it.`;
  const level = pin.certain ? "fail" : "judgement";
  return [{ level, message, fix: "Remove the pin, and sweep again.", path: pin.path, line: pin.line }];
}

async function judge(sources: Sources, subject: Subject, options: AcceptanceOptions): Promise<Remark[]> {
  const { agentic, prefix, launch } = subject;
  if (!agentic) return judgeFixed(subject, options);
  // A recipe that no row names has no model, and is often the unpinned twin for evals.
  if (prefix === null || !mayBeSpeculative(subject)) return unreadableRemarks(subject);
  if (!launch.speculation) return launch.gaps.map((gap) => gapRemark(gap, CONFIRM));
  return judgeAgentic(sources, subject, launch.speculation, options);
}

function settingsRead(options: AcceptanceOptions, layout: Layout): string[] {
  const { pins, verifiers } = options;
  const byName = [
    pins,
    options["not-injected"],
    options["thinking-off"],
    ...Object.values(verifiers),
    ...Object.values(pins).map(({ needs }) => needs),
  ];
  return [...byName.flatMap(Object.keys), ...options["draft-kv-dtype"], ...speculationSettings(layout)];
}

function changedCurve(path: string): Finding {
  return {
    level: "judgement",
    message: `The change edits ${code(path)}, which sets the acceptance length of every config that it covers.`,
    fix: "Confirm that a collection run measured these values.",
    path,
  };
}

export const acceptanceLength = defineCheck({
  meta: { id: "acceptance-length", title: "Golden acceptance length" },
  options: acceptanceOptions,
  dryRun: everyConfig,
  async run(context, options) {
    const submission = await submissionOf(context);
    const changed = context.paths.filter(
      (path) => options.injected && isBelow(path, options.folder) && path.endsWith(".yaml"),
    );
    const sources: Sources = {
      target: new Curves(context.rules, options),
      own: changed.length > 0 ? new Curves(context.head, options) : null,
      signedText: context.signoffs
        .flatMap(({ words, links }) => [words, ...links.map(({ url }) => url)])
        .join("\n"),
    };
    // With a changed curve, a mere rerun runs at another length too.
    const subjects = sources.own
      ? (await subjectsOf(candidatesOf(submission))).map((subject) => ({ ...subject, edited: true }))
      : await changedSubjects(context, isNamed(settingsRead(options, submission.head.layout)));
    const findings = await judgeLaunches(context, subjects, (subject) => judge(sources, subject, options));
    findings.push(
      ...changed.filter((path) => !findings.some((each) => each.path === path)).map(changedCurve),
    );
    const agentic = subjects.filter(
      (subject) => subject.agentic && subject.prefix !== null && mayBeSpeculative(subject),
    );
    if (agentic.length > 0)
      return conclude(findings, `The acceptance length is the golden one in ${coverage(agentic)}.`);
    return {
      ...notApplicable("No changed config uses speculative decoding on an agentic workload."),
      findings,
    };
  },
});
