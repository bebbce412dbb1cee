import { hasBegun } from "../../../engine/pack-api.ts";
import type { Catalogue, Retirement } from "./catalogue.ts";

/** What is benchmarked, as far as the catalogue cares. */
export interface Subject {
  prefix: string;
  precision: string;
  /** A `scenarioId`; null where it cannot be determined. */
  scenario: string | null;
}

export interface Match {
  retirement: Retirement;
  /** The line that says otherwise, where the catalogue disagrees with itself. */
  contradictedAt?: number;
}

function covers(retirement: Retirement, { prefix, precision, scenario }: Subject): boolean {
  return (
    (retirement.prefixes?.includes(prefix.toLowerCase()) ?? true) &&
    (retirement.scenario === null || retirement.scenario === scenario) &&
    (retirement.precision === null || retirement.precision === precision.toLowerCase())
  );
}

function sameScope(one: Retirement, other: Retirement): boolean {
  return (
    one.scenario === other.scenario &&
    one.precision === other.precision &&
    one.withoutSpeculation === other.withoutSpeculation
  );
}

function isWholeModel({ scenario, precision, withoutSpeculation, status }: Retirement): boolean {
  return scenario === null && precision === null && !withoutSpeculation && status === "binding";
}

function contradiction(
  catalogue: Catalogue,
  retirement: Retirement,
  covering: Retirement[],
  subject: Subject,
): number | undefined {
  const suspension = covering.find((other) => other.status === "suspended" && sameScope(other, retirement));
  if (suspension || retirement.prefixes !== null) return suspension?.line;
  // A model's own row can keep a scenario that has ended for the others.
  const model = catalogue.models.find(({ prefixes }) => prefixes.includes(subject.prefix.toLowerCase()));
  return model?.active.includes(retirement.scenario ?? "") ? model.line : undefined;
}

/** The retirements that cover a subject, now or later: the whole model first, then the earliest stated date. */
export function retirementsFor(catalogue: Catalogue, subject: Subject): Match[] {
  const covering = catalogue.retirements.filter((retirement) => covers(retirement, subject));
  const rank = (retirement: Retirement): string =>
    `${isWholeModel(retirement) ? 0 : 1} ${retirement.from ?? "9"}`;
  return covering
    .filter(({ status }) => status !== "suspended")
    .sort((one, other) => Number(rank(one) > rank(other)) - Number(rank(one) < rank(other)))
    .map((retirement) => ({
      retirement,
      contradictedAt: contradiction(catalogue, retirement, covering, subject),
    }));
}

/** One match that speaks for the rest: a plain one before a doubtful one, and one in force before one to come. */
export function mainMatch(matches: Match[], now: string): Match | undefined {
  const begun = matches.filter(({ retirement }) => hasBegun(retirement.from, now));
  const plain = begun.find(
    ({ retirement, contradictedAt }) => retirement.status === "binding" && !contradictedAt,
  );
  const start = ({ retirement }: Match): number => Date.parse(retirement.from ?? now);
  return plain ?? begun[0] ?? [...matches].sort((one, other) => start(one) - start(other))[0];
}
