import { createHash } from "node:crypto";
import { raw } from "hono/html";
import { type Bar, BarChart } from "../../dashboard/view/bar-chart.tsx";
import { CheckResultView } from "../../dashboard/view/check-result.tsx";
import { ColumnChart, type Series } from "../../dashboard/view/column-chart.tsx";
import { Document } from "../../dashboard/view/document.tsx";
import type { Html } from "../../dashboard/view/html.ts";
import { SHARED_STYLES } from "../../dashboard/view/styles.ts";
import { Prose, Time, WebLink } from "../../dashboard/view/text.tsx";
import { countByPeriod } from "../../records/periods.ts";
import { shortCommit } from "../../text/phrases.ts";
import type { Audit, AuditedPull, MergeResult } from "./audit-history.ts";
import { caveats, failures, headline, obstacles, pullsByCheck, withResult } from "./summary.ts";

const RESULTS: (Series & { name: MergeResult })[] = [
  { name: "flagged", label: "Failed a check", tone: "bad" },
  { name: "undecided", label: "Undecided", tone: "caution" },
  { name: "clean", label: "Nothing found", tone: "good" },
  { name: "not required", label: "Not required", tone: "quiet" },
];

const STYLE_HASH = createHash("sha256").update(SHARED_STYLES).digest("base64");
const CONTENT_POLICY = `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; base-uri 'none'; form-action 'none'`;

function Charts({ audit }: { audit: Audit }): Html | null {
  const counts = audit.pulls.map(({ mergedAt, result }) => ({
    day: mergedAt.slice(0, 10),
    name: result,
    count: 1,
  }));
  const days = counts.map(({ day }) => day).sort();
  const [from, to] = [days.at(0), days.at(-1)];
  if (!from || !to) return null;
  const bars = (pick: typeof failures): Bar[] =>
    pullsByCheck(audit, pick).map(([label, pulls]) => ({ label, count: pulls.length }));
  return (
    <>
      <ColumnChart title="Merges over time" periods={countByPeriod({ from, to }, counts)} series={RESULTS} />
      <div class="grid">
        <BarChart
          title="Checks that fail most"
          caption="Merged pull requests"
          tone="bad"
          bars={bars(failures)}
        />
        <BarChart
          title="Checks left undecided"
          caption="Merged pull requests"
          tone="caution"
          bars={bars(obstacles)}
        />
      </div>
    </>
  );
}

function PullCard({ audit, pull }: { audit: Audit; pull: AuditedPull }): Html {
  const { serverUrl, repository } = audit;
  const origin = { serverUrl, repository, head: pull.commit };
  return (
    <article class="card" id={`pull-${pull.pr}`}>
      <header>
        <h3>
          <WebLink url={repository && `${serverUrl}/${repository}/pull/${pull.pr}`}>#{pull.pr}</WebLink>{" "}
          {pull.title}
        </h3>
        <p class="muted">
          <Time at={pull.mergedAt} /> UTC · <code>{shortCommit(pull.commit)}</code>
        </p>
      </header>
      <div>
        {pull.changes?.map(({ check, before, after, summary }) => (
          <p>
            <strong>{check}</strong>: {before} → {after}. <Prose text={summary} />
          </p>
        )) ??
          [...failures(pull), ...obstacles(pull)].map((check) => (
            <CheckResultView check={check} origin={origin} />
          ))}
      </div>
    </article>
  );
}

function Pulls({ audit, title, pulls }: { audit: Audit; title: string; pulls: AuditedPull[] }): Html | null {
  if (pulls.length === 0) return null;
  return (
    <>
      <h2>{`${title} (${pulls.length}), newest first`}</h2>
      {pulls.toReversed().map((pull) => (
        <PullCard audit={audit} pull={pull} />
      ))}
    </>
  );
}

/** One file that needs nothing else, and runs nothing. */
export function htmlReport(audit: Audit): string {
  const title = `Audit of ${audit.repository ?? audit.branch}`;
  const head = (
    <>
      <meta http-equiv="Content-Security-Policy" content={CONTENT_POLICY} />
      <style>{raw(SHARED_STYLES)}</style>
    </>
  );
  const changed = audit.pulls.filter(({ changes }) => changes?.length);
  return String(
    <Document title={title} head={head}>
      <main>
        <div class="stack">
          <h1>{title.split(/(?<=\/)/).flatMap((part) => [part, <wbr />])}</h1>
          <p>{headline(audit)}</p>
          {caveats(audit).map((caveat) => (
            <p class="muted">{caveat}</p>
          ))}
        </div>
        <Charts audit={audit} />
        {audit.compared ? (
          <Pulls audit={audit} title="Changed by the proposed policy" pulls={changed} />
        ) : (
          <>
            <Pulls audit={audit} title="Failed a check" pulls={withResult(audit, "flagged")} />
            <Pulls audit={audit} title="Undecided" pulls={withResult(audit, "undecided")} />
          </>
        )}
      </main>
    </Document>,
  );
}
