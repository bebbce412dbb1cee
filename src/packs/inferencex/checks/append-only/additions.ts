import { code, counted, type Finding, listed, textAt } from "../../../../engine/pack-api.ts";
import type { Configs, Entry, Point, Source, Submission } from "../../submission/model.ts";
import { fieldOf, offloadsKv } from "../../submission/points.ts";
import { pointLabel } from "../../submission/settings.ts";
import { recipeIdentity } from "../../sweep/setting-changes.ts";
import { type ChangelogEntry, entrySelects } from "../changelog/entry.ts";

/** A row at one of its concurrencies: what the sweep generates, and the dashboard draws as one point. */
interface RowConcurrency {
  point: Point;
  concurrency: number;
}

/** Equal for rows that the dashboard draws as one curve on one image. */
function curveIdentity(point: Point): string {
  const { entry, scenario } = point;
  const hardware = ["prefill.hardware", "decode.hardware"].map((field) => textAt(fieldOf(point, field)));
  const { model, prefix, precision, framework, runner, disaggregated, image } = entry;
  const speculation = scenario.agentic ? "" : point.speculation;
  return JSON.stringify([
    model,
    prefix,
    precision,
    framework,
    runner,
    disaggregated,
    image,
    scenario.name,
    offloadsKv(point),
    speculation,
    hardware,
  ]);
}

function rowConcurrenciesOf(configs: Configs, entry: Entry): Map<string, RowConcurrency> {
  const all = configs.pointsOf(entry).flatMap((point) => {
    const identity = recipeIdentity(point);
    return point.concurrencies.map(
      (concurrency) => [`${identity} ${concurrency}`, { point, concurrency }] as const,
    );
  });
  return new Map(all);
}

function onlyIn(all: Map<string, RowConcurrency>, others: Map<string, RowConcurrency>): RowConcurrency[] {
  return [...all].filter(([identity]) => !others.has(identity)).map(([, each]) => each);
}

export function violation(message: string, { path, line }: Partial<Source>): Finding {
  const fix = "Keep this pull request to added points, or remove `append-only` and run the whole sweep.";
  return { level: "fail", message, path, line, fix };
}

function lossFindings(lost: RowConcurrency[], after: Entry, submission: Submission): Finding[] {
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

function strayFindings(added: RowConcurrency[], curves: Set<string>, notes: ChangelogEntry[]): Finding[] {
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
): { findings: Finding[]; added: RowConcurrency[] } {
  const { base, head } = submission;
  const selected = base.keys
    .filter((key) => notes.some((note) => entrySelects(note, key)))
    .flatMap((key) => base.entry(key) ?? []);
  const curves = new Set(selected.flatMap((entry) => base.pointsOf(entry)).map(curveIdentity));
  const findings: Finding[] = [];
  const added: RowConcurrency[] = [];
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
      const [old, now] = [rowConcurrenciesOf(base, before), rowConcurrenciesOf(head, after)];
      const [lost, gained] = [onlyIn(old, now), onlyIn(now, old)];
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
