import { code, type Finding, repeatedKeys, suggestName } from "../../../../engine/pack-api.ts";
import { type ChangelogEntry, readFlag } from "./entry.ts";

interface Shape {
  expected: string;
  fits(value: unknown): boolean;
}

const REQUIRED = ["config-keys", "description", "pr-link"];

const TEXTS: Shape = {
  expected: "a list of one or more texts",
  fits: (value) =>
    Array.isArray(value) && value.length > 0 && value.every((each) => typeof each === "string"),
};
const FLAG: Shape = { expected: "`true` or `false`", fits: (value) => readFlag(value) !== undefined };

const SHAPES = new Map<string, Shape>([
  ["config-keys", TEXTS],
  ["description", { ...TEXTS, expected: `${TEXTS.expected} (put a text that has a colon in quotes)` }],
  ["pr-link", { expected: "a link", fits: (value) => typeof value === "string" }],
  ["scenario-type", { ...TEXTS, fits: (value) => value === null || TEXTS.fits(value) }],
  [
    "eval-min-prefill-ep",
    {
      expected: "a whole number from 1",
      fits: (value) => value === null || /^[1-9]\d*$/.test(String(value)),
    },
  ],
  ...["evals-only", "all-evals", "no-evals", "append-only"].map((name) => [name, FLAG] as const),
]);

function clashes({
  appendOnly,
  noEvals,
  evalsOnly,
  allEvals,
  evalMinPrefillEp,
}: ChangelogEntry): string | undefined {
  if (!evalsOnly && !allEvals && evalMinPrefillEp === null) return undefined;
  if (appendOnly) return "append-only";
  return noEvals ? "no-evals" : undefined;
}

/** A field that merged entries already use is a real one, and removing it could change the author's sweep. */
function newerField({ path }: ChangelogEntry, name: string, line: number, merged: string): Finding | null {
  const isUsed = [...merged.matchAll(/^[ -]{1,6}(?<field>[\w-]+):/gm)].some(
    ({ groups }) => groups?.field?.replaceAll("_", "-") === name,
  );
  if (!isUsed) return null;
  return {
    level: "unreadable",
    message: `The changelog uses the field ${code(name)}, which the policy does not know, so what the entry sweeps is not known.`,
    fix: "Ask a maintainer to add it to `optional-fields` in the policy.",
    path,
    line,
  };
}

/** What the sweep's own validation would refuse in the fields of a new entry. `merged` is the target branch's changelog. */
export function fieldFindings(entry: ChangelogEntry, optional: string[], merged: string): Finding[] {
  const findings: Finding[] = [];
  const fail = (line: number, message: string, fix: string): void => {
    findings.push({ level: "fail", message, path: entry.path, line, fix });
  };
  const valid = [...REQUIRED, ...optional];
  const seen = new Set<string>();
  const repeated = repeatedKeys(entry.node);
  for (const { name, value, line } of entry.fields) {
    const shape = SHAPES.get(name);
    const newer = valid.includes(name) ? null : newerField(entry, name, line, merged);
    if (seen.has(name)) repeated.push({ key: name, line });
    else if (newer) findings.push(newer);
    else if (!valid.includes(name))
      fail(
        line,
        `A changelog entry has no field ${code(name)}. ${suggestName(name, valid)}`,
        "Rename or remove it.",
      );
    else if (shape && !shape.fits(value))
      fail(line, `${code(name)} must be ${shape.expected}.`, "Correct its value.");
    seen.add(name);
  }
  for (const { key, line } of repeated) fail(line, `The entry has ${code(key)} twice.`, "Keep one of them.");
  for (const name of REQUIRED.filter((each) => !seen.has(each)))
    fail(entry.line, `The new entry has no ${code(name)}.`, "Add it.");
  const clash = clashes(entry);
  if (clash)
    fail(
      entry.line,
      `An entry with ${code(clash)} makes no evals, yet this one selects some.`,
      "Keep one of the two.",
    );
  return findings;
}
