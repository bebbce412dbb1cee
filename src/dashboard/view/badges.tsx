import type { CheckResult, Verdict } from "../../engine/evaluation.ts";
import { statusLabelOf } from "../../engine/render/results.ts";
import type { Html, Tone } from "./html.ts";

const MARKS: Record<Tone, string> = {
  good: "✓",
  bad: "✕",
  caution: "•",
  accent: "•",
  special: "!",
  quiet: "–",
};

export const VERDICT_TONES: Record<Verdict, Tone> = {
  APPROVED: "good",
  REJECTED: "bad",
  PENDING: "caution",
  "NOT REQUIRED": "quiet",
};

export function sentenceCase(word: string): string {
  return word.includes("/") ? word : word.charAt(0) + word.slice(1).toLowerCase();
}

export function Badge({ tone, label }: { tone: Tone; label: string }): Html {
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{MARKS[tone]}</span> {label}
    </span>
  );
}

export function VerdictBadge({ verdict }: { verdict: Verdict | null }): Html {
  if (!verdict) return <Badge tone="bad" label="No verdict" />;
  return <Badge tone={VERDICT_TONES[verdict]} label={sentenceCase(verdict)} />;
}

function toneOf({ status, blocks }: CheckResult): Tone {
  if (blocks) return "bad";
  if (status === "overridden") return "special";
  if (status === "not-applicable") return "quiet";
  return status === "pass" ? "good" : "caution";
}

export function CheckBadge({ check }: { check: CheckResult }): Html {
  return <Badge tone={toneOf(check)} label={sentenceCase(statusLabelOf(check).label)} />;
}
