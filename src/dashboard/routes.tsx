import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { D1Archive } from "../records/d1-archive.ts";
import { exportText } from "../records/export.ts";
import { notFound, readableRepository, scopeOf } from "./access/scope.ts";
import { download, listAsCsv, listAsJson, type NextPage } from "./downloads.ts";
import type { DashboardContext, DashboardEnv } from "./env.ts";
import { listFilterSchema, overviewFilterSchema, parseQuery, pullFilterSchema } from "./filters.ts";
import { ListPage } from "./pages/list-page.tsx";
import { OverviewPage } from "./pages/overview-page.tsx";
import { PullPage } from "./pages/pull-page.tsx";
import { listRecords, matchesMoreThan } from "./queries/list.ts";
import { lastDays, ranked, readOverview, readTotals } from "./queries/overview.ts";
import { readChain, readPullHistory } from "./queries/pull.ts";
import type { Repository } from "./queries/repositories.ts";

export const PAGE_SIZE = 50;
const MAX_EXPORTED_RECORDS = 200_000;
const RECORDS_PER_READ = 1000;
const SUGGESTION_DAYS = 30;
const PULL = "/pulls/:owner/:name/:pr{[0-9]{1,10}}";

/** Each page has a twin under /api that gives what the page is drawn from. */
export function wantsJson({ req }: DashboardContext): boolean {
  return req.path.startsWith("/api/");
}

async function overview(context: DashboardContext): Promise<Response> {
  const { viewer, now } = context.var;
  const filter = parseQuery(overviewFilterSchema, context.req.query());
  const scope = await scopeOf(context, filter.repository);
  const found = await readOverview(context.env.DB, scope.chosen, now, Number(filter.days));
  if (wantsJson(context)) return context.json({ repositories: scope.chosen, ...found });
  return context.html(
    <OverviewPage login={viewer.login} now={now} scope={scope} filter={filter} overview={found} />,
  );
}

async function list(context: DashboardContext): Promise<Response> {
  const { DB } = context.env;
  const filter = parseQuery(listFilterSchema, context.req.query());
  const scope = await scopeOf(context, filter.repository);
  if (wantsJson(context)) return context.json(await listRecords(DB, scope.chosen, filter, PAGE_SIZE));
  const [found, totals] = await Promise.all([
    listRecords(DB, scope.chosen, filter, PAGE_SIZE),
    readTotals(DB, scope.chosen, lastDays(context.var.now, SUGGESTION_DAYS)),
  ]);
  const checks = ranked(totals, "check").map(([id]) => id);
  return context.html(
    <ListPage login={context.var.viewer.login} scope={scope} filter={filter} list={found} checks={checks} />,
  );
}

async function wholeList(context: DashboardContext): Promise<NextPage> {
  const { DB } = context.env;
  const filter = { ...parseQuery(listFilterSchema, context.req.query()), before: undefined };
  const { chosen } = await scopeOf(context, filter.repository);
  if (await matchesMoreThan(DB, chosen, filter, MAX_EXPORTED_RECORDS))
    throw new HTTPException(400, {
      message: `An export holds ${MAX_EXPORTED_RECORDS} records at most. Narrow the dates.`,
    });
  return (before) => listRecords(DB, chosen, { ...filter, before }, RECORDS_PER_READ);
}

async function namedPull(context: DashboardContext): Promise<{ repository: Repository; pr: number }> {
  const { owner, name, pr } = context.req.param() as Record<string, string>;
  return { repository: await readableRepository(context, `${owner}/${name}`), pr: Number(pr) };
}

async function pull(context: DashboardContext): Promise<Response> {
  const { record } = parseQuery(pullFilterSchema, context.req.query());
  const { repository, pr } = await namedPull(context);
  const history = await readPullHistory(context.env.DB, repository, pr, record);
  if (!history) throw notFound();
  if (wantsJson(context)) return context.json(history);
  return context.html(<PullPage login={context.var.viewer.login} history={history} />);
}

async function pullExport(context: DashboardContext): Promise<Response> {
  const { repository, pr } = await namedPull(context);
  const chain = await readChain(context.env.DB, { repositoryId: repository.id, pr });
  if (!chain) throw notFound();
  const archive = new D1Archive(context.env.DB);
  const pieces = exportText(chain.head, chain.records, (digests) => archive.texts(digests));
  return download(context, `${repository.name}-${pr}`, "json", pieces);
}

/** All that shows data. Each handler reaches records only through `scopeOf` or `readableRepository`. */
export const dataRoutes = new Hono<DashboardEnv>()
  .on("GET", ["/", "/api/overview"], overview)
  .on("GET", ["/records", "/api/records"], list)
  .get("/records.csv", async (context) =>
    download(context, "records", "csv", listAsCsv(await wholeList(context))),
  )
  .get("/records.json", async (context) =>
    download(context, "records", "json", listAsJson(await wholeList(context))),
  )
  .on("GET", [PULL, `/api${PULL}`], pull)
  .on("GET", [`${PULL}/export`, `/api${PULL}/export`], pullExport);
