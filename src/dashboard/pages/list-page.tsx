import { VERDICTS } from "../../engine/evaluation.ts";
import type { Scope } from "../access/scope.ts";
import { KINDS, type Kind, type ListFilter } from "../filters.ts";
import { withQuery } from "../paths.ts";
import type { RecordList } from "../queries/list.ts";
import { sentenceCase } from "../view/badges.tsx";
import type { Html } from "../view/html.ts";
import { Choices } from "./choices.tsx";
import { Layout, Tabs } from "./layout.tsx";
import { RecordTable } from "./record-table.tsx";

interface Props {
  login: string | null;
  scope: Scope;
  filter: ListFilter;
  list: RecordList;
  /** Check ids to suggest. */
  checks: string[];
}

const TITLES: Record<Kind, string> = {
  verdict: "Verdicts",
  "unapproved-merge": "Merged without approval",
  override: "Overrides",
};

function VerdictFields({ filter, checks }: Props): Html {
  return (
    <>
      <label for="verdict">
        Verdict
        <Choices name="verdict" any="Any" values={VERDICTS} chosen={filter.verdict} labelOf={sentenceCase} />
      </label>
      <label>
        Signer
        <input name="signer" value={filter.signer} autocapitalize="off" />
      </label>
      <label>
        Blocking check
        <input name="check" value={filter.check} list="checks" autocapitalize="off" />
      </label>
      <datalist id="checks">
        {checks.map((id) => (
          <option value={id} />
        ))}
      </datalist>
    </>
  );
}

function Filters(props: Props): Html {
  const { scope, filter } = props;
  const { kind, before: _before, ...fields } = filter;
  return (
    <form class="filters" action="/records">
      {kind && <input type="hidden" name="kind" value={kind} />}
      <label for="repository">
        Repository
        <Choices
          name="repository"
          any="All"
          values={scope.readable.map(({ name }) => name)}
          chosen={filter.repository}
        />
      </label>
      {(kind ?? "verdict") === "verdict" && <VerdictFields {...props} />}
      <label>
        From
        <input type="date" name="from" value={filter.from} />
      </label>
      <label>
        To
        <input type="date" name="to" value={filter.to} />
      </label>
      <button class="primary" type="submit">
        Filter
      </button>
      {Object.keys(fields).length > 0 && (
        <a class="button" href={withQuery("/records", { kind })}>
          Clear
        </a>
      )}
    </form>
  );
}

export function ListPage(props: Props): Html {
  const { login, list } = props;
  const { before, ...filter } = props.filter;
  const { repository, from, to, kind: current = "verdict" } = filter;
  const tabs = KINDS.map((kind) => ({
    label: TITLES[kind],
    href: withQuery("/records", { kind, repository, from, to }),
    current: kind === current,
  }));
  return (
    <Layout title={TITLES[current]} login={login} section="/records" repository={repository}>
      <div class="spread">
        <h1>Records</h1>
        <div class="inline">
          <a class="button" href={withQuery("/records.csv", filter)}>
            Export CSV
          </a>
          <a class="button" href={withQuery("/records.json", filter)}>
            Export JSON
          </a>
        </div>
      </div>
      <Tabs name="Kind of record" look="tabs" tabs={tabs} />
      <Filters {...props} />
      <section class="card flush">
        {list.records.length > 0 ? (
          <RecordTable records={list.records} filter={filter} />
        ) : (
          <p class="empty">No record matches.</p>
        )}
      </section>
      <nav class="inline" aria-label="Pages">
        {before && (
          <a class="button" href={withQuery("/records", filter)}>
            Newest
          </a>
        )}
        {list.next && (
          <a class="button" rel="next" href={withQuery("/records", { ...filter, before: list.next })}>
            Older
          </a>
        )}
      </nav>
    </Layout>
  );
}
