import { code, conclude, defineCheck, notApplicable, type Snapshot } from "../../../../engine/pack-api.ts";
import { SERVER_ROLES, unknownPart } from "../../submission/settings.ts";
import {
  changedSubjects,
  gapRemark,
  judgeLaunches,
  mayBeSpeculative,
  type Remark,
  type Subject,
  unreadableRemarks,
} from "../../submission/subjects.ts";
import { CONFIRM, judgeAgentic } from "./agentic.ts";
import { type AcceptanceOptions, acceptanceOptions } from "./options.ts";
import { pinsOf, settingsHidingPin } from "./pins.ts";

function judgeFixed(subject: Subject, options: AcceptanceOptions): Remark[] {
  if (!mayBeSpeculative(subject)) return unreadableRemarks(subject);
  const [pin] = pinsOf(subject, SERVER_ROLES, options);
  if (!pin) {
    const doubts = settingsHidingPin(subject, SERVER_ROLES, options).map(
      (setting): Remark => ({
        level: "judgement",
        message: `${unknownPart(setting)} cannot be told.`,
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

async function judge(rules: Snapshot, subject: Subject, options: AcceptanceOptions): Promise<Remark[]> {
  const { agentic, prefix, launch } = subject;
  if (!agentic) return judgeFixed(subject, options);
  // A recipe that no row names has no model, and is often the unpinned twin for evals.
  if (prefix === null || !mayBeSpeculative(subject)) return unreadableRemarks(subject);
  if (!launch.speculation) return launch.gaps.map((gap) => gapRemark(gap, CONFIRM));
  return judgeAgentic(rules, subject, launch.speculation, options);
}

export const acceptanceLength = defineCheck({
  meta: { id: "acceptance-length", title: "Golden acceptance length" },
  options: acceptanceOptions,
  async run(context, options) {
    const findings = await judgeLaunches(context, (subject) => judge(context.rules, subject, options));
    const speculative = (await changedSubjects(context)).filter(mayBeSpeculative);
    if (speculative.length + findings.length === 0)
      return notApplicable("No changed config uses speculative decoding.");
    return conclude(
      findings,
      speculative.some(({ agentic }) => agentic)
        ? "Agentic speculative points run at the golden acceptance length."
        : "No speculative point is agentic, and none is pinned in this repository.",
    );
  },
});
