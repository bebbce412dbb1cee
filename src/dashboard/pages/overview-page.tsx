import { VERDICTS } from "../../engine/evaluation.ts";
import type { ListFilter, OverviewFilter } from "../filters.ts";
import { withQuery } from "../paths.ts";
import { type Overview, ranked } from "../queries/overview.ts";
import { sentenceCase, VERDICT_TONES } from "../view/badges.tsx";
import { BarChart } from "../view/bar-chart.tsx";
import { ColumnChart } from "../view/column-chart.tsx";
import type { Html } from "../view/html.ts";
import { Attention } from "./attention.tsx";
import { PeriodHeading } from "./controls.tsx";
import { type Frame, Layout } from "./layout.tsx";

interface Props {
  frame: Frame<OverviewFilter>;
  /** Null while the filter has a problem. */
  overview: Overview | null;
}

/** The steps are those of the `summarize_verdict` trigger. */
const DELAYS = {
  "within:2": "Up to 2 s",
  "within:10": "2 to 10 s",
  "within:60": "10 s to 1 min",
  "within:600": "1 to 10 min",
  "within:3600": "10 min to 1 h",
  "within:1000000000": "Over 1 h",
};
const SHOWN_CHECKS = 8;

function Figures({ frame, overview }: Props & { overview: Overview }): Html {
  const { from, to, totals, verdicts } = overview;
  const { repository } = frame.filter;
  const listOf = (filter: ListFilter): string => withQuery("/records", { repository, from, to, ...filter });
  const series = VERDICTS.map((verdict) => ({
    name: `verdict:${verdict}`,
    label: sentenceCase(verdict),
    tone: VERDICT_TONES[verdict],
    href: listOf({ verdict, repeats: "hide" }),
  }));
  const checks = ranked(totals, "check")
    .slice(0, SHOWN_CHECKS)
    .map(([check, count]) => ({
      label: frame.checks.titleOf(check),
      count,
      href: listOf({ verdict: "REJECTED", check, repeats: "hide" }),
    }));
  const delays = Object.entries(DELAYS).map(([name, label]) => ({ label, count: totals[name] ?? 0 }));
  return (
    <>
      <Attention overview={overview} now={frame.now} checks={frame.checks} listOf={listOf} />
      <ColumnChart
        title="Verdicts, each counted once for a sign-off"
        periods={verdicts}
        series={series}
        linkTo={(period) => listOf({ from: period.from, to: period.to, repeats: "hide" })}
      />
      <div class="grid">
        <BarChart title="Checks that reject most" caption="Sign-offs rejected" tone="bad" bars={checks} />
        <BarChart title="Time to verdict" caption="From a sign-off or its edit" tone="accent" bars={delays} />
      </div>
    </>
  );
}

export function OverviewPage({ frame, overview }: Props): Html {
  return (
    <Layout title="Overview" login={frame.login} section="/" repository={frame.filter.repository}>
      {frame.scope.chosen.length > 0 ? (
        <>
          <PeriodHeading frame={frame} path="/" title="What needs attention" period={overview} />
          {overview && <Figures frame={frame} overview={overview} />}
        </>
      ) : (
        <section class="card notice">
          <h1>Nothing to show</h1>
          <p>No repository that you can read on GitHub has a record yet.</p>
        </section>
      )}
    </Layout>
  );
}
