import type { PullContext } from "../../checks/context.ts";
import type { Place } from "../../checks/outcome.ts";
import { hasBegun } from "../../text/dates.ts";
import { type Catalogue, scenarioId } from "../catalogue/catalogue.ts";
import { type Ruling, rulingsOn } from "../catalogue/standing.ts";
import { scenariosIn } from "../catalogue/wording.ts";
import type { AffectedPoint, LooseFile, Point, Submission } from "../submission/model.ts";
import { configsAt } from "../submission/submission.ts";
import { speculates } from "./speculation.ts";

/**
 * How the change meets something retired.
 * `shares`: it edits a file that active points use too. `outdated`: the target branch has dropped the scenario
 * from the entry. `leftover`: it edits a file that no row reaches. `undecided`: speculation cannot be told.
 */
export type Contact = "adds" | "changes" | "reruns" | "shares" | "outdated" | "leftover" | "undecided";

export interface Offence extends Ruling {
  prefix: string;
  /** The config's key, or a loose file's name. */
  name: string;
  contact: Contact;
  place: Place;
}

function idOf({ scenario }: Point): string {
  return scenarioId(scenario.type, scenario.isl, scenario.osl);
}

/** One ruling that speaks for the rest: a plain one before a doubtful one, and one in force before one to come. */
function foremost(rulings: Ruling[], now: string): Ruling | undefined {
  const begun = rulings.filter(({ retirement }) => hasBegun(retirement.from, now));
  const plain = begun.find(
    ({ retirement, contradictedAt }) => retirement.standing === "binding" && !contradictedAt,
  );
  const start = ({ retirement }: Ruling): number => Date.parse(retirement.from ?? now);
  return plain ?? begun[0] ?? [...rulings].sort((one, other) => start(one) - start(other))[0];
}

async function offenceOf(
  context: PullContext,
  catalogue: Catalogue,
  submission: Submission,
  point: AffectedPoint,
): Promise<Offence | null> {
  const { prefix, precision, key } = point.entry;
  const cause = point.causes.find(({ kind }) => kind !== "helper");
  if (!cause) return null;
  const all = rulingsOn(catalogue, { prefix, precision, scenario: idOf(point) });
  const byArm = foremost(all, context.now)?.retirement.withoutSpeculation;
  const speculative = byArm ? await speculates(submission.head, point) : false;
  const whicheverArm = all.filter(({ retirement }) => !retirement.withoutSpeculation);
  const ruling = foremost(speculative === false ? all : whicheverArm, context.now);
  const isDue = ruling !== undefined && hasBegun(ruling.retirement.from, context.now);
  const found = { prefix, name: key, place: { path: cause.path, line: cause.line } };
  const perhaps = speculative === null && !isDue ? foremost(all, context.now) : undefined;
  if (perhaps) return { ...found, ...perhaps, contact: "undecided" };
  const isNew = cause.kind === "new-entry" || cause.kind === "new-scenario";
  return ruling
    ? { ...found, ...ruling, contact: cause.kind === "rerun" ? "reruns" : isNew ? "adds" : "changes" }
    : null;
}

/** A field of an old branch's entry seems to reach a scenario that the merge will drop. */
async function isOutdated(context: PullContext, point: AffectedPoint): Promise<boolean> {
  if (point.causes.some(({ kind }) => kind === "new-entry" || kind === "new-scenario" || kind === "row"))
    return false;
  const tip = await configsAt(context, context.rules.commit);
  const entry = tip.entry(point.entry.key);
  return entry !== null && !tip.pointsOf(entry).some((other) => idOf(other) === idOf(point));
}

export async function pointOffences(
  context: PullContext,
  catalogue: Catalogue,
  submission: Submission,
): Promise<Offence[]> {
  const judged = await Promise.all(
    submission.points.map(async (point) => ({
      point,
      offence: await offenceOf(context, catalogue, submission, point),
    })),
  );
  const active = judged.filter(({ offence }) => !offence || !hasBegun(offence.retirement.from, context.now));
  const activeFiles = new Set(
    active.flatMap(({ point }) =>
      point.causes.filter(({ kind }) => kind === "script" || kind === "recipe").map(({ path }) => path),
    ),
  );
  const offences = judged.map(async ({ point, offence }): Promise<Offence[]> => {
    if (offence?.contact !== "changes" || !hasBegun(offence.retirement.from, context.now))
      return offence ? [offence] : [];
    const edits = point.causes.filter(({ kind }) => kind !== "helper" && kind !== "rerun");
    if (edits.every(({ path }) => activeFiles.has(path))) return [{ ...offence, contact: "shares" }];
    return [(await isOutdated(context, point)) ? { ...offence, contact: "outdated" } : offence];
  });
  return (await Promise.all(offences)).flat();
}

/** A file that no row reaches is judged by what its path says. */
export function looseOffences(context: PullContext, catalogue: Catalogue, file: LooseFile): Offence[] {
  const types = file.agentic ? (context.policy.submission?.["agentic-scenarios"] ?? []) : [];
  const scenario = types[0] ?? scenariosIn(file.path, new Map())[0] ?? null;
  const rulings = rulingsOn(catalogue, {
    prefix: file.prefix ?? "",
    precision: file.precision ?? "",
    scenario,
  });
  const ruling = foremost(
    rulings.filter(({ retirement }) => !retirement.withoutSpeculation),
    context.now,
  );
  if (!ruling) return [];
  const contact = file.added && file.kind === "script" ? "adds" : "leftover";
  return [
    {
      ...ruling,
      prefix: file.prefix ?? "",
      name: file.path.split("/").at(-1) ?? "",
      contact,
      place: { path: file.path },
    },
  ];
}
