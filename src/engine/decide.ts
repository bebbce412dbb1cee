import { code, codeList, counted, listed } from "../text/phrases.ts";
import type { CheckResult, Evaluation, Override } from "./evaluation.ts";

export type Decision = Pick<Evaluation, "verdict" | "summary">;

export interface DecisionInput {
  checks: CheckResult[];
  overrides: Override[];
  signed: boolean;
  /** What people post to sign: an ordinary approval, where only the author has a checklist. */
  signature: "sign-off" | "approval";
  /** The checklists that still need a sign-off, where there are several. */
  unsigned: string[];
  /** The signers whose sign-off is needed, but ticks no item. */
  withoutTick: string[];
  partial: boolean;
}

function titles(checks: CheckResult[]): string {
  return listed(checks.map(({ title }) => title));
}

/** The findings that hold nothing up, such as "2 warnings and 1 point left to a person"; empty if there are none. */
export function describeOpenPoints(checks: readonly CheckResult[]): string {
  const findings = checks
    .filter(({ status, blocks, awaited }) => status !== "overridden" && !blocks && !awaited)
    .flatMap((check) => check.findings);
  const leftToAPerson = findings.filter(({ level }) => level === "judgement" || level === "exception").length;
  const warnings = findings.length - leftToAPerson;
  return listed([
    ...(warnings > 0 ? [counted(warnings, "warning")] : []),
    ...(leftToAPerson > 0 ? [`${counted(leftToAPerson, "point")} left to a person`] : []),
  ]);
}

/** The verdict for a pull request that needs a sign-off. The first rule that fits decides. */
export function decide({
  checks,
  overrides,
  signed,
  signature,
  unsigned,
  withoutTick,
  partial,
}: DecisionInput): Decision {
  const blocking = checks.filter(({ blocks }) => blocks);
  const awaited = checks.filter((check) => check.awaited);
  const whole = overrides.findLast(({ check }) => check === "all");
  if (whole && !partial) {
    return {
      verdict: "APPROVED",
      summary: `The whole gate was overridden by ${code(whole.by)}: ${whole.reason.split("\n")[0]}`,
    };
  }
  if (signed && blocking.length > 0) {
    const lead = blocking.length === 1 ? "Blocking issue" : `${blocking.length} blocking issues`;
    return { verdict: "REJECTED", summary: `${lead}: ${titles(blocking)}.` };
  }
  if (!signed) {
    const warning = blocking.length > 0 ? ` ${titles(blocking)} would block it.` : "";
    return { verdict: "PENDING", summary: `No ${signature} yet.${warning}` };
  }
  if (unsigned.length > 0) {
    return {
      verdict: "PENDING",
      summary: `No sign-off yet for the checklist ${codeList(unsigned)}.`,
    };
  }
  if (withoutTick.length > 0) {
    const signers = codeList(withoutTick);
    return { verdict: "PENDING", summary: `The sign-off by ${signers} ticks no item.` };
  }
  if (awaited.length > 0) return { verdict: "PENDING", summary: `Waiting on ${titles(awaited)}.` };
  if (partial) return { verdict: "PENDING", summary: "Nothing blocks, but only some checks ran." };
  const accepted = checks.filter(({ status }) => status === "overridden");
  const notes = [
    accepted.length > 0 ? `${titles(accepted)} overridden` : "",
    describeOpenPoints(checks),
  ].filter(Boolean);
  return {
    verdict: "APPROVED",
    summary: `The ${signature} holds${notes.map((note) => `, with ${note}`).join("")}.`,
  };
}
