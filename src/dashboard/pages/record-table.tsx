import { counted, shortCommit } from "../../text/phrases.ts";
import type { Kind, ListFilter } from "../filters.ts";
import { itemPath, pullPath, signerPath, withQuery } from "../paths.ts";
import type { CheckNames } from "../queries/checks.ts";
import type { ListedRecord, ListedSignoff } from "../queries/list.ts";
import { Badge, VerdictBadge } from "../view/badges.tsx";
import { formatDuration } from "../view/format.ts";
import type { Html } from "../view/html.ts";
import { Name, Time } from "../view/text.tsx";

interface Props {
  filter: ListFilter;
  checks: CheckNames;
}

type RowProps = Props & { record: ListedRecord };

const LAST_COLUMNS: Record<Kind, string[]> = {
  verdict: ["Signers", "Blocking"],
  signoff: ["Signer", "Answers"],
  override: ["By", "Check and reason"],
  merge: ["Merged by", "Blocking"],
  "unapproved-merge": ["Merged by", "Blocking"],
};

/** Each value is a link that narrows the list to it. */
function FilterLinks({
  field,
  values,
  record,
  filter,
  checks,
}: RowProps & { field: "signer" | "check"; values: string[] }): Html {
  return (
    <>
      {values.map((value, index) => (
        <>
          {index > 0 && ", "}
          <a href={withQuery("/records", { ...filter, [field]: value })}>
            {field === "check" ? checks.titleOf(value, record.entry.repositoryId) : value}
          </a>
        </>
      ))}
    </>
  );
}

function Answers({
  signoff: { ticks, overrides, secondsToSign, remarks },
}: {
  signoff: ListedSignoff;
}): Html {
  const facts = [
    ticks > 0 && counted(ticks, "tick"),
    overrides > 0 && counted(overrides, "override"),
    secondsToSign !== null && `signed after ${formatDuration(secondsToSign)}`,
  ];
  return (
    <>
      <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
      {remarks.map(({ item, number, text, state, foundFalse, words }) => (
        <p>
          <a href={itemPath(item)} title={text}>
            Item {number}
          </a>
          : {foundFalse && <strong class="bad">false tick</strong>}
          {state !== "ticked" && `${foundFalse ? ", then " : ""}${state === "empty" ? "left empty" : state}`}
          {words && ` “${words}”`}
        </p>
      ))}
    </>
  );
}

/** The last two cells. */
function detailsOf(props: RowProps): (Html | null)[] {
  const { entry, signoff, withdrawnAt } = props.record;
  const people = (values: string[]): Html | null =>
    values.length > 0 ? <FilterLinks {...props} field="signer" values={values} /> : null;
  const checks = (values: string[]): Html | null =>
    values.length > 0 ? <FilterLinks {...props} field="check" values={values} /> : null;
  if (signoff)
    return [<a href={signerPath(signoff.signer)}>{signoff.signer}</a>, <Answers signoff={signoff} />];
  if (entry.kind === "verdict") return [people(entry.signers), checks(entry.blocking)];
  if (entry.kind === "merge") return [people(entry.by ? [entry.by] : []), checks(entry.blocking)];
  if (entry.kind !== "override") return [];
  return [
    people([entry.by]),
    <>
      {checks([entry.check])}
      <p class="words">{entry.reason}</p>
      {withdrawnAt && (
        <p class="muted">
          Withdrawn <Time at={withdrawnAt} />
        </p>
      )}
    </>,
  ];
}

function Result({ record: { entry, signoff } }: RowProps): Html {
  if (signoff)
    return signoff.verdict ? (
      <VerdictBadge verdict={signoff.verdict} />
    ) : (
      <Badge tone="quiet" label="Not judged" />
    );
  if ("verdict" in entry) return <VerdictBadge verdict={entry.verdict} />;
  return (
    <Badge
      tone="special"
      label={entry.kind === "override" && entry.change ? `Override, ${entry.change}` : "Override"}
    />
  );
}

function Row(props: RowProps): Html {
  const { repository, title, entry } = props.record;
  const shown = entry.kind === "verdict" ? entry.seq : undefined;
  const titles = LAST_COLUMNS[props.filter.kind ?? "verdict"];
  return (
    <tr>
      <td>
        <Result {...props} />
      </td>
      <td class="muted">
        <Time at={entry.at} />
      </td>
      <td>
        <a href={withQuery(pullPath(repository, entry.pr), { record: shown })}>
          #{entry.pr} {title}
        </a>
        <p class="muted">
          <Name text={repository} />
          {"head" in entry && ` · ${shortCommit(entry.head)}`}
        </p>
      </td>
      {detailsOf(props).map((content, index) => (
        <td data-title={titles[index]}>{content}</td>
      ))}
    </tr>
  );
}

export function RecordTable({ records, ...props }: Props & { records: ListedRecord[] }): Html {
  return (
    <table class="listing">
      <thead>
        <tr>
          {["Result", "Time (UTC)", "Pull request", ...LAST_COLUMNS[props.filter.kind ?? "verdict"]].map(
            (name) => (
              <th scope="col">{name}</th>
            ),
          )}
        </tr>
      </thead>
      <tbody>
        {records.map((record) => (
          <Row {...props} record={record} />
        ))}
      </tbody>
    </table>
  );
}
