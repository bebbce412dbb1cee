import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { D1Archive } from "../records/d1-archive.ts";
import { exportText } from "../records/export.ts";
import { summarize } from "../records/summary-tables.ts";
import { describeError } from "../text/describe-error.ts";
import { code, counted } from "../text/phrases.ts";
import { notFound, readableRepository, type Scope, scopeOf } from "./access/scope.ts";
import { download, listAsCsv, listAsJson, type NextPage, tableAsCsv } from "./downloads.ts";
import type { DashboardContext, DashboardEnv } from "./env.ts";
import {
  type FiguresFilter,
  figuresFilterSchema,
  KINDS,
  type ListFilter,
  overviewFilterSchema,
  parseListQuery,
  parseQuery,
  pullFilterSchema,
  type Query,
  refuseProblems,
  unknownFilters,
} from "./filters.ts";
import { ItemPage, ItemsPage, SignerPage, SignersPage } from "./pages/figures-pages.tsx";
import type { Frame } from "./pages/layout.tsx";
import { ListPage } from "./pages/list-page.tsx";
import { OverviewPage } from "./pages/overview-page.tsx";
import { PullPage } from "./pages/pull-page.tsx";
import { CheckNames, readCheckNames } from "./queries/checks.ts";
import { type Counting, readItem, readItems, readSigners } from "./queries/figures.ts";
import { countRecords, listRecords, type Selection } from "./queries/list.ts";
import { countUnsummarized, lastDays, readOverview } from "./queries/overview.ts";
import { readChain, readPullHistory } from "./queries/pull.ts";
import type { Repository } from "./queries/repositories.ts";
import type { Html } from "./view/html.ts";

export const PAGE_SIZE = 50;
const LATEST_SIGNOFFS = 10;
const MAX_EXPORTED_RECORDS = 200_000;
const RECORDS_PER_READ = 1000;
/** Enough for what came since the last cron. That does the rest, as after an upgrade. */
const SUMMARY_ROUNDS = 2;

const PULL = "/pulls/:owner/:name/:pr{[0-9]{1,10}}";
const SIGNER = "/signers/:signer";
const ITEM = "/items/:item{[0-9]{1,15}}";

const COUNTS = ["signoffs", "ticks", "falseTicks", "excused"] as const;
const SIGNER_COLUMNS = ["signer", ...COUNTS, "overrides", "medianSecondsToSign"] as const;
const ITEM_COLUMNS = [
  "repository",
  "checklist",
  "number",
  "text",
  "checks",
  ...COUNTS,
  "empty",
  "id",
] as const;

/** Each page has a twin under /api that gives what the page is drawn from. */
export function wantsJson({ req }: DashboardContext): boolean {
  return req.path.startsWith("/api/");
}

/** Takes in new records, and gives the number of pull requests whose records are not all counted even then. */
async function catchUp({ env }: DashboardContext, { chosen }: Scope): Promise<number> {
  // A full database takes no writes, and its pages must still open.
  const isDone = await summarize(env.DB, SUMMARY_ROUNDS).catch((error: unknown) =>
    console.error(JSON.stringify({ event: "summary.failed", error: describeError(error) })),
  );
  return isDone ? 0 : countUnsummarized(env.DB, chosen);
}

async function frameOf<Filter extends { repository?: string }>(
  context: DashboardContext,
  query: Query<Filter>,
): Promise<Frame<Filter>> {
  const scope = await scopeOf(context, query.filter.repository);
  const uncounted = await catchUp(context, scope);
  const checks = await readCheckNames(context.env.DB, scope.chosen);
  return { ...query, login: context.var.viewer.login, now: context.var.now, scope, uncounted, checks };
}

/** A page keeps its form and says what is wrong with the filter. The API refuses it. */
function reply(
  context: DashboardContext,
  { problems, uncounted }: Frame<unknown>,
  data: object | null,
  page: () => Html,
): Response | Promise<Response> {
  if (!wantsJson(context)) return context.html(page(), problems.length > 0 ? 400 : 200);
  refuseProblems(problems);
  return context.json({ ...data, uncounted });
}

/** A file has no place for a notice, so it is refused. */
function refuseIncomplete({ uncounted }: Frame<unknown>): void {
  if (uncounted === 0) return;
  const message = `The records of ${counted(uncounted, "pull request")} are still being counted. Try again in a few minutes.`;
  throw new HTTPException(503, { message });
}

async function overview(context: DashboardContext): Promise<Response> {
  const frame = await frameOf(context, parseQuery(overviewFilterSchema, context.req.query()));
  const { scope, checks, now, filter, problems } = frame;
  const found =
    problems.length > 0
      ? null
      : await readOverview(context.env.DB, scope.chosen, checks, now, Number(filter.days));
  const data = { repositories: scope.chosen, ...found };
  return reply(context, frame, data, () => <OverviewPage frame={frame} overview={found} />);
}

async function listFrame(
  context: DashboardContext,
  isPage: boolean,
): Promise<[Frame<ListFilter>, Selection]> {
  const frame = await frameOf(context, parseListQuery(context.req.query()));
  const { check, ...fields } = frame.filter;
  // A script cannot read a notice, and would take all the records for those that it asked for.
  if (!isPage && frame.unknown.length > 0) frame.problems.push(unknownFilters(frame.unknown));
  const checks = check === undefined ? undefined : frame.checks.idsOf(check);
  if (check && checks?.length === 0) {
    if (frame.uncounted > 0) checks.push(check);
    else
      frame.problems.push(
        `No check with the name ${code(check, 40)} has run here. ${frame.checks.suggest(check)}`,
      );
  }
  return [frame, { ...fields, checks, repositories: frame.scope.chosen }];
}

async function list(context: DashboardContext): Promise<Response> {
  const { DB } = context.env;
  const isPage = !wantsJson(context);
  const [frame, selection] = await listFrame(context, isPage);
  if (frame.problems.length > 0) return reply(context, frame, null, () => <ListPage frame={frame} />);
  const { kind: current = "verdict", item } = selection;
  const others = isPage ? KINDS.filter((kind) => kind !== current) : [];
  const plain = { ...selection, repeats: undefined, item: undefined, with: undefined };
  const [found, [total = 0, ...counts], named] = await Promise.all([
    listRecords(DB, selection, PAGE_SIZE),
    countRecords(DB, [selection, ...others.map((kind) => ({ ...plain, kind }))]),
    item ? readItem(DB, item) : null,
  ]);
  const totals = {
    [current]: total,
    ...Object.fromEntries(others.map((kind, index) => [kind, counts[index]])),
  };
  const shownItem = frame.scope.chosen.some(({ id }) => id === named?.repositoryId) ? named : null;
  return reply(context, frame, { ...found, total }, () => (
    <ListPage frame={frame} list={found} totals={totals} item={shownItem} />
  ));
}

async function listFile(context: DashboardContext, type: "csv" | "json"): Promise<Response> {
  const { DB } = context.env;
  const [frame, selection] = await listFrame(context, false);
  refuseProblems(frame.problems);
  const { kind = "verdict", signer, checks, repeats, verdict } = selection;
  const isPlain = !signer && !checks && !repeats && (kind === "verdict" || !verdict);
  // Triggers list these as the records arrive.
  if (!isPlain || kind === "signoff" || kind === "merge") refuseIncomplete(frame);
  const [total = 0] = await countRecords(DB, [selection]);
  if (total > MAX_EXPORTED_RECORDS)
    refuseProblems([`An export holds ${MAX_EXPORTED_RECORDS} records at most. Narrow the dates.`]);
  const read: NextPage = (before) => listRecords(DB, { ...selection, before }, RECORDS_PER_READ);
  return download(context, "records", type, type === "csv" ? listAsCsv(read, kind) : listAsJson(read));
}

async function figuresFrame(context: DashboardContext): Promise<[Frame<FiguresFilter>, Counting]> {
  const query = { ...context.req.query(), ...(context.req.param() as Record<string, string>) };
  const frame = await frameOf(context, parseQuery(figuresFilterSchema, query));
  const { days, signer, item } = frame.filter;
  return [frame, { ...lastDays(frame.now, Number(days)), repositories: frame.scope.chosen, signer, item }];
}

async function signers(context: DashboardContext): Promise<Response> {
  const [frame, counting] = await figuresFrame(context);
  const data = { from: counting.from, to: counting.to, signers: await readSigners(context.env.DB, counting) };
  return reply(context, frame, data, () => <SignersPage frame={frame} {...data} />);
}

async function items(context: DashboardContext): Promise<Response> {
  const [frame, counting] = await figuresFrame(context);
  const data = { from: counting.from, to: counting.to, items: await readItems(context.env.DB, counting) };
  return reply(context, frame, data, () => <ItemsPage frame={frame} {...data} />);
}

/** The page of one signer, or of one item. */
async function oneSubject(context: DashboardContext, Page: typeof SignerPage): Promise<Response> {
  const { DB } = context.env;
  const [frame, counting] = await figuresFrame(context);
  const [signers, items, { records }] = await Promise.all([
    readSigners(DB, counting),
    readItems(DB, counting),
    listRecords(DB, { ...counting, kind: "signoff" }, LATEST_SIGNOFFS),
  ]);
  if (Page === ItemPage && items.length === 0) throw notFound();
  // An item belongs to one repository, so there is none to choose.
  const own = frame.scope.chosen.filter(({ id }) => id === items[0]?.repositoryId);
  if (Page === ItemPage) frame.scope = { readable: own, chosen: own };
  const data = { from: counting.from, to: counting.to, signers, items, latest: records };
  return reply(context, frame, data, () => <Page frame={frame} {...data} />);
}

async function figuresFile(
  context: DashboardContext,
  name: "signers" | "items",
  type: "csv" | "json",
): Promise<Response> {
  const { DB } = context.env;
  const [frame, counting] = await figuresFrame(context);
  refuseProblems([...frame.problems, ...(frame.unknown.length > 0 ? [unknownFilters(frame.unknown)] : [])]);
  refuseIncomplete(frame);
  const asFile = <Row,>(rows: Row[], asCsv: (rows: Row[]) => string): string =>
    type === "csv" ? asCsv(rows) : JSON.stringify({ from: counting.from, to: counting.to, [name]: rows });
  const text =
    name === "signers"
      ? asFile(await readSigners(DB, counting), (rows) => tableAsCsv(SIGNER_COLUMNS, rows))
      : asFile(await readItems(DB, counting), (rows) => tableAsCsv(ITEM_COLUMNS, rows));
  return download(context, name, type, text);
}

async function namedPull(context: DashboardContext): Promise<{ repository: Repository; pr: number }> {
  const { owner, name, pr } = context.req.param() as Record<string, string>;
  return { repository: await readableRepository(context, `${owner}/${name}`), pr: Number(pr) };
}

async function pull(context: DashboardContext): Promise<Response> {
  const { DB } = context.env;
  const { filter, problems } = parseQuery(pullFilterSchema, context.req.query());
  refuseProblems(problems);
  const { repository, pr } = await namedPull(context);
  const [history, known] = await Promise.all([
    readPullHistory(DB, repository, pr, filter.record),
    readCheckNames(DB, [repository]),
  ]);
  if (!history) throw notFound();
  if (wantsJson(context)) return context.json(history);
  // The summary tables may not have taken in this pull request yet.
  const own = history.evaluation?.checks.map(({ id, title }) => ({ repositoryId: repository.id, id, title }));
  const checks = new CheckNames([...(own ?? []), ...known.all]);
  return context.html(<PullPage login={context.var.viewer.login} history={history} checks={checks} />);
}

async function pullExport(context: DashboardContext): Promise<Response> {
  const { repository, pr } = await namedPull(context);
  const chain = await readChain(context.env.DB, { repositoryId: repository.id, pr });
  if (!chain) throw notFound();
  const archive = new D1Archive(context.env.DB);
  const pieces = exportText(chain.head, chain.records, (digests) => archive.texts(digests));
  return download(context, `${repository.name}-${pr}`, "json", pieces);
}

const withTwin = (path: string): string[] => [path, `/api${path}`];

/** All that shows data. Each handler reaches records only through `scopeOf` or `readableRepository`. */
export const dataRoutes = new Hono<DashboardEnv>()
  .on("GET", ["/", "/api/overview"], overview)
  .on("GET", withTwin("/records"), list)
  .on("GET", withTwin("/signers"), signers)
  .on("GET", withTwin(SIGNER), (context) => oneSubject(context, SignerPage))
  .on("GET", withTwin("/items"), items)
  .on("GET", withTwin(ITEM), (context) => oneSubject(context, ItemPage))
  .on("GET", withTwin(PULL), pull)
  .on("GET", withTwin(`${PULL}/export`), pullExport);

for (const type of ["csv", "json"] as const) {
  dataRoutes.get(`/records.${type}`, (context) => listFile(context, type));
  for (const name of ["signers", "items"] as const)
    dataRoutes.get(`/${name}.${type}`, (context) => figuresFile(context, name, type));
}
