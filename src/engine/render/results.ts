import type { Excuse } from "../../core/signoff.ts";
import { code, counted } from "../../text/phrases.ts";
import type { CheckResult, Evaluation } from "../evaluation.ts";

export interface StatusLabel {
  emoji: string;
  label: string;
}

export function statusLabelOf({ status, cause, blocks, awaited }: CheckResult): StatusLabel {
  if (status === "fail") return { emoji: "❌", label: "FAIL" };
  if (status === "pass") return { emoji: "✅", label: "PASS" };
  if (status === "warn") return { emoji: "⚠️", label: "WARN" };
  if (status === "overridden") return { emoji: "🔓", label: "OVERRIDDEN" };
  if (status === "not-applicable") return { emoji: "➖", label: "N/A" };
  if (blocks) return { emoji: "❌", label: cause === "unreadable" ? "UNREADABLE" : "NEEDS A MAINTAINER" };
  return awaited ? { emoji: "⏳", label: "WAITING" } : { emoji: "👀", label: "UNVERIFIED" };
}

export function checkName({ number, title }: CheckResult): string {
  return number === undefined ? title : `Check ${number} (${title})`;
}

export interface GroupedResults {
  /** What a reader must see, with what blocks first. */
  prominent: CheckResult[];
  quiet: CheckResult[];
  attestedOnly: string[];
  /** Counts the quiet ones, such as "9 passed, 4 not applicable". */
  tally: string;
}

function urgency({ blocks, awaited, status }: CheckResult): number {
  return [blocks, awaited, status === "overridden", true].indexOf(true);
}

export function groupResults({ checks, items }: Evaluation): GroupedResults {
  const passed = checks.filter(({ status }) => status === "pass");
  const inapplicable = checks.filter(({ status }) => status === "not-applicable");
  const unsigned = checks.filter(({ needsSignoff }) => needsSignoff);
  const quiet = [...passed, ...unsigned, ...inapplicable];
  const attestedOnly = items
    .filter((item) => item.ticked && item.checks.length === 0)
    .map(({ text }) => text);
  const tally = [
    passed.length > 0 && `${passed.length} passed`,
    unsigned.length > 0 && `${counted(unsigned.length, "waits", "wait")} for the sign-off`,
    inapplicable.length > 0 && `${inapplicable.length} not applicable`,
    attestedOnly.length > 0 && `${attestedOnly.length} attested only`,
  ];
  return {
    prominent: checks
      .filter((check) => !quiet.includes(check))
      .sort((one, other) => urgency(one) - urgency(other)),
    quiet,
    attestedOnly,
    tally: tally.filter(Boolean).join(", "),
  };
}

const EXCUSES: Record<Excuse, string> = {
  "marked-not-applicable": "marks it not applicable",
  "checks-not-applicable": "left it empty, and its rule does not touch this change",
  "any-reason": "left it empty, which the policy allows with a warning",
};

export interface EmptyBox {
  /** Such as "Item 4 (`text`)". */
  item: string;
  /** A clause that says who left it empty, and why that does not block. */
  excuse: string;
  words: string;
}

/** Each excused item, and each that may stay empty and has words on it. */
export function emptyBoxesOf({ items }: Evaluation): EmptyBox[] {
  return items.flatMap(({ number, text, answers = [] }) =>
    answers
      .filter(({ state, words }) => state === "excused" || (state === "empty" && words !== ""))
      .map(({ signer, excuse, words }) => ({
        item: `Item ${number} (${code(text, 110)})`,
        excuse: `${signer === null ? "the author" : code(signer)} ${excuse ? EXCUSES[excuse] : "left it empty"}`,
        words,
      })),
  );
}
