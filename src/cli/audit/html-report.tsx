import { createHash } from "node:crypto";
import { raw } from "hono/html";
import { type Bar, BarChart } from "../../dashboard/view/bar-chart.tsx";
import { CheckResultView } from "../../dashboard/view/check-result.tsx";
import { ColumnChart } from "../../dashboard/view/column-chart.tsx";
import { Document } from "../../dashboard/view/document.tsx";
import type { Html, Tone } from "../../dashboard/view/html.ts";
import { SHARED_STYLES } from "../../dashboard/view/styles.ts";
import { Prose, Time, WebLink } from "../../dashboard/view/text.tsx";
import { countByPeriod } from "../../records/periods.ts";
import { shortCommit } from "../../text/phrases.ts";
import { type Audit, type AuditedPull, type MergeResult, RESULTS } from "./audit.ts";
import {
  caveats,
  directLabel,
  failures,
  headline,
  LABELS,
  obstacles,
  policiesUsed,
  pullsByCheck,
  reasonFor,
  totals,
  withResult,
} from "./summary.ts";

const TONES: Record<MergeResult, Tone> = {
  flagged: "bad",
  undecided: "caution",
  "cannot be known": "caution",
  overridden: "special",
  approved: "good",
  clean: "good",
  "not required": "quiet",
};

const STYLES = `${SHARED_STYLES}
@media screen and (max-width: 640px) { .landings :is(tr, td) { display: block } .landings thead { display: none }
  .landings td { padding: 2px 0; border: 0 } .landings tr { padding: 8px 0; border-top: 1px solid var(--line) } }`;

const STYLE_HASH = createHash("sha256").update(STYLES).digest("base64");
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
  const series = RESULTS.filter((name) => withResult(audit, name).length > 0).map((name) => ({
    name,
    label: LABELS[name],
    tone: TONES[name],
  }));
  const bars = (pick: typeof failures): Bar[] =>
    pullsByCheck(audit, pick).map(([label, pulls]) => ({ label, count: pulls.length }));
  return (
    <>
      <ColumnChart title="Merges over time" periods={countByPeriod({ from, to }, counts)} series={series} />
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
      {audit.source === "github" && (
        <p>
          <Prose text={reasonFor(pull)} />
        </p>
      )}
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

/** Every merge and every direct push, so that each commit on the branch is accounted for. */
function Landings({ audit }: { audit: Audit }): Html | null {
  const home = audit.repository && `${audit.serverUrl}/${audit.repository}`;
  const merges = audit.pulls.map((pull) => ({
    at: pull.mergedAt,
    what: (
      <>
        <WebLink url={home && `${home}/pull/${pull.pr}`}>#{pull.pr}</WebLink> {pull.title}
      </>
    ),
    commits: pull.commits,
    badge: <span class={`badge ${TONES[pull.result]}`}>{LABELS[pull.result]}</span>,
    reason: reasonFor(pull),
  }));
  const pushes = audit.directPushes.map(({ at, title, commit, author }) => ({
    at,
    what: title,
    commits: [commit],
    badge: <span class="badge caution">{directLabel(audit)}</span>,
    reason: author ? `The commit names ${author} as its author.` : "",
  }));
  const rows = [...merges, ...pushes].sort((one, other) => other.at.localeCompare(one.at));
  if (rows.length === 0) return null;
  return (
    <section class="card">
      <h2>{`All that landed (${rows.length}), newest first`}</h2>
      <table class="landings">
        <thead>
          <tr>
            {["Time (UTC)", "Change", "Result", "Why"].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ at, what, commits, badge, reason }) => (
            <tr>
              <td>
                <Time at={at} />
              </td>
              <td>
                {what}
                <p class="places">
                  {commits.map((id) => (
                    <WebLink url={home && `${home}/commit/${id}`}>{shortCommit(id)}</WebLink>
                  ))}
                </p>
              </td>
              <td>{badge}</td>
              <td>
                <Prose text={reason} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** One file that needs nothing else, and runs nothing. */
export function htmlReport(audit: Audit): string {
  const title = `Audit of ${audit.repository ?? audit.branch}`;
  const head = (
    <>
      <meta http-equiv="Content-Security-Policy" content={CONTENT_POLICY} />
      <style>{raw(STYLES)}</style>
    </>
  );
  const changed = audit.pulls.filter(({ changes }) => changes?.length);
  return String(
    <Document title={title} head={head}>
      <main>
        <div class="stack">
          <h1>{title.split(/(?<=\/)/).flatMap((part) => [part, <wbr />])}</h1>
          <p>{headline(audit)}</p>
          <p>{totals(audit)}</p>
          <p class="muted">
            Branch <code>{audit.branch}</code>. {policiesUsed(audit)}
          </p>
          {caveats(audit).map((caveat) => (
            <p class="muted">{caveat}</p>
          ))}
        </div>
        <Charts audit={audit} />
        {audit.compared ? (
          <Pulls audit={audit} title="Changed by the proposed policy" pulls={changed} />
        ) : (
          <>
            <Pulls audit={audit} title="Flagged" pulls={withResult(audit, "flagged")} />
            <Pulls audit={audit} title="Undecided" pulls={withResult(audit, "undecided")} />
            <Pulls audit={audit} title="Cannot be known" pulls={withResult(audit, "cannot be known")} />
          </>
        )}
        <Landings audit={audit} />
      </main>
    </Document>,
  );
}
