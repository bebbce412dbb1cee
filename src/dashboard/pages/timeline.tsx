import { diffLines } from "diff";
import type { Entry, EntryOf } from "../../records/record.ts";
import { listed, shortCommit } from "../../text/phrases.ts";
import { pullPath, withQuery } from "../paths.ts";
import type { PullHistory } from "../queries/pull.ts";
import { sentenceCase, VERDICT_TONES, VerdictBadge } from "../view/badges.tsx";
import type { Html, Tone } from "../view/html.ts";
import { Time, WebLink } from "../view/text.tsx";

const MAX_SHOWN_RECORDS = 200;
const MAX_CHANGED_LINES = 200;
const ACTIONS = {
  written: "signed off",
  edited: "had the sign-off edited",
  deleted: "had the sign-off deleted",
};

interface Props<Kind extends Entry["kind"] = Entry["kind"]> {
  entry: EntryOf<Kind>;
  history: PullHistory;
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
  const { signer, action, url, editors } = entry;
  const text = history.texts[entry.text];
  return (
    <>
      <p>
        <strong>{signer}</strong> <WebLink url={url}>{ACTIONS[action]}</WebLink>
        {action === "edited" && editors.length > 0 && ` by ${listed(editors)}`}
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

function Happening({ entry, history }: Props): Html {
  switch (entry.kind) {
    case "verdict":
      return (
        <p>
          <a href={withQuery(pullPath(history.repository, history.pr), { record: entry.seq })}>
            <strong>{sentenceCase(entry.verdict)}</strong> on {shortCommit(entry.head)}
          </a>
          {entry.blocking.length > 0 && `, blocked by ${listed(entry.blocking)}`}
        </p>
      );
    case "signoff":
      return <Signoff entry={entry} history={history} />;
    case "override":
      return (
        <>
          <p>
            <strong>{entry.by}</strong> <WebLink url={entry.url}>overrode</WebLink> <code>{entry.check}</code>
          </p>
          <blockquote>{entry.reason}</blockquote>
        </>
      );
    case "merge":
      return (
        <p>
          <strong>{entry.by ?? "Someone"}</strong> merged it. Its verdict then:{" "}
          <VerdictBadge verdict={entry.verdict} />
        </p>
      );
    case "close":
      return <p>Closed without merging</p>;
  }
}

function toneOf(entry: Entry): Tone {
  if (entry.kind === "verdict") return VERDICT_TONES[entry.verdict];
  return entry.kind === "signoff" ? "accent" : entry.kind === "close" ? "quiet" : "special";
}

export function Timeline({ history }: { history: PullHistory }): Html {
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
              <Happening entry={entry} history={history} />
            </li>
          ))}
      </ol>
      {records.length > MAX_SHOWN_RECORDS && <p class="muted">The export has the earlier records too.</p>}
    </section>
  );
}
