import { VERDICTS } from "../../engine/evaluation.ts";
import { KINDS, type Kind, type ListFilter, TRAITS, type Trait } from "../filters.ts";
import { itemPath, withQuery } from "../paths.ts";
import type { StoredItem } from "../queries/figures.ts";
import type { RecordList } from "../queries/list.ts";
import { sentenceCase } from "../view/badges.tsx";
import { formatCount } from "../view/format.ts";
import type { Html } from "../view/html.ts";
import { Prose } from "../view/text.tsx";
import { Choices, Exports, Hidden, Notices } from "./controls.tsx";
import { type Frame, Layout, Tabs } from "./layout.tsx";
import { RecordTable } from "./record-table.tsx";

interface Props {
  frame: Frame<ListFilter>;
  /** Absent while the filter has a problem. */
  list?: RecordList;
  /** How many of each kind match. */
  totals?: Partial<Record<Kind, number>>;
  item?: StoredItem | null;
}

const KIND_NAMES: Record<Kind, [title: string, one: string, many: string]> = {
  verdict: ["Verdicts", "verdict", "verdicts"],
  signoff: ["Sign-offs", "sign-off", "sign-offs"],
  override: ["Overrides", "override", "overrides"],
  merge: ["Merges", "merge", "merges"],
  "unapproved-merge": ["Merged without approval", "merge without approval", "merges without approval"],
};

const TRAIT_NAMES: Record<Trait, string> = {
  tick: "A tick",
  "false-tick": "A false tick",
  excuse: "N/A or excused",
  "empty-box": "An empty box",
  override: "An override",
};

function countOf(kind: Kind, count: number): string {
  return `${formatCount(count)} ${KIND_NAMES[kind][count === 1 ? 1 : 2]}`;
}

function Filters({ frame: { scope, checks, filter } }: Props): Html {
  const { kind, before: _before, ...fields } = filter;
  const [id, other] = checks.idsOf(filter.check ?? "");
  const title = id && !other ? checks.titleOf(id) : undefined;
  // Going back must show the filter of the rows, and not what the browser remembers was typed afterwards.
  return (
    <form class="filters" action="/records" autocomplete="off">
      <Hidden fields={{ kind, repeats: filter.repeats, item: filter.item }} />
      <label for="repository">
        Repository
        <Choices
          name="repository"
          blank="All"
          values={scope.readable.map(({ name }) => name)}
          chosen={filter.repository}
        />
      </label>
      <label for="verdict">
        Verdict
        <Choices
          name="verdict"
          blank="Any"
          values={VERDICTS}
          chosen={filter.verdict}
          labelOf={sentenceCase}
        />
      </label>
      <label>
        Signer
        <input name="signer" value={filter.signer} autocapitalize="off" />
      </label>
      <label>
        {kind === "override" ? "Overridden check" : "Blocking check"}
        <input
          name="check"
          value={title && checks.idsOf(title).length === 1 ? title : filter.check}
          list="checks"
        />
      </label>
      <datalist id="checks">
        {checks.titles.map((each) => (
          <option value={each} />
        ))}
      </datalist>
      {kind === "signoff" && (
        <label for="with">
          With
          <Choices
            name="with"
            blank="Anything"
            values={TRAITS}
            chosen={filter.with}
            labelOf={(trait) => TRAIT_NAMES[trait as Trait]}
          />
        </label>
      )}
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

/** Says how many rows there are, and names the filters that have no field in the form. */
function Total({ frame, totals, item }: Props): Html {
  const { before: _before, ...filter } = frame.filter;
  const { kind = "verdict", repeats } = filter;
  return (
    <p class="total">
      <strong>{countOf(kind, totals?.[kind] ?? 0)}</strong>
      {item && (
        <>
          , by their answers to{" "}
          <a href={itemPath(item.id)}>
            item {item.number}: <Prose text={item.text} />
          </a>
        </>
      )}
      {repeats && (
        <>
          , without repeats.{" "}
          <a href={withQuery("/records", { ...filter, repeats: undefined })}>Show repeats</a>
        </>
      )}
    </p>
  );
}

export function ListPage(props: Props): Html {
  const { frame, list, totals = {} } = props;
  const { before, ...filter } = frame.filter;
  const { kind: current = "verdict", repeats: _repeats, item: _item, with: _with, ...shared } = filter;
  const listOf = (kind: Kind): string =>
    withQuery("/records", kind === current ? filter : { kind, ...shared });
  const tabs = KINDS.map((kind) => ({
    label: KIND_NAMES[kind][0],
    count: totals[kind],
    href: listOf(kind),
    current: kind === current,
  }));
  return (
    <Layout
      title={KIND_NAMES[current][0]}
      login={frame.login}
      section="/records"
      repository={filter.repository}
    >
      <div class="spread">
        <h1>Records</h1>
        {list && <Exports path="/records" filter={filter} />}
      </div>
      <Tabs name="Kind of record" look="tabs" tabs={tabs} />
      <Filters {...props} />
      <Notices frame={frame} />
      {list && (
        <section class="card">
          <Total {...props} />
          {list.records.length > 0 ? (
            <RecordTable records={list.records} filter={filter} checks={frame.checks} />
          ) : (
            <p class="empty">
              No {KIND_NAMES[current][1]} matches.{" "}
              {KINDS.filter((kind) => kind !== current && totals[kind]).map((kind) => (
                <>
                  <a href={listOf(kind)}>See {countOf(kind, totals[kind] ?? 0)}.</a>{" "}
                </>
              ))}
            </p>
          )}
        </section>
      )}
      <nav class="inline screen-only" aria-label="Pages">
        {before && (
          <a class="button" href={withQuery("/records", filter)}>
            Newest
          </a>
        )}
        {list?.next && (
          <a class="button" rel="next" href={withQuery("/records", { ...filter, before: list.next })}>
            Older
          </a>
        )}
      </nav>
    </Layout>
  );
}
