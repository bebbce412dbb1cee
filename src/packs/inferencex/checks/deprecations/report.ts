import {
  addDays,
  code,
  type Finding,
  type Level,
  listed,
  type SourceFile,
} from "../../../../engine/pack-api.ts";
import type { Catalogue, Retirement } from "../../catalogue/catalogue.ts";
import type { Contact, Offence } from "./offences.ts";

const CONTACTS: Record<Contact, { level: Level; says: (names: string) => string; fix?: string }> = {
  adds: { level: "fail", says: (names) => `this pull request adds it in ${names}` },
  changes: { level: "fail", says: (names) => `this pull request changes it in ${names}` },
  undecided: {
    level: "judgement",
    says: (names) => `it could not be told whether speculation is on in ${names}`,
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
export function subjectOf({ prefix, retirement }: Offence, catalogue: Catalogue): string {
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

function describe(offences: Offence[], first: Offence, catalogue: Catalogue, file: SourceFile): Finding {
  const { retirement, contradictedAt, place } = first;
  const { level, says, fix } = CONTACTS[first.contact];
  const contact = says(listed([...new Set(offences.map(({ name }) => name))]));
  const lines = contradictedAt ? [retirement.line, contradictedAt] : [retirement.line];
  const cited = { ...place, related: lines.map((line) => ({ path: file.path, line, commit: file.commit })) };
  const subject = subjectOf(first, catalogue);
  if (retirement.status === "unclear") {
    const message = `The catalogue's words ${code(retirement.words)} were not understood. They may retire ${subject}, and ${contact}.`;
    return {
      level: level === "fail" ? "judgement" : level,
      message,
      ...cited,
      fix: "Read that line, and confirm that it does not.",
    };
  }
  const message = `${subject.replace(/^[a-z]/, (letter) => letter.toUpperCase())} ${endOf(retirement)}, and ${contact}.`;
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
export function reportOffences(offences: Offence[], catalogue: Catalogue, file: SourceFile): Finding[] {
  const isFailure = ({ contact }: Offence): boolean => CONTACTS[contact].level === "fail";
  const failed = new Set(offences.filter(isFailure).map(({ retirement }) => retirement));
  const groups = new Map<string, Offence[]>();
  for (const offence of offences.filter((each) => isFailure(each) || !failed.has(each.retirement))) {
    const key = [
      offence.retirement.line,
      subjectOf(offence, catalogue),
      isFailure(offence) || offence.contact,
    ].join();
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(offence);
  }
  return [...groups.values()].flatMap((group) => {
    const first = group.find(({ contact }) => contact === "changes") ?? group[0];
    return first ? [describe(group, first, catalogue, file)] : [];
  });
}
