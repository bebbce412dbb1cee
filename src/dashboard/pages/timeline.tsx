import { diffLines } from "diff";
import type { Entry, EntryOf } from "../../records/record.ts";
import { listed, sameLogin, shortCommit } from "../../text/phrases.ts";
import { pullPath, withQuery } from "../paths.ts";
import type { CheckNames } from "../queries/checks.ts";
import type { PullHistory } from "../queries/pull.ts";
import { sentenceCase, VERDICT_TONES, VerdictBadge } from "../view/badges.tsx";
import type { Html, Tone } from "../view/html.ts";
import { Time, WebLink } from "../view/text.tsx";

const MAX_SHOWN_RECORDS = 200;
const MAX_CHANGED_LINES = 200;
const WITHDRAWALS = {
  deleted: "deleted the comment",
  edited: "edited the post",
  dismissed: "dismissed the review",
};
const TONES: Record<Exclude<Entry["kind"], "verdict">, Tone> = {
  signoff: "accent",
  override: "special",
  withdrawal: "special",
  merge: "special",
  close: "quiet",
  reopen: "quiet",
};

interface Props<Kind extends Entry["kind"] = Entry["kind"]> {
  entry: EntryOf<Kind>;
  history: PullHistory;
}

/** Where GitHub did not say who it was, nobody is named. */
function Who({ login }: { login: string | null | undefined }): Html {
  return <strong>{login ?? "Someone"}</strong>;
}

function Edit({ entry, history: { records, texts } }: Props<"signoff">): Html | null {
  const earlier = records
    .flatMap((record) => (record.entry.kind === "signoff" ? record.entry : []))
    .findLast(({ postId, seq }) => postId === entry.postId && seq < entry.seq);
  const [before, after] = [texts[earlier?.text ?? ""], texts[entry.text]];
  const changes =
    before && after && diffLines(`${before}\n`, `${after}\n`, { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return null;
  const marked = (mark: string, lines: string): string => lines.trimEnd().replace(/^/gm, `${mark} `);
  return (
    <details>
      <summary>What changed</summary>
      <pre>
        {changes.map(({ added, removed, value }) =>
          added ? <ins>{marked("+", value)}</ins> : removed && <del>{marked("−", value)}</del>,
        )}
      </pre>
    </details>
  );
}

function Signoff({ entry, history }: Props<"signoff">): Html {
  const { signer, action, url, editors, postId } = entry;
  const text = action === "dismissed" ? undefined : history.texts[entry.text];
  const isOwn = (login: string | null | undefined): boolean => sameLogin(signer, login ?? null);
  // Release 0.1.0 recorded everyone who had edited a post, and not who made each edit.
  const by = entry.by ?? (action === "edited" && editors.length === 1 ? editors[0] : null);
  const others = editors.filter((login) => !isOwn(login));
  const post =
    postId === "description" ? "the description" : isOwn(by) ? "their sign-off" : `the sign-off of ${signer}`;
  const written = postId === "description" ? "filled in the description" : "signed off";
  return (
    <>
      <p>
        <Who login={action === "written" ? signer : by} />{" "}
        <WebLink url={url}>{action === "written" ? written : `${action} ${post}`}</WebLink>
        {(action === "written" || (action === "edited" && !by)) &&
          others.length > 0 &&
          ` (edited by ${listed(others)})`}
      </p>
      {action === "edited" && <Edit entry={entry} history={history} />}
      {text && (
        <details>
          <summary>The text</summary>
          <pre>{text}</pre>
        </details>
      )}
    </>
  );
}

function EventText({ entry, history, checks }: Props & { checks: CheckNames }): Html {
  switch (entry.kind) {
    case "verdict":
      return (
        <p>
          <a href={withQuery(pullPath(history.repository, history.pr), { record: entry.seq })}>
            <strong>{sentenceCase(entry.verdict)}</strong> on {shortCommit(entry.head)}
          </a>
          {entry.blocking.length > 0 &&
            `, blocked by ${listed(entry.blocking.map((id) => checks.titleOf(id)))}`}
        </p>
      );
    case "signoff":
      return <Signoff entry={entry} history={history} />;
    case "override":
      return (
        <>
          <p>
            <Who login={entry.by} />{" "}
            <WebLink url={entry.url}>
              {entry.change ? `${entry.change} their override of` : "overrode"}
            </WebLink>{" "}
            {checks.titleOf(entry.check)}
          </p>
          <blockquote class="words">{entry.reason}</blockquote>
        </>
      );
    case "withdrawal":
      return (
        <p>
          The override of {checks.titleOf(entry.check)} by {entry.overriddenBy}{" "}
          {entry.cause === "lapsed" ? (
            "no longer counts"
          ) : (
            <>
              was withdrawn: <Who login={entry.by} /> {WITHDRAWALS[entry.cause]}
            </>
          )}
        </p>
      );
    case "merge":
      return (
        <p>
          <Who login={entry.by} /> merged {shortCommit(entry.head)}. Its verdict then:{" "}
          <VerdictBadge verdict={entry.verdict} />
        </p>
      );
    case "close":
    case "reopen":
      return (
        <p>
          <Who login={entry.by} /> {entry.kind === "close" ? "closed it without merging" : "reopened it"}
        </p>
      );
  }
}

function toneOf(entry: Entry): Tone {
  return entry.kind === "verdict" ? VERDICT_TONES[entry.verdict] : TONES[entry.kind];
}

export function Timeline({ history, checks }: { history: PullHistory; checks: CheckNames }): Html {
  const { records, shown } = history;
  return (
    <section class="card">
      <header>
        <h2>Timeline</h2>
        <p class="muted">Newest first, UTC</p>
      </header>
      <ol class="timeline">
        {records
          .slice(-MAX_SHOWN_RECORDS)
          .reverse()
          .map(({ entry, digest }) => (
            <li class={toneOf(entry)} aria-current={digest === shown?.digest ? "true" : undefined}>
              <p class="muted">
                <Time at={entry.at} /> · record {entry.seq}
              </p>
              <EventText entry={entry} history={history} checks={checks} />
            </li>
          ))}
      </ol>
      {records.length > MAX_SHOWN_RECORDS && <p class="muted">The export has the earlier records too.</p>}
    </section>
  );
}
