import { groupResults } from "../../engine/render/status-label.ts";
import { isVerdict, type VerdictRecord } from "../../records/record.ts";
import { counted, listed, shortCommit } from "../../text/phrases.ts";
import { pullPath } from "../paths.ts";
import type { PullHistory } from "../queries/pull.ts";
import { sentenceCase, VERDICT_TONES, VerdictBadge } from "../view/badges.tsx";
import { CheckResultView } from "../view/check-result.tsx";
import type { Html } from "../view/html.ts";
import { Prose, Time, WebLink } from "../view/text.tsx";
import { Checklist } from "./checklist.tsx";
import { Layout } from "./layout.tsx";
import { Timeline } from "./timeline.tsx";

function Alarms({ history: { breaks, records } }: { history: PullHistory }): Html {
  const merge = records.flatMap(({ entry }) => (entry.kind === "merge" ? entry : [])).at(0);
  const unapproved = merge && merge.verdict !== "APPROVED" && merge.verdict !== "NOT REQUIRED";
  return (
    <>
      {breaks.length > 0 && (
        <p class="card alarm" role="alert">
          The record is not intact. {breaks.join(" ")}
        </p>
      )}
      {unapproved && (
        <div class="card alarm">
          <p>
            <strong>Merged without approval</strong> by {merge.by ?? "someone"} on <Time at={merge.at} /> UTC.
            Its verdict then: <VerdictBadge verdict={merge.verdict} />
          </p>
        </div>
      )}
    </>
  );
}

function VerdictCard({ history, shown }: { history: PullHistory; shown: VerdictRecord }): Html {
  const { evaluation, records, repository, pr } = history;
  const { verdict, summary, signers, head, at } = shown.entry;
  const facts = [
    signers.length > 0 ? `Signed by ${listed(signers)}` : "No sign-off",
    `commit ${shortCommit(head)}`,
    evaluation?.templateDate && `template of ${evaluation.templateDate.slice(0, 10)}`,
    evaluation && groupResults(evaluation).tally,
  ];
  return (
    <section class={`card verdict ${VERDICT_TONES[verdict]}`}>
      <header>
        <h2>{sentenceCase(verdict)}</h2>
        <p class="muted">
          <Time at={at} /> UTC
          {shown !== records.findLast(isVerdict) && (
            <>
              {" · an earlier verdict: "}
              <a href={pullPath(repository, pr)}>see the latest</a>
            </>
          )}
        </p>
      </header>
      {[summary, ...(evaluation?.hints ?? [])].map((text) => (
        <p>
          <Prose text={text} />
        </p>
      ))}
      {evaluation?.checks.map(
        (check) => check.blocks && <CheckResultView check={check} origin={evaluation} />,
      )}
      <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
    </section>
  );
}

function ChainCard({ history: { head, shown, breaks } }: { history: PullHistory }): Html {
  return (
    <section class="card">
      <h2>Record</h2>
      <p class="muted">
        {counted(head.seq, "record")} in {breaks.length > 0 ? "a broken" : "an unbroken"} hash chain. To check
        the evidence too, export it and run:
      </p>
      <pre>signoff replay FILE --digest {shown?.digest ?? head.digest}</pre>
    </section>
  );
}

export function PullPage({ login, history }: { login: string | null; history: PullHistory }): Html {
  const { repository, pr, title, shown, evaluation } = history;
  return (
    <Layout title={`${repository}#${pr}`} login={login}>
      <div class="spread">
        <div>
          <h1>{title || `Pull request ${pr}`}</h1>
          <p class="muted">
            <WebLink url={shown && `${shown.entry.serverUrl}/${repository}/pull/${pr}`}>
              {repository}#{pr}
            </WebLink>
            {shown?.entry.author && ` by ${shown.entry.author}`}
          </p>
        </div>
        <a class="button" href={`${pullPath(repository, pr)}/export`}>
          Export for replay
        </a>
      </div>
      <Alarms history={history} />
      <div class="columns">
        <div>
          {shown ? (
            <VerdictCard history={history} shown={shown} />
          ) : (
            <p class="card">No verdict was recorded.</p>
          )}
          {evaluation && <Checklist evaluation={evaluation} />}
        </div>
        <div>
          <Timeline history={history} />
          <ChainCard history={history} />
        </div>
      </div>
    </Layout>
  );
}
