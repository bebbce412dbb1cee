import { describeOpenPoints } from "../../engine/decide.ts";
import type { Evaluation } from "../../engine/evaluation.ts";
import { emptyBoxesOf } from "../../engine/render/results.ts";
import { type EntryOf, isVerdict, type VerdictRecord, wasCleared } from "../../records/record.ts";
import { counted, listed, shortCommit } from "../../text/phrases.ts";
import { pullPath } from "../paths.ts";
import type { CheckNames } from "../queries/checks.ts";
import type { PullHistory } from "../queries/pull.ts";
import { sentenceCase, VERDICT_TONES, VerdictBadge } from "../view/badges.tsx";
import { CheckResultView } from "../view/check-result.tsx";
import type { Html } from "../view/html.ts";
import { Name, Prose, Time, WebLink } from "../view/text.tsx";
import { Checklist } from "./checklist.tsx";
import { Layout } from "./layout.tsx";
import { Timeline } from "./timeline.tsx";

const MAX_SHOWN_BREAKS = 10;

function mergeOf({ records }: PullHistory): EntryOf<"merge"> | undefined {
  return records.map(({ entry }) => entry).find((entry) => entry.kind === "merge");
}

function Alarms({ history }: { history: PullHistory }): Html {
  const { breaks, records } = history;
  const merge = mergeOf(history);
  const last = records.findLast(isVerdict)?.entry;
  const unjudged = records
    .slice(records.findLastIndex(isVerdict) + 1)
    .some(({ entry }) => entry.kind === "withdrawal" || entry.kind === "signoff");
  return (
    <>
      {breaks.length > 0 && (
        <p class="card alarm bad" role="alert">
          <strong>The record is not intact.</strong> {breaks.slice(0, MAX_SHOWN_BREAKS).join(" ")}
          {breaks.length > MAX_SHOWN_BREAKS && ` There are ${breaks.length - MAX_SHOWN_BREAKS} more faults.`}
        </p>
      )}
      {merge && !wasCleared(merge) && (
        <p class="card alarm bad">
          <strong>Merged without approval</strong> by {merge.by ?? "someone"} on <Time at={merge.at} /> UTC.{" "}
          {last && last.head !== merge.head && !merge.verdict ? (
            `Another commit was merged: the last verdict is on ${shortCommit(last.head)}, and ${shortCommit(merge.head)} has none.`
          ) : (
            <>
              Its verdict then: <VerdictBadge verdict={merge.verdict} />
            </>
          )}
        </p>
      )}
      {merge?.verdict === "APPROVED" && unjudged && (
        <p class="card alarm caution">
          A sign-off or an override was written or changed after the last verdict, and the merge came before a
          new one. The timeline says how.
        </p>
      )}
    </>
  );
}

/** Every check is in one of the counts. */
function tallyOf({ checks, items }: Evaluation): string {
  const groups = checks.map(({ status, blocks, awaited }) => {
    if (blocks) return "blocking";
    if (awaited) return "waiting";
    return (
      { pass: "passed", warn: "with a warning", "not-applicable": "not applicable" }[status as string] ??
      status
    );
  });
  const counts = [...new Set(groups)]
    .sort()
    .map((name) => `${groups.filter((each) => each === name).length} ${name}`);
  const attested = items.filter(({ ticked, checks }) => ticked && checks.length === 0).length;
  return [
    checks.length > 0 && `${counted(checks.length, "check")}: ${counts.join(", ")}.`,
    attested > 0 && `${counted(attested, "tick")} attested only.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Why a passing verdict did not clear the merge, and so must not look as if it had. */
function caveatOf(history: PullHistory, { verdict, head }: EntryOf<"verdict">): string | null {
  const merge = mergeOf(history);
  if (!merge || (verdict !== "APPROVED" && verdict !== "NOT REQUIRED")) return null;
  if (merge.head !== head) return "but another commit was merged";
  return wasCleared(merge) ? null : "but not at the time of the merge";
}

function VerdictCard({ history, shown }: { history: PullHistory; shown: VerdictRecord }): Html {
  const { evaluation, records, repository, pr } = history;
  const { verdict, summary, signers, head, at } = shown.entry;
  const caveat = caveatOf(history, shown.entry);
  const openPoints = describeOpenPoints(evaluation?.checks ?? []);
  const hasOpenPoints = openPoints && verdict === "APPROVED";
  const facts = [
    signers.length > 0 ? `Signed by ${listed(signers, { most: signers.length })}` : "No sign-off",
    `commit ${shortCommit(head)}`,
    evaluation?.templateDate && `template of ${evaluation.templateDate.slice(0, 10)}`,
  ];
  return (
    <section class={`card verdict ${caveat ? "quiet" : hasOpenPoints ? "caution" : VERDICT_TONES[verdict]}`}>
      <header>
        <h2>
          {[sentenceCase(verdict), openPoints && `with ${openPoints}`, caveat].filter(Boolean).join(", ")}
        </h2>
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
        <p class="words">
          <Prose text={text} />
        </p>
      ))}
      {evaluation?.checks.map(
        (check) => check.blocks && <CheckResultView check={check} origin={evaluation} />,
      )}
      {evaluation &&
        emptyBoxesOf(evaluation).map(({ item, excuse, words }) => (
          <div>
            <Prose text={`${item}: ${excuse}.`} />
            {words && <blockquote class="words">{words}</blockquote>}
          </div>
        ))}
      <p class="muted">
        {facts.filter(Boolean).join(" · ")}.{" "}
        {evaluation ? tallyOf(evaluation) : "Its details cannot be shown."}
      </p>
    </section>
  );
}

function ChainCard({ history: { head, breaks, uncheckedRecords } }: { history: PullHistory }): Html {
  const evidence =
    uncheckedRecords > 0
      ? `The evidence of the oldest ${uncheckedRecords} was too large to check here.`
      : "Their evidence is whole.";
  return (
    <section class="card">
      <h2>Record</h2>
      <p class="muted">
        {breaks.length > 0
          ? `${counted(head.seq, "record")}, not intact.`
          : `${counted(head.seq, "record")} in an unbroken hash chain. ${evidence}`}{" "}
        This digest covers all of them. To check an export against it, run:
      </p>
      <pre>signoff replay FILE --digest {head.digest}</pre>
    </section>
  );
}

export function PullPage({
  login,
  history,
  checks,
}: {
  login: string | null;
  history: PullHistory;
  checks: CheckNames;
}): Html {
  const { repository, pr, title, shown, evaluation } = history;
  return (
    <Layout title={`${repository}#${pr}`} login={login}>
      <div class="spread">
        <div>
          <h1>{title || `Pull request ${pr}`}</h1>
          <p class="muted">
            <WebLink url={shown && `${shown.entry.serverUrl}/${repository}/pull/${pr}`}>
              <Name text={`${repository}#${pr}`} />
            </WebLink>
            {shown?.entry.author && ` by ${shown.entry.author}`}
          </p>
        </div>
        <a class="button screen-only" href={`${pullPath(repository, pr)}/export`}>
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
          <Timeline history={history} checks={checks} />
          <ChainCard history={history} />
        </div>
      </div>
    </Layout>
  );
}
