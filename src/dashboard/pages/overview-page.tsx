import { VERDICTS } from "../../engine/evaluation.ts";
import type { Scope } from "../access/scope.ts";
import { type ListFilter, type OverviewFilter, SPANS } from "../filters.ts";
import { withQuery } from "../paths.ts";
import { type Overview, ranked } from "../queries/overview.ts";
import { sentenceCase, VERDICT_TONES } from "../view/badges.tsx";
import { BarChart } from "../view/bar-chart.tsx";
import { ColumnChart } from "../view/column-chart.tsx";
import { shortDay } from "../view/format.ts";
import type { Html } from "../view/html.ts";
import { Attention } from "./attention.tsx";
import { Choices } from "./choices.tsx";
import { Layout, Tabs } from "./layout.tsx";

interface Props {
  login: string | null;
  now: string;
  scope: Scope;
  filter: OverviewFilter;
  overview: Overview;
}

const SERIES = VERDICTS.map((verdict) => ({
  name: `verdict:${verdict}`,
  label: sentenceCase(verdict),
  tone: VERDICT_TONES[verdict],
}));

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

function Controls({ scope, filter }: Props): Html {
  const names = scope.readable.map(({ name }) => name);
  const spans = SPANS.map((days) => ({
    label: `${days} days`,
    href: withQuery("/", { ...filter, days }),
    current: days === filter.days,
  }));
  return (
    <div class="inline">
      {names.length > 1 && (
        <form class="inline" action="/">
          <Choices name="repository" any="All repositories" values={names} chosen={filter.repository} />
          <input type="hidden" name="days" value={filter.days} />
          <button type="submit">Show</button>
        </form>
      )}
      <Tabs name="Period" look="tabs" tabs={spans} />
    </div>
  );
}

function Figures({ now, filter: { repository }, overview }: Props): Html {
  const { from, to, totals, verdicts } = overview;
  const listOf = (filter: ListFilter): string => withQuery("/records", { repository, from, to, ...filter });
  const checks = ranked(totals, "check")
    .slice(0, SHOWN_CHECKS)
    .map(([check, count]) => ({ label: check, count, href: listOf({ verdict: "REJECTED", check }) }));
  const delays = Object.entries(DELAYS).map(([name, label]) => ({ label, count: totals[name] ?? 0 }));
  return (
    <>
      <Attention overview={overview} now={now} listOf={(kind) => listOf({ kind })} />
      <ColumnChart
        title="Verdicts over time"
        periods={verdicts}
        series={SERIES}
        linkTo={(period) => listOf({ from: period.from, to: period.to })}
      />
      <div class="grid">
        <BarChart title="Checks that reject most" caption="Rejections" tone="bad" bars={checks} />
        <BarChart title="Time to verdict" caption="From a sign-off or its edit" tone="accent" bars={delays} />
      </div>
    </>
  );
}

export function OverviewPage(props: Props): Html {
  const { login, scope, filter, overview } = props;
  const [first, second] = scope.chosen;
  return (
    <Layout title="Overview" login={login} section="/" repository={filter.repository}>
      {first ? (
        <>
          <div class="spread">
            <div>
              <h1>What needs attention</h1>
              <p class="muted">
                {second ? `${scope.chosen.length} repositories` : first.name} · {shortDay(overview.from)} to{" "}
                {shortDay(overview.to)}, UTC
              </p>
            </div>
            <Controls {...props} />
          </div>
          <Figures {...props} />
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
