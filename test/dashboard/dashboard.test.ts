import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { dashboard } from "../../src/dashboard/app.ts";
import { PAGE_SIZE } from "../../src/dashboard/routes.tsx";
import { D1Archive } from "../../src/records/d1-archive.ts";
import { itemsOf } from "../../src/records/summary.ts";
import { openD1 } from "../records/local-d1.ts";
import { REJECTED, recordedPull, SIGNOFF, UNSIGNED } from "../records/recorded-pull.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import { HEAD, NOW } from "../support/scenario.ts";
import { everyRoute } from "./routes.ts";

const MARKUP = '<script>alert("text")</script>';
const TITLE = `=Launch ${MARKUP}`;
const PULL = "/pulls/example/bench/7";
const NEXT_PAGE = "before=2099-01-01T00:00:00.000Z_1";

const ITEM = itemsOf(1001, [{ checklist: "release", text: "The tests pass" }])[0].id;
const ROUTES = everyRoute({ pull: PULL, signer: "owner", item: ITEM });
/** Each route shows at least one of these of the private repository. */
const PRIVATE = /Launch|The tests pass|\bowner\b/;

const github = new StandIn();
let d1: Awaited<ReturnType<typeof openD1>>;
let now = Date.parse(NOW);

beforeAll(async () => {
  [d1] = await Promise.all([openD1(), github.listen()]);
  const archive = new D1Archive(d1.db);
  const hidden = await github.addRepository("example/bench", { private: true, roles: { reader: "read" } });
  const { ledger, judge } = recordedPull({ repositoryId: hidden.id });
  const pull = { title: TITLE };
  const signoff = { body: `${SIGNOFF}\n${MARKUP}` };
  const override = { author: "boss", body: `/signoff override template @SUM(A1) ${MARKUP}` };
  await judge({ ...REJECTED, pull, posts: [signoff] });
  await judge({
    ...REJECTED,
    pull,
    posts: [{ body: signoff.body.replace("[x] The notes", "[ ] The notes") }, override],
  });
  ledger.recordMerge({ by: "boss", at: NOW, head: HEAD });
  await ledger.copyTo(archive);

  const open = await github.addRepository("example/open");
  for (let pr = 1; pr <= PAGE_SIZE + 1; pr++) {
    const other = recordedPull({ repositoryId: open.id, repository: open.name, pr });
    await other.judge(UNSIGNED);
    await other.ledger.copyTo(archive);
  }
});

afterAll(() => Promise.all([d1?.close(), github.close()]));

async function get(path: string, token: string | null = github.userToken("reader"), bindings = {}) {
  const { clientId: GITHUB_CLIENT_ID, clientSecret: GITHUB_CLIENT_SECRET } = github.app;
  const env = {
    DB: d1.db,
    GITHUB_API_URL: github.apiUrl,
    GITHUB_CLIENT_ID,
    GITHUB_CLIENT_SECRET,
    ...bindings,
  };
  const init = { headers: token ? { authorization: `Bearer ${token}` } : {} };
  const response = await dashboard({ now: () => now }).request(path, init, env);
  return { status: response.status, headers: response.headers, text: await response.text() };
}

describe.each(ROUTES)("%s", (path) => {
  test("serves a reader's bearer token, uncached and with no script allowed", async () => {
    const { status, headers, text } = await get(`${path}?repository=example/bench`);
    expect([status, text]).toEqual([200, expect.stringMatching(PRIVATE)]);
    expect(headers.get("cache-control")).toBe("no-store");
    expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'/);
    expect(headers.get("content-security-policy")).not.toMatch(/script-src|unsafe/);
  });

  test("serves nothing without a token, with a refused one, or where sign-in is not set up", async () => {
    const replies = [
      await get(path, null),
      await get(path, "ghu_revoked"),
      await get(path, undefined, { GITHUB_CLIENT_ID: undefined }),
      await get(path, undefined, { GITHUB_CLIENT_SECRET: "" }),
    ];
    expect(replies.map(({ status }) => status)).toEqual([401, 401, 503, 503]);
    for (const { text } of replies) expect(text).not.toMatch(/Launch|Ship it/);
  });

  test("hides a private repository from an outsider", async () => {
    const token = github.userToken("outsider");
    const { text } = await get(path, token);
    expect(text).not.toMatch(/Launch|example\/bench/);
    // The public repository has the same items, and a signer's page repeats the login in its address.
    if (!path.includes("/owner")) expect(text).not.toMatch(/\bowner\b/);
    else expect(text).toMatch(/No sign-off in this period|"signers":\[\]/);
    expect((await get(`${path}?repository=example/bench`, token)).status).toBe(404);
  });
});

test.each([
  [{ metadata: "read" }, 404],
  [{ metadata: "read", contents: "read" }, 404],
  [{ metadata: "read", pull_requests: "read" }, 404],
  [{ metadata: "read", contents: "read", pull_requests: "read" }, 200],
] as const)("a token with %j gets %i for a private repository's export", async (permissions, status) => {
  const token = github.issueToken("github_pat", { kind: "user", login: "reader", permissions });
  expect((await get(`/api${PULL}/export`, token)).status).toBe(status);
});

test("the records of a repository are hidden once its name has passed to another", async () => {
  const original = github.repositories.get("example/bench");
  onTestFinished(() => void github.repositories.set("example/bench", original));
  await github.addRepository("example/bench");
  for (const path of [PULL, `${PULL}/export`, "/records?repository=example/bench", `/items/${ITEM}`])
    expect((await get(path, github.userToken("outsider"))).status, path).toBe(404);
});

test("what one person may read is not granted to the next", async () => {
  expect((await get(PULL)).status).toBe(200);
  expect((await get(PULL, github.userToken("outsider"))).status).toBe(404);
  expect((await get(`/records?item=${ITEM}`, github.userToken("outsider"))).text).not.toContain(
    "The tests pass",
  );
});

test("access that GitHub withdraws ends within a minute", async () => {
  const { roles } = github.repositories.get("example/bench");
  roles.set("leaver", "read");
  const token = github.userToken("leaver");
  expect((await get(PULL, token)).status).toBe(200);
  roles.delete("leaver");
  now += 60_000;
  expect((await get(PULL, token)).status).toBe(404);
});

test.each([
  "/",
  "/records?repository=example/bench",
  "/records?kind=override",
  "/records?kind=signoff",
  "/signers/owner",
  `/signers/${encodeURIComponent(MARKUP)}`,
  `/records?verdict=${MARKUP}`,
  PULL,
  `/records?signer=">${MARKUP}`,
])("people's text stays text on %s", async (path) => {
  const { text } = await get(path);
  expect(text).toContain("&lt;script&gt;");
  expect(text).not.toContain("<script");
});

test("people's text stays text in CSV cells", async () => {
  const { text } = await get("/records.csv?kind=override");
  const quoted = MARKUP.replaceAll('"', '""');
  expect(text).toContain(`,"'=Launch ${quoted}",override,,boss,template,"'@SUM(A1) ${quoted}",`);
});

test("the API's pages join up to the whole list", async () => {
  const page = async (query: string) =>
    JSON.parse((await get(`/api/records?repository=example/open&${query}`)).text);
  const first = await page("");
  const second = await page(`before=${first.next}`);
  const numbers = [...first.records, ...second.records].map(({ entry }) => entry.pr);
  expect(numbers).toEqual(Array.from({ length: PAGE_SIZE + 1 }, (_, index) => PAGE_SIZE + 1 - index));
  expect(second.next).toBeNull();
});

test.each(["from=yesterday", "verdict=fine", "singer=owner", "before=1"])(
  "the filter %s gets 400, naming it",
  async (query) => {
    const { status, text } = await get(`/api/records?${query}`);
    expect([status, JSON.parse(text).error]).toEqual([400, expect.stringContaining(query.split("=")[0])]);
  },
);

test("every query of every page looks up by an index", async () => {
  const queries = new Map<string, unknown[]>();
  const prepare = (sql: string) => ({
    bind(...values: unknown[]) {
      queries.set(sql, values);
      return d1.db.prepare(sql).bind(...values);
    },
  });
  const DB = { prepare, batch: (statements) => d1.db.batch(statements) };
  const filtered = [
    "signer=owner&check=tests",
    "repeats=hide&check=tests",
    "kind=override&signer=boss",
    `item=${ITEM}&with=tick&check=tests`,
    `verdict=REJECTED&signer=owner&check=tests&from=2026-01-01&${NEXT_PAGE}`,
  ];
  await d1.db.prepare("UPDATE pulls SET summarized = 0 WHERE pr = 7").run();
  for (const path of [...ROUTES, ...filtered.map((query) => `/records?${query}`)])
    expect((await get(path, undefined, { DB })).status, path).toBe(200);

  const steps: string[] = [];
  for (const [sql, values] of queries) {
    const { results } = await d1.db
      .prepare(`EXPLAIN QUERY PLAN ${sql}`)
      .bind(...values)
      .all();
    steps.push(...results.map(({ detail }) => detail));
  }
  // These walk a parameter, rows that were already picked, the bounded list of repositories, or the pull requests that are behind.
  const harmless =
    /^SCAN (json_each|page|\(subquery-\d+\)|repositories USING COVERING INDEX|pulls USING (COVERING )?INDEX pulls_to_summarize)/;
  expect(steps.filter((step) => /^SCAN|AUTOMATIC/.test(step) && !harmless.test(step))).toEqual([]);
  expect(steps.filter((step) => step.startsWith("SEARCH")).length).toBeGreaterThan(10);
});
