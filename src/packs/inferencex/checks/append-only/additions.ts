import { code, counted, type Finding, listed } from "../../../../engine/pack-api.ts";
import type { Entry, Source, Submission } from "../../submission/model.ts";
import { pointLabel } from "../../submission/settings.ts";
import type { ChangelogEntry } from "../changelog/entry.ts";
import { entrySelects } from "../changelog/keys.ts";
import { type Cell, cellsOf, cellsOnlyIn, curveIdentity } from "./matrix.ts";

export function violation(message: string, { path, line }: Partial<Source>): Finding {
  const fix = "Keep this pull request to added points, or remove `append-only` and run the whole sweep.";
  return { level: "fail", message, path, line, fix };
}

function lossFindings(lost: Cell[], after: Entry, submission: Submission): Finding[] {
  const [first] = lost;
  if (!first) return [];
  const causes = submission.points
    .filter(({ entry }) => entry.key === after.key)
    .flatMap((point) => point.causes);
  const field = causes.find(({ kind }) => kind === "entry-field");
  const concurrencies = listed([...new Set(lost.map(({ concurrency }) => String(concurrency)))], { most: 8 });
  const points = `${counted(lost.length, "existing point")} of ${code(after.key)} (concurrency ${concurrencies})`;
  const message = field
    ? `Changing ${code(field.field ?? "")} alters ${points}.`
    : `This pull request removes or alters ${points}.`;
  const finding = violation(message, field ?? causes.find(({ kind }) => kind === "row") ?? after);
  return [
    {
      ...finding,
      related: [{ path: first.point.path, line: first.point.line, commit: submission.base.commit }],
    },
  ];
}

function strayFindings(added: Cell[], curves: Set<string>, notes: ChangelogEntry[]): Finding[] {
  return [...new Set(added.map(({ point }) => point))].flatMap((point) => {
    if (!notes.some((note) => entrySelects(note, point.entry.key, point.scenario.type))) {
      return [violation(`${pointLabel(point)} gains points, and no append-only entry selects it.`, point)];
    }
    if (curves.has(curveIdentity(point))) return [];
    return [
      violation(
        `A new row of ${pointLabel(point)} starts a curve of its own, and points may only join an existing one.`,
        point,
      ),
    ];
  });
}

/** Holds the master configs to the rule: every old point stays as it is, and new ones join old curves. */
export function judgeAdditions(
  submission: Submission,
  notes: ChangelogEntry[],
): { findings: Finding[]; added: Cell[] } {
  const { base, head } = submission;
  const selected = base.keys
    .filter((key) => notes.some((note) => entrySelects(note, key)))
    .flatMap((key) => base.entry(key) ?? []);
  const curves = new Set(selected.flatMap((entry) => base.pointsOf(entry)).map(curveIdentity));
  const findings: Finding[] = [];
  const added: Cell[] = [];
  for (const { key, before, after } of submission.changedEntries) {
    if (!after)
      findings.push({
        ...violation(`This pull request removes ${code(key)}.`, before ?? {}),
        commit: base.commit,
      });
    else if (!before)
      findings.push(
        violation(`${code(key)} is a new config, and points may only be added to an existing one.`, after),
      );
    else {
      const [old, now] = [cellsOf(base, before), cellsOf(head, after)];
      const [lost, gained] = [cellsOnlyIn(old, now), cellsOnlyIn(now, old)];
      findings.push(
        ...(lost.length > 0 ? lossFindings(lost, after, submission) : strayFindings(gained, curves, notes)),
      );
      added.push(...gained);
    }
  }
  const idle = notes.filter(
    (note) => !added.some(({ point }) => entrySelects(note, point.entry.key, point.scenario.type)),
  );
  if (findings.length === 0 && submission.problems.length === 0) {
    findings.push(
      ...idle.map((note) =>
        violation("The append-only entry adds no point to the configs that it lists.", note),
      ),
    );
  }
  return { findings, added };
}
