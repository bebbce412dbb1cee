import { shortCommit } from "../../text/phrases.ts";
import type { Kind, ListFilter } from "../filters.ts";
import { pullPath, withQuery } from "../paths.ts";
import type { ListedRecord } from "../queries/list.ts";
import { Badge, VerdictBadge } from "../view/badges.tsx";
import type { Html } from "../view/html.ts";
import { Time } from "../view/text.tsx";

const LAST_COLUMNS: Record<Kind, string[]> = {
  verdict: ["Signers", "Blocking"],
  "unapproved-merge": ["Merged by", "Blocking"],
  override: ["By", "Check and reason"],
};

/** Each value is a link that narrows the list to it. */
function Narrowing({
  field,
  values,
  filter,
}: {
  field: "signer" | "check";
  values: string[];
  filter: ListFilter;
}): Html {
  return (
    <td>
      {values.map((value) => (
        <a href={withQuery("/records", { ...filter, [field]: value })}>
          {field === "check" ? <code>{value}</code> : value}
        </a>
      ))}
    </td>
  );
}

function Details({ record: { entry }, filter }: { record: ListedRecord; filter: ListFilter }): Html | null {
  if (entry.kind === "verdict") {
    return (
      <>
        <Narrowing field="signer" values={entry.signers} filter={filter} />
        <Narrowing field="check" values={entry.blocking} filter={filter} />
      </>
    );
  }
  if (entry.kind !== "merge" && entry.kind !== "override") return null;
  return (
    <>
      <td>{entry.by}</td>
      {entry.kind === "merge" ? (
        <Narrowing field="check" values={entry.blocking} filter={{ ...filter, kind: undefined }} />
      ) : (
        <td>
          <code>{entry.check}</code> {entry.reason}
        </td>
      )}
    </>
  );
}

function Row({ record, filter }: { record: ListedRecord; filter: ListFilter }): Html {
  const { repository, title, entry } = record;
  const shown = entry.kind === "verdict" ? entry.seq : undefined;
  return (
    <tr>
      <td>
        {"verdict" in entry ? (
          <VerdictBadge verdict={entry.verdict} />
        ) : (
          <Badge tone="special" label="Override" />
        )}
      </td>
      <td class="muted">
        <Time at={entry.at} />
      </td>
      <td>
        <a href={withQuery(pullPath(repository, entry.pr), { record: shown })}>
          #{entry.pr} {title}
        </a>
        <p class="muted">
          {repository}
          {"head" in entry && ` · ${shortCommit(entry.head)}`}
        </p>
      </td>
      <Details record={record} filter={filter} />
    </tr>
  );
}

export function RecordTable({ records, filter }: { records: ListedRecord[]; filter: ListFilter }): Html {
  return (
    <table class="listing">
      <thead>
        <tr>
          {["Result", "Time (UTC)", "Pull request", ...LAST_COLUMNS[filter.kind ?? "verdict"]].map((name) => (
            <th scope="col">{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {records.map((record) => (
          <Row record={record} filter={filter} />
        ))}
      </tbody>
    </table>
  );
}
