import { hasBegun } from "../../../../engine/pack-api.ts";
import { type Catalogue, scenarioId } from "../../catalogue/catalogue.ts";
import { foremost, type Ruling, rulingsOn } from "../../catalogue/notice-status.ts";
import type { Configs, Point } from "../../submission/model.ts";
import { fieldOf } from "../../submission/points.ts";

export function scenarioOf({ scenario }: Point): string {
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

/** What the catalogue says of a point. It is not `certain` if it turns on speculation that cannot be told. */
export async function rulingOnPoint(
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
