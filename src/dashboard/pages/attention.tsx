import type { Child } from "hono/jsx";
import type { ListFilter } from "../filters.ts";
import { pullPath } from "../paths.ts";
import type { CheckNames } from "../queries/checks.ts";
import type { ListedRecord } from "../queries/list.ts";
import { LONG_WAIT_HOURS, type Overview, type Wait } from "../queries/overview.ts";
import { VerdictBadge } from "../view/badges.tsx";
import { formatCount, formatDuration } from "../view/format.ts";
import type { Html, Tone } from "../view/html.ts";
import { Name } from "../view/text.tsx";

const SHOWN_WAITS = 4;

interface Props {
  overview: Overview;
  now: string;
  checks: CheckNames;
  listOf: (filter: ListFilter) => string;
}

interface PanelProps {
  title: string;
  count: number;
  tone: Tone;
  /** Said when the count is zero. */
  allClear: string;
  children: Child;
}

function Panel({ title, count, tone, allClear, children }: PanelProps): Html {
  return (
    <section class={`card attention ${count > 0 ? tone : "quiet"}`}>
      <header>
        <h2>{title}</h2>
        <b class="figure">{formatCount(count)}</b>
      </header>
      {count > 0 ? <div>{children}</div> : <p class="muted">{allClear}</p>}
    </section>
  );
}

function Row({ repository, pr, title, children }: Omit<Wait, "since"> & { children: Child }): Html {
  return (
    <li>
      <a href={pullPath(repository, pr)} title={`${repository}#${pr} ${title}`}>
        #{pr} {title}
      </a>
      <p class="muted">
        <Name text={repository} />
      </p>
      <p class="muted clipped">{children}</p>
    </li>
  );
}

function elapsed(since: string, now: string): string {
  return formatDuration(Math.max(0, Date.parse(now) - Date.parse(since)) / 1000);
}

function RecordRows({ records, now, checks, all }: Props & { records: ListedRecord[]; all: string }): Html {
  return (
    <>
      <ul class="rows">
        {records.map(({ repository, title, entry, withdrawnAt }) => (
          <Row repository={repository} pr={entry.pr} title={title}>
            {entry.kind === "merge" && (
              <>
                <VerdictBadge verdict={entry.verdict} /> Merged {entry.by && `by ${entry.by}, `}
                {elapsed(entry.at, now)} ago
              </>
            )}
            {entry.kind === "override" && (
              <>
                <strong>{checks.titleOf(entry.check, entry.repositoryId)}</strong>, by {entry.by}
                {withdrawnAt && " (withdrawn)"}: {entry.reason}
              </>
            )}
          </Row>
        ))}
      </ul>
      <a class="more" href={all}>
        See all
      </a>
    </>
  );
}

function WaitRows({ waits, now }: { waits: Wait[]; now: string }): Html {
  return (
    <ul class="rows">
      {waits.map((wait) => (
        <Row {...wait}>Pending for {elapsed(wait.since, now)}</Row>
      ))}
    </ul>
  );
}

export function Attention(props: Props): Html {
  const { overview, now, listOf } = props;
  const { totals, unapprovedMerges, overrides, waits, waitCount } = overview;
  const later = waits.slice(SHOWN_WAITS);
  return (
    <div class="grid">
      <Panel
        title="Merged without approval"
        count={totals["unapproved-merge"] ?? 0}
        tone="bad"
        allClear="Every merge in this period was approved, or needed no sign-off."
      >
        <RecordRows {...props} records={unapprovedMerges} all={listOf({ kind: "unapproved-merge" })} />
      </Panel>
      <Panel title="Overrides" count={totals.override ?? 0} tone="special" allClear="None in this period.">
        <RecordRows {...props} records={overrides} all={listOf({ kind: "override", repeats: "hide" })} />
      </Panel>
      <Panel
        title={`Waiting over ${LONG_WAIT_HOURS} hours`}
        count={waitCount}
        tone="caution"
        allClear="No open pull request has been pending that long."
      >
        <WaitRows waits={waits.slice(0, SHOWN_WAITS)} now={now} />
        {later.length > 0 && (
          <details>
            <summary>
              The next {later.length} of {formatCount(waitCount - SHOWN_WAITS)}
            </summary>
            <WaitRows waits={later} now={now} />
          </details>
        )}
      </Panel>
    </div>
  );
}
