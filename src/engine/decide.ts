import { code, listed } from "../text/phrases.ts";
import type { CheckResult, Evaluation } from "./evaluation.ts";
import type { Override } from "./overrides.ts";

export type Decision = Pick<Evaluation, "verdict" | "summary">;

export interface DecisionInput {
  checks: CheckResult[];
  overrides: Override[];
  signed: boolean;
  /** The checklists that still need a sign-off, where there are several. */
  unsigned: string[];
  partial: boolean;
}

export function applyOverrides(checks: CheckResult[], overrides: Override[]): CheckResult[] {
  return checks.map((result) => {
    const holdsUp = result.blocks || result.awaited;
    const override = overrides.findLast(({ check }) => (check === "all" ? holdsUp : check === result.id));
    if (!override || result.findings.length === 0) return result;
    return { ...result, status: "overridden", cause: undefined, blocks: false, awaited: false, override };
  });
}

function titles(checks: CheckResult[]): string {
  return listed(checks.map(({ title }) => title));
}

/** The verdict for a pull request that needs a sign-off. The first rule that fits decides. */
export function decide({ checks, overrides, signed, unsigned, partial }: DecisionInput): Decision {
  const blocking = checks.filter(({ blocks }) => blocks);
  const awaited = checks.filter((check) => check.awaited);
  const whole = overrides.findLast(({ check }) => check === "all");
  if (whole && !partial) {
    return {
      verdict: "APPROVED",
      summary: `The whole gate was overridden by ${code(whole.by)}: ${whole.reason}`,
    };
  }
  if (signed && blocking.length > 0) {
    const lead = blocking.length === 1 ? "Blocking issue" : `${blocking.length} blocking issues`;
    return { verdict: "REJECTED", summary: `${lead}: ${titles(blocking)}.` };
  }
  if (!signed) {
    const warning = blocking.length > 0 ? ` ${titles(blocking)} would block it.` : "";
    return { verdict: "PENDING", summary: `No sign-off yet.${warning}` };
  }
  if (unsigned.length > 0) {
    return {
      verdict: "PENDING",
      summary: `No sign-off yet for the checklist ${listed(unsigned.map((id) => code(id)))}.`,
    };
  }
  if (awaited.length > 0) return { verdict: "PENDING", summary: `Waiting on ${titles(awaited)}.` };
  if (partial) return { verdict: "PENDING", summary: "Nothing blocks, but only some checks ran." };
  const accepted = checks.filter(({ status }) => status === "overridden");
  const note = accepted.length > 0 ? `, with ${titles(accepted)} overridden` : "";
  return { verdict: "APPROVED", summary: `The sign-off holds${note}.` };
}
