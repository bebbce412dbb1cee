import type { Child } from "hono/jsx";
import type { Period } from "../../records/periods.ts";
import { groupBy } from "../../text/group-by.ts";
import { listed } from "../../text/phrases.ts";
import type { FiguresFilter, ListFilter, Trait } from "../filters.ts";
import { itemPath, signerPath, withQuery } from "../paths.ts";
import type { ItemFigures, SignerFigures } from "../queries/figures.ts";
import type { ListedRecord } from "../queries/list.ts";
import { Badge } from "../view/badges.tsx";
import { formatCount, formatDuration } from "../view/format.ts";
import type { Html, Tone } from "../view/html.ts";
import { Name, Prose } from "../view/text.tsx";
import { Exports, PeriodHeading } from "./controls.tsx";
import { type Frame, Layout } from "./layout.tsx";
import { RecordTable } from "./record-table.tsx";

interface Props extends Period {
  frame: Frame<FiguresFilter>;
}

interface SubjectProps extends Props {
  signers: SignerFigures[];
  items: ItemFigures[];
  latest: ListedRecord[];
}

interface Column<Row> {
  title: string;
  of: (row: Row) => number | null;
  /** Picks the sign-offs that the figure comes from. */
  trait?: Trait;
  /** For a figure above zero. */
  tone?: Tone;
  format?: (figure: number) => string;
}

const ANSWER_COLUMNS: Column<SignerFigures | ItemFigures>[] = [
  { title: "Sign-offs", of: (row) => row.signoffs },
  { title: "Ticks", of: (row) => row.ticks, trait: "tick" },
  { title: "False ticks", of: (row) => row.falseTicks, trait: "false-tick", tone: "bad" },
  { title: "N/A or excused", of: (row) => row.excused, trait: "excuse" },
];
const SIGNER_COLUMNS: Column<SignerFigures>[] = [
  ...ANSWER_COLUMNS,
  { title: "Overrides used", of: (row) => row.overrides, trait: "override", tone: "special" },
  { title: "Time to sign", of: (row) => row.medianSecondsToSign, format: formatDuration },
];
const ITEM_COLUMNS: Column<ItemFigures>[] = [
  ...ANSWER_COLUMNS,
  { title: "Left empty", of: (row) => row.empty, trait: "empty-box" },
];

const FALSE_TICK = "A tick is false if a check that verifies it failed on the commit that was signed.";

function signoffsOf({ frame, from, to }: Props, filter: ListFilter = {}): string {
  const { repository, signer, item } = frame.filter;
  return withQuery("/records", { kind: "signoff", repository, signer, item, from, to, ...filter });
}

function Figure<Row>(props: Props & { row: Row; column: Column<Row>; rowsOf?: ListFilter }): Html {
  const { of, trait, tone, format = formatCount } = props.column;
  const figure = of(props.row);
  if (figure === null) return <span class="muted">Unknown</span>;
  return (
    <a class={figure > 0 ? tone : "quiet"} href={signoffsOf(props, { ...props.rowsOf, with: trait })}>
      {format(figure)}
    </a>
  );
}

interface TableProps<Row> extends Props {
  subject: string;
  rows: Row[];
  columns: Column<Row>[];
  nameOf: (row: Row) => Child;
  rowsOf: (row: Row) => ListFilter;
}

function Table<Row>({ subject, rows, columns, nameOf, rowsOf, ...props }: TableProps<Row>): Html {
  if (rows.length === 0) return <p class="empty">No sign-off in this period.</p>;
  return (
    <table class="scores">
      <thead>
        <tr>
          {[subject, ...columns.map(({ title }) => title)].map((title) => (
            <th scope="col">{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            <th scope="row">{nameOf(row)}</th>
            {columns.map((column) => (
              <td data-title={column.title}>
                <Figure {...props} row={row} column={column} rowsOf={rowsOf(row)} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Tiles<Row>({ row, columns, ...props }: Props & { row: Row; columns: Column<Row>[] }): Html {
  return (
    <dl class="tiles">
      {columns.map((column) => (
        <div class="card">
          <dt class="muted">{column.title}</dt>
          <dd>
            <Figure {...props} row={row} column={column} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Verifiers({ frame, item }: { frame: Props["frame"]; item: ItemFigures }): Html {
  const titles = item.checks.map((id) => frame.checks.titleOf(id, item.repositoryId));
  if (titles.length === 0) return <Badge tone="caution" label="No check verifies it" />;
  return <span class="muted">Verified by {listed(titles, { most: titles.length })}</span>;
}

function SignerTable({ signers, ...props }: Props & { signers: SignerFigures[] }): Html {
  const { repository, days, signer, item } = props.frame.filter;
  return (
    <section class="card">
      <header>
        <h2>By signer ({formatCount(signers.length)})</h2>
        <Exports path="/signers" filter={{ repository, days, signer, item }} />
      </header>
      <Table
        {...props}
        subject="Signer"
        rows={signers}
        columns={SIGNER_COLUMNS}
        nameOf={(row) => <a href={withQuery(signerPath(row.signer), { repository, days })}>{row.signer}</a>}
        rowsOf={(row) => ({ signer: row.signer })}
      />
      <p class="muted">
        Each sign-off counts once, however often it was evaluated. {FALSE_TICK} The time to sign is the
        median, from the first verdict on that commit.
      </p>
    </section>
  );
}

function ItemTables({ items, ...props }: Props & { items: ItemFigures[] }): Html {
  const { repository, days, signer, item } = props.frame.filter;
  const nameOf = (row: ItemFigures): Html => (
    <>
      <a href={withQuery(itemPath(row.id), { repository, days })}>
        {row.number}. <Prose text={row.text} />
      </a>
      <p>
        <Verifiers frame={props.frame} item={row} />
      </p>
    </>
  );
  return (
    <section class="card">
      <header>
        <h2>By item ({formatCount(items.length)})</h2>
        <Exports path="/items" filter={{ repository, days, signer, item }} />
      </header>
      {items.length === 0 && <p class="empty">No checklist in this period.</p>}
      {groupBy(items, (row) => `${row.repositoryId} ${row.checklist}`).map((rows) => (
        <div>
          <h3>
            <Name text={rows[0].repository} /> · {rows[0].checklist}
          </h3>
          <Table
            {...props}
            subject="Item"
            rows={rows}
            columns={ITEM_COLUMNS}
            nameOf={nameOf}
            rowsOf={({ id }) => ({ item: id })}
          />
        </div>
      ))}
      <p class="muted">{FALSE_TICK} An item that was reworded has a row for each wording.</p>
    </section>
  );
}

function Latest(props: SubjectProps): Html | null {
  const { latest, frame, from, to } = props;
  if (latest.length === 0) return null;
  return (
    <section class="card">
      <header>
        <h2>Latest sign-offs</h2>
        <a class="more" href={signoffsOf(props)}>
          See all
        </a>
      </header>
      <RecordTable
        records={latest}
        checks={frame.checks}
        filter={{ kind: "signoff", repository: frame.filter.repository, from, to }}
      />
    </section>
  );
}

function Page(props: Props & { section: string; path?: string; title: string; children: Child }): Html {
  const { frame, section, path = section, title, from, to, children } = props;
  const { repository, signer, item } = frame.filter;
  const kept = path === section ? { signer, item } : {};
  return (
    <Layout title={title} login={frame.login} section={section} repository={repository}>
      <PeriodHeading frame={frame} path={path} title={title} period={{ from, to }} kept={kept} />
      {frame.problems.length === 0 && children}
    </Layout>
  );
}

export function SignersPage(props: Props & { signers: SignerFigures[] }): Html {
  return (
    <Page {...props} section="/signers" title="Signers">
      <SignerTable {...props} />
    </Page>
  );
}

export function ItemsPage(props: Props & { items: ItemFigures[] }): Html {
  return (
    <Page {...props} section="/items" title="Checklist items">
      <ItemTables {...props} />
    </Page>
  );
}

export function SignerPage(props: SubjectProps): Html {
  const [row] = props.signers;
  const signer = row?.signer ?? props.frame.filter.signer ?? "";
  return (
    <Page {...props} section="/signers" path={signerPath(signer)} title={signer}>
      {row ? (
        <>
          <Tiles {...props} row={row} columns={SIGNER_COLUMNS} />
          <ItemTables {...props} />
          <Latest {...props} />
        </>
      ) : (
        <p class="card empty">No sign-off in this period.</p>
      )}
    </Page>
  );
}

export function ItemPage(props: SubjectProps): Html {
  const [row] = props.items;
  return (
    <Page
      {...props}
      section="/items"
      path={itemPath(row?.id ?? 0)}
      title={`Item ${row?.number} of ${row?.checklist}`}
    >
      {row && (
        <>
          <section class="card">
            <p>
              <Prose text={row.text} />
            </p>
            <p>
              <Verifiers frame={props.frame} item={row} />
            </p>
          </section>
          <Tiles {...props} row={row} columns={ITEM_COLUMNS} />
        </>
      )}
      <SignerTable {...props} />
      <Latest {...props} />
    </Page>
  );
}
