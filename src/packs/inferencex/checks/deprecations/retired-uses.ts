import { code, hasBegun, type Place, type PullContext } from "../../../../engine/pack-api.ts";
import { type Catalogue, scenarioId } from "../../catalogue/catalogue.ts";
import { type Match, mainMatch, retirementsFor } from "../../catalogue/matching.ts";
import { scenariosIn } from "../../catalogue/wording.ts";
import { fileNameOf } from "../../paths.ts";
import { submissionField } from "../../submission/layout-schema.ts";
import type {
  AffectedPoint,
  Cause,
  CauseKind,
  Configs,
  LooseFile,
  Point,
  Submission,
} from "../../submission/model.ts";
import { fieldOf } from "../../submission/points.ts";
import { pointLabel } from "../../submission/settings.ts";
import { configsAt } from "../../submission/submission.ts";

function scenarioOf({ scenario }: Point): string {
  return scenarioId(scenario.type, scenario.isl, scenario.osl);
}

/**
 * A row may be silent while its script turns speculation on. Where the launch cannot be followed,
 * a row that says `none` is taken at its word, and a silent one gives null.
 */
async function speculates(configs: Configs, point: Point): Promise<boolean | null> {
  if (point.speculation !== "none") return true;
  const plain = (await configs.launchesOf(point)).filter(({ speculation }) => speculation === null);
  if (plain.length === 0) return true;
  return fieldOf(point, "spec-decoding") || plain.some(({ gaps }) => gaps.length === 0) ? false : null;
}

/** What the catalogue says of a point. It is not `certain` if it turns on speculation that cannot be determined. */
async function matchOfPoint(
  catalogue: Catalogue,
  configs: Configs,
  point: Point,
  now: string,
): Promise<(Match & { certain: boolean }) | undefined> {
  const { prefix, precision } = point.entry;
  const matches = retirementsFor(catalogue, { prefix, precision, scenario: scenarioOf(point) });
  const first = mainMatch(matches, now);
  if (!first?.retirement.withoutSpeculation) return first && { ...first, certain: true };
  const speculative = await speculates(configs, point);
  if (speculative === false) return { ...first, certain: true };
  const other = mainMatch(
    matches.filter(({ retirement }) => !retirement.withoutSpeculation),
    now,
  );
  if (speculative || (other && hasBegun(other.retirement.from, now)))
    return other && { ...other, certain: true };
  return { ...first, certain: false };
}

/**
 * How the change meets something retired.
 * `shares`: it edits a file that active points use too. `outdated`: the target branch has dropped the scenario
 * from the entry. `leftover`: it edits a file that no row reaches. `undecided`: speculation cannot be determined.
 */
export type UseKind = "adds" | "changes" | "reruns" | "shares" | "outdated" | "leftover" | "undecided";

export interface RetiredUse extends Match {
  prefix: string;
  /** The config's key, or a loose file's name, ready for a message. */
  name: string;
  how: UseKind;
  place: Place;
}

const ADDING: CauseKind[] = ["new-entry", "new-scenario"];

/** Taking a file away submits nothing, and a helper serves far more than what is retired. */
function ownCauses({ causes }: AffectedPoint, gone: Set<string>): Cause[] {
  return causes.filter(({ kind, path }) => kind !== "helper" && !gone.has(path));
}

/** On an old branch, a change to an entry seems to reach a scenario that the merge will drop. */
async function isOutdated(context: PullContext, point: AffectedPoint): Promise<boolean> {
  if (point.causes.some(({ kind }) => kind === "row")) return false;
  const tip = await configsAt(context, context.rules.commit);
  const entry = tip.entry(point.entry.key);
  return entry !== null && !tip.pointsOf(entry).some((other) => scenarioOf(other) === scenarioOf(point));
}

function useKindOf(causes: Cause[], activeFiles: Set<string>): UseKind {
  const edits = causes.filter(({ kind }) => kind !== "rerun");
  if (edits.length === 0) return "reruns";
  if (edits.some(({ kind }) => ADDING.includes(kind))) return "adds";
  return edits.every(({ path }) => activeFiles.has(path)) ? "shares" : "changes";
}

export async function retiredUsesInPoints(
  context: PullContext,
  catalogue: Catalogue,
  { points, head }: Submission,
): Promise<RetiredUse[]> {
  const kept = new Set(context.files.filter(({ status }) => status !== "removed").map(({ path }) => path));
  const gone = new Set(context.paths.filter((path) => !kept.has(path)));
  const judged = await Promise.all(
    points.map(async (point) => {
      const causes = ownCauses(point, gone);
      const match = causes.length > 0 ? await matchOfPoint(catalogue, head, point, context.now) : undefined;
      return {
        point,
        causes,
        match,
        due: match !== undefined && hasBegun(match.retirement.from, context.now),
      };
    }),
  );
  const activeCauses = judged.filter(({ due }) => !due).flatMap(({ causes }) => causes);
  const activeFiles = new Set(
    activeCauses.filter(({ kind }) => kind === "script" || kind === "recipe").map(({ path }) => path),
  );
  const uses = judged.map(async ({ point, causes, match, due }): Promise<RetiredUse[]> => {
    if (!match || !causes[0]) return [];
    let how = match.certain ? useKindOf(causes, activeFiles) : "undecided";
    if (due && how === "changes" && (await isOutdated(context, point))) how = "outdated";
    const name = match.retirement.scenario === null ? pointLabel(point) : code(point.entry.key);
    return [
      {
        ...match,
        prefix: point.entry.prefix,
        name,
        how,
        place: { path: causes[0].path, line: causes[0].line },
      },
    ];
  });
  return (await Promise.all(uses)).flat();
}

/** A file that no row reaches is judged by what its path says. */
export function retiredUsesInFile(context: PullContext, catalogue: Catalogue, file: LooseFile): RetiredUse[] {
  const [agentic] = file.agentic ? (submissionField.read(context.policy)?.["agentic-scenarios"] ?? []) : [];
  const scenario = agentic ?? scenariosIn(file.path, new Map())[0] ?? null;
  const prefix = file.prefix ?? "";
  const matches = retirementsFor(catalogue, { prefix, precision: file.precision ?? "", scenario });
  const match = mainMatch(
    matches.filter(({ retirement }) => !retirement.withoutSpeculation),
    context.now,
  );
  const how = file.added && file.kind === "script" ? "adds" : "leftover";
  return match
    ? [{ ...match, prefix, name: code(fileNameOf(file.path)), how, place: { path: file.path } }]
    : [];
}
