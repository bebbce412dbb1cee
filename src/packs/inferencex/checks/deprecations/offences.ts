import { code, hasBegun, type Place, type PullContext } from "../../../../engine/pack-api.ts";
import type { Catalogue } from "../../catalogue/catalogue.ts";
import { scenarioId } from "../../catalogue/catalogue.ts";
import { foremost, type Ruling, rulingsOn } from "../../catalogue/notice-status.ts";
import { scenariosIn } from "../../catalogue/wording.ts";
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
import { fileNameOf } from "../../submission/paths.ts";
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
async function rulingOnPoint(
  catalogue: Catalogue,
  configs: Configs,
  point: Point,
  now: string,
): Promise<(Ruling & { certain: boolean }) | undefined> {
  const { prefix, precision } = point.entry;
  const rulings = rulingsOn(catalogue, { prefix, precision, scenario: scenarioOf(point) });
  const first = foremost(rulings, now);
  if (!first?.retirement.withoutSpeculation) return first && { ...first, certain: true };
  const speculative = await speculates(configs, point);
  if (speculative === false) return { ...first, certain: true };
  const other = foremost(
    rulings.filter(({ retirement }) => !retirement.withoutSpeculation),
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
export type Contact = "adds" | "changes" | "reruns" | "shares" | "outdated" | "leftover" | "undecided";

export interface Offence extends Ruling {
  prefix: string;
  /** The config's key, or a loose file's name, ready for a message. */
  name: string;
  contact: Contact;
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

function contactOf(causes: Cause[], activeFiles: Set<string>): Contact {
  const edits = causes.filter(({ kind }) => kind !== "rerun");
  if (edits.length === 0) return "reruns";
  if (edits.some(({ kind }) => ADDING.includes(kind))) return "adds";
  return edits.every(({ path }) => activeFiles.has(path)) ? "shares" : "changes";
}

export async function pointOffences(
  context: PullContext,
  catalogue: Catalogue,
  { points, head }: Submission,
): Promise<Offence[]> {
  const kept = new Set(context.files.filter(({ status }) => status !== "removed").map(({ path }) => path));
  const gone = new Set(context.paths.filter((path) => !kept.has(path)));
  const judged = await Promise.all(
    points.map(async (point) => {
      const causes = ownCauses(point, gone);
      const ruling = causes.length > 0 ? await rulingOnPoint(catalogue, head, point, context.now) : undefined;
      return {
        point,
        causes,
        ruling,
        due: ruling !== undefined && hasBegun(ruling.retirement.from, context.now),
      };
    }),
  );
  const activeCauses = judged.filter(({ due }) => !due).flatMap(({ causes }) => causes);
  const activeFiles = new Set(
    activeCauses.filter(({ kind }) => kind === "script" || kind === "recipe").map(({ path }) => path),
  );
  const offences = judged.map(async ({ point, causes, ruling, due }): Promise<Offence[]> => {
    if (!ruling || !causes[0]) return [];
    let contact = ruling.certain ? contactOf(causes, activeFiles) : "undecided";
    if (due && contact === "changes" && (await isOutdated(context, point))) contact = "outdated";
    const name = ruling.retirement.scenario === null ? pointLabel(point) : code(point.entry.key);
    return [
      {
        ...ruling,
        prefix: point.entry.prefix,
        name,
        contact,
        place: { path: causes[0].path, line: causes[0].line },
      },
    ];
  });
  return (await Promise.all(offences)).flat();
}

/** A file that no row reaches is judged by what its path says. */
export function looseOffences(context: PullContext, catalogue: Catalogue, file: LooseFile): Offence[] {
  const [agentic] = file.agentic ? (submissionField.read(context.policy)?.["agentic-scenarios"] ?? []) : [];
  const scenario = agentic ?? scenariosIn(file.path, new Map())[0] ?? null;
  const prefix = file.prefix ?? "";
  const rulings = rulingsOn(catalogue, { prefix, precision: file.precision ?? "", scenario });
  const ruling = foremost(
    rulings.filter(({ retirement }) => !retirement.withoutSpeculation),
    context.now,
  );
  const contact = file.added && file.kind === "script" ? "adds" : "leftover";
  return ruling
    ? [{ ...ruling, prefix, name: code(fileNameOf(file.path)), contact, place: { path: file.path } }]
    : [];
}
