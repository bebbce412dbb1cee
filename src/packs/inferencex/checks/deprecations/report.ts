import {
  addDays,
  code,
  type Finding,
  groupBy,
  type Level,
  listed,
  type SourceFile,
} from "../../../../engine/pack-api.ts";
import type { Catalogue, Retirement } from "../../catalogue/catalogue.ts";
import type { RetiredUse, UseKind } from "./retired-uses.ts";

const USE_KINDS: Record<UseKind, { level: Level; says: (names: string) => string; fix?: string }> = {
  adds: { level: "fail", says: (names) => `this pull request adds it in ${names}` },
  changes: { level: "fail", says: (names) => `this pull request changes it in ${names}` },
  undecided: {
    level: "judgement",
    says: (names) => `it could not be determined whether speculation is on in ${names}`,
    fix: "Confirm that it is, and say so with `spec-decoding` in its rows.",
  },
  reruns: {
    level: "warn",
    says: (names) => `the new changelog entry runs it again in ${names}`,
    fix: "Narrow the entry to what is active.",
  },
  shares: {
    level: "warn",
    says: (names) => `a changed file serves both active points and ${names}`,
    fix: "Remove the retired rows.",
  },
  outdated: {
    level: "warn",
    says: (names) => `it is still in ${names} only because this branch is behind`,
    fix: "Merge the target branch.",
  },
  leftover: {
    level: "warn",
    says: (names) => `this pull request edits ${names}, which no active config uses`,
    fix: "Leave such files alone, or delete them.",
  },
};

/** Such as "`model` single-turn 8k1k". */
export function subjectOf({ prefix, retirement }: RetiredUse, catalogue: Catalogue): string {
  const { scenario, precision, withoutSpeculation } = retirement;
  const parts = [
    prefix && code(prefix),
    precision,
    scenario && (catalogue.scenarios.get(scenario) ?? scenario),
  ];
  return [...parts, withoutSpeculation && "without speculative decoding"].filter(Boolean).join(" ");
}

function endOf({ from, namesLastDay, scenario, precision }: Retirement): string {
  const state = scenario === null && precision === null ? "retired" : "deprecated";
  if (from === null) return `is ${state}`;
  return namesLastDay ? `ended on ${addDays(from, -1)}` : `has been ${state} since ${from}`;
}

function describe(uses: RetiredUse[], first: RetiredUse, catalogue: Catalogue, file: SourceFile): Finding {
  const { retirement, contradictedAt, place } = first;
  const { level, says, fix } = USE_KINDS[first.how];
  const how = says(listed([...new Set(uses.map(({ name }) => name))]));
  const lines = contradictedAt ? [retirement.line, contradictedAt] : [retirement.line];
  const cited = { ...place, related: lines.map((line) => ({ path: file.path, line, commit: file.commit })) };
  const subject = subjectOf(first, catalogue);
  if (retirement.status === "unclear") {
    const message = `The catalogue's words ${code(retirement.words)} were not understood. They may retire ${subject}, and ${how}.`;
    return {
      level: level === "fail" ? "judgement" : level,
      message,
      ...cited,
      fix: "Read that line, and confirm that it does not.",
    };
  }
  const message = `${subject.replace(/^[a-z]/, (letter) => letter.toUpperCase())} ${endOf(retirement)}, and ${how}.`;
  if (contradictedAt) {
    return {
      level: "warn",
      message: `${message} Line ${contradictedAt} of the catalogue still allows it.`,
      ...cited,
      fix: "Ask a maintainer which line holds.",
    };
  }
  const dropped = retirement.withoutSpeculation
    ? "those rows"
    : retirement.precision
      ? "that precision"
      : retirement.scenario
        ? "that scenario"
        : "that model";
  return { level, message, ...cited, fix: fix ?? `Drop ${dropped} from this pull request.` };
}

/** One finding for each retirement and way of meeting it, however many rows and files do. */
export function reportRetiredUses(uses: RetiredUse[], catalogue: Catalogue, file: SourceFile): Finding[] {
  const isFailure = ({ how }: RetiredUse): boolean => USE_KINDS[how].level === "fail";
  const failed = new Set(uses.filter(isFailure).map(({ retirement }) => retirement));
  const groups = groupBy(
    uses.filter((use) => isFailure(use) || !failed.has(use.retirement)),
    (use) => [use.retirement.line, subjectOf(use, catalogue), isFailure(use) || use.how].join(),
  );
  return groups.map((group) => {
    const first = group.find(({ how }) => how === "changes") ?? group[0];
    return describe(group, first, catalogue, file);
  });
}
