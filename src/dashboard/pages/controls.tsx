import { counted } from "../../text/phrases.ts";
import { type OverviewFilter, SPANS, unknownFilters } from "../filters.ts";
import { withQuery } from "../paths.ts";
import { shortDay } from "../view/format.ts";
import type { Html } from "../view/html.ts";
import { Name, Prose } from "../view/text.tsx";
import { type Frame, Tabs } from "./layout.tsx";

interface ChoicesProps {
  name: string;
  /** The first option, which filters nothing. */
  blank: string;
  values: readonly string[];
  chosen: string | undefined;
  labelOf?: (value: string) => string;
}

export function Choices({ name, blank, values, chosen, labelOf = String }: ChoicesProps): Html {
  return (
    <select id={name} name={name} aria-label={name}>
      <option value="">{blank}</option>
      {values.map((value) => (
        <option value={value} selected={value.toLowerCase() === chosen?.toLowerCase()}>
          {labelOf(value)}
        </option>
      ))}
    </select>
  );
}

export function Hidden({ fields }: { fields: Record<string, string | number | undefined> }): Html {
  return (
    <>
      {Object.entries(fields).map(
        ([name, value]) => value && <input type="hidden" name={name} value={value} />,
      )}
    </>
  );
}

/** All that could make a reader trust a page too much. */
export function Notices({ frame: { problems, unknown, uncounted } }: { frame: Frame<unknown> }): Html {
  const cautions = [
    unknown.length > 0 && `${unknownFilters(unknown)} The page is shown without it.`,
    uncounted > 0 &&
      `The records of ${counted(uncounted, "pull request")} are still being counted, so figures and filters may miss them. Load the page again in a few minutes.`,
  ];
  return (
    <>
      {problems.map((problem) => (
        <p class="card alarm bad" role="alert">
          <Prose text={problem} />
        </p>
      ))}
      {cautions.map(
        (caution) =>
          caution && (
            <p class="card alarm caution" role="status">
              <Prose text={caution} />
            </p>
          ),
      )}
    </>
  );
}

interface HeadingProps {
  frame: Frame<OverviewFilter>;
  path: string;
  title: string;
  period: { from: string; to: string } | null;
  /** Other filters, which stay as they are. */
  kept?: Record<string, string | number | undefined>;
}

/** The top of a page that covers some repositories and some days, with the means to change both. */
export function PeriodHeading({ frame, path, title, period, kept }: HeadingProps): Html {
  const { scope, problems } = frame;
  const { repository, days } = frame.filter;
  const names = scope.readable.map(({ name }) => name);
  const [first, second] = scope.chosen;
  const spans = SPANS.map((span) => ({
    label: `${span} days`,
    href: withQuery(path, { repository, days: span, ...kept }),
    current: span === days && problems.length === 0,
  }));
  return (
    <>
      <div class="spread">
        <div>
          <h1>{title}</h1>
          <p class="muted">
            {first && !second ? <Name text={first.name} /> : `${scope.chosen.length} repositories`}
            {period && problems.length === 0 && ` · ${shortDay(period.from)} to ${shortDay(period.to)}, UTC`}
          </p>
        </div>
        <div class="inline screen-only">
          {names.length > 1 && (
            <form class="inline" action={path} autocomplete="off">
              <Choices name="repository" blank="All repositories" values={names} chosen={repository} />
              <Hidden fields={{ days, ...kept }} />
              <button type="submit">Show</button>
            </form>
          )}
          <Tabs name="Period" look="tabs" tabs={spans} />
        </div>
      </div>
      <Notices frame={frame} />
    </>
  );
}

export function Exports({
  path,
  filter,
}: {
  path: string;
  filter: Record<string, string | number | undefined>;
}): Html {
  return (
    <div class="inline screen-only">
      <a class="button" href={withQuery(`${path}.csv`, filter)}>
        Export CSV
      </a>
      <a class="button" href={withQuery(`${path}.json`, filter)}>
        Export JSON
      </a>
    </div>
  );
}
