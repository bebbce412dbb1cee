import type { CountedPeriod, Period } from "../../records/periods.ts";
import { formatCount, shortDay } from "./format.ts";
import type { Html, Tone } from "./html.ts";

export interface Series {
  /** The key in each period's `counts`. */
  name: string;
  label: string;
  tone: Tone;
  /** The rows behind its total. */
  href?: string;
}

interface Props {
  title: string;
  periods: CountedPeriod[];
  series: Series[];
  linkTo?: (period: Period) => string;
}

// Widths are in per cent and heights in pixels, so the chart fits a phone with its text at full size.
const TOP = 18;
const PLOT = 170;
const HEIGHT = TOP + PLOT + 24;
const DATE_LABELS = 4;

function totalOf({ counts }: CountedPeriod, series: readonly Series[]): number {
  return series.reduce((sum, { name }) => sum + (counts[name] ?? 0), 0);
}

/** The first round number from `highest` up whose half is whole. */
function axisTop(highest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(highest, 2)));
  const tops = [1, 2, 3, 4, 6, 8, 10].map((step) => step * magnitude);
  return tops.find((top) => top >= highest && top % 2 === 0) ?? highest;
}

function periodName({ from, to }: Period): string {
  return from === to ? from : `${from} to ${to}`;
}

function Column(props: Props & { period: CountedPeriod; index: number; top: number }): Html {
  const { periods, series, period, index, top, linkTo } = props;
  const slot = 100 / periods.length;
  const parts = series.filter(({ name }) => period.counts[name]);
  const pixels = (shown: Series[]): number => (totalOf(period, shown) / top) * PLOT;
  const told = parts.map(({ name, label }) => `${period.counts[name]} ${label.toLowerCase()}`).join(", ");
  const column = (
    <g class="column">
      <title>{`${periodName(period)}: ${told}`}</title>
      {parts.map((part, below) => (
        <rect
          class={part.tone}
          x={`${((index + 0.14) * slot).toFixed(2)}%`}
          width={`${(slot * 0.72).toFixed(2)}%`}
          y={(TOP + PLOT - pixels(parts.slice(0, below + 1))).toFixed(1)}
          height={pixels([part]).toFixed(1)}
        />
      ))}
    </g>
  );
  if (!linkTo) return column;
  // The keyboard reaches the same links through the table, without a stop at every column.
  return (
    <a href={linkTo(period)} tabindex={-1}>
      {column}
    </a>
  );
}

function Axes({ periods, top }: { periods: CountedPeriod[]; top: number }): Html {
  const every = Math.ceil(periods.length / DATE_LABELS);
  return (
    <g class="axes">
      {[0, top / 2, top].map((value) => {
        const y = TOP + PLOT * (1 - value / top);
        return (
          <>
            <line x1="0" x2="100%" y1={y} y2={y} />
            <text x="-8" y={y + 4} text-anchor="end">
              {formatCount(value)}
            </text>
          </>
        );
      })}
      {periods.map(
        ({ from }, index) =>
          index % every === 0 && (
            <text
              x={`${(((index + 0.5) * 100) / periods.length).toFixed(2)}%`}
              y={HEIGHT - 4}
              text-anchor="middle"
            >
              {shortDay(from)}
            </text>
          ),
      )}
    </g>
  );
}

function AsTable({ periods, series, linkTo }: Props): Html {
  return (
    <details>
      <summary>Show as a table</summary>
      <table class="figures">
        <tr>
          <th scope="col">Days (UTC)</th>
          {series.map(({ label }) => (
            <th scope="col">{label}</th>
          ))}
        </tr>
        {periods.map((period) => (
          <tr>
            <th scope="row">
              {linkTo ? <a href={linkTo(period)}>{periodName(period)}</a> : periodName(period)}
            </th>
            {series.map(({ name }) => (
              <td>{formatCount(period.counts[name] ?? 0)}</td>
            ))}
          </tr>
        ))}
      </table>
    </details>
  );
}

/** Stacked columns over time. */
export function ColumnChart(props: Props): Html {
  const { title, periods, series } = props;
  const top = axisTop(Math.max(...periods.map((period) => totalOf(period, series))));
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        <ul class="legend">
          {series.map((each) => (
            <li class={each.tone}>
              {each.href ? <a href={each.href}>{each.label}</a> : each.label}{" "}
              <b>{formatCount(periods.reduce((sum, period) => sum + totalOf(period, [each]), 0))}</b>
            </li>
          ))}
        </ul>
      </header>
      <div class="plot">
        <svg
          width="100%"
          height={HEIGHT}
          role="img"
          aria-label={`${title}. The table below has the figures.`}
        >
          <Axes periods={periods} top={top} />
          {periods.map(
            (period, index) =>
              totalOf(period, series) > 0 && <Column {...props} period={period} index={index} top={top} />,
          )}
        </svg>
      </div>
      <AsTable {...props} periods={periods.filter((period) => totalOf(period, series) > 0)} />
    </section>
  );
}
