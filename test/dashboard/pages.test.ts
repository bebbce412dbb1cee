import { afterAll, describe, expect, test } from "vitest";
import { dashboard } from "../../src/dashboard/app.ts";
import { PullPage } from "../../src/dashboard/pages/pull-page.tsx";
import { CheckNames } from "../../src/dashboard/queries/checks.ts";
import { compress } from "../../src/records/blobs.ts";
import { D1Archive } from "../../src/records/d1-archive.ts";
import { blobsOfManifest } from "../../src/records/manifest.ts";
import { summarize } from "../../src/records/summary-tables.ts";
import { openD1 } from "../records/local-d1.ts";
import { copyAll, EXCUSE, LONG_LOGIN, LONG_NAME, pathOf, REASON, recordStory, SERVICE } from "./story.ts";

const { db, close } = await openD1();
afterAll(close);
const { now, pulls, worker } = await recordStory(db);
const app = dashboard({ now: () => now, identify: () => ({ login: null, canRead: async () => true }) });

async function page(path: string, DB = db) {
  const response = await app.request(path, {}, { DB });
  const html = await response.text();
  const text = html
    .replace(/<wbr\/>/g, "")
    .replace(/<[^>]+>/g, " ")
    .replace(/\s+/g, " ");
  return { status: response.status, html, text };
}
const api = async (path: string) => JSON.parse((await page(`/api${path}`)).html);
const titlesAt = async (query: string) => (await api(`/records?${query}`)).records.map(({ title }) => title);
const rows = async (sql: string) => (await db.prepare(sql).all()).results;

describe("a filter", () => {
  test.each(["tests", "Unit tests", "unit TESTS", "Check 2 (Unit tests)"])(
    "names a check as %s",
    async (name) => {
      const titles = await titlesAt(`check=${name}&verdict=rejected&repeats=hide`);
      expect(titles).toEqual([pulls.forced.title, pulls.overridden.title]);
    },
  );

  test("offers and shows checks by title", async () => {
    const { html } = await page("/records?check=tests");
    expect(html).toMatch(/<option value="Unit tests">/);
    expect(html).toMatch(/name="check" value="Unit tests"/);
    expect(html).toMatch(/check=tests">Unit tests<\/a>/);
  });

  test.each([
    ["kind=override&check=Unit tests", ["overridden", "overridden"]],
    ["kind=override&check=all", ["tampered"]],
    ["kind=override&signer=owner&verdict=APPROVED&repeats=hide", ["overridden"]],
    ["kind=override&signer=maintainer&repeats=hide", ["tampered", "overridden"]],
    ["kind=override&verdict=REJECTED", []],
    ["kind=unapproved-merge", ["forced", "hurried", "pushed"]],
    ["kind=unapproved-merge&check=tests", ["forced"]],
    ["kind=unapproved-merge&verdict=PENDING", ["hurried"]],
    ["kind=unapproved-merge&signer=writer", ["pushed"]],
    [`kind=unapproved-merge&signer=${LONG_LOGIN}&repository=${SERVICE}`, ["hurried"]],
    ["kind=merge&verdict=APPROVED", ["overridden"]],
    [`kind=signoff&signer=@${LONG_LOGIN.toUpperCase()}`, ["forced", "hurried", "dismissed"]],
    ["kind=signoff&check=tests&verdict=APPROVED", ["overridden"]],
    ["kind=signoff&from=2026-08-12", ["forced"]],
    ["with=excuse", ["excused"]],
    [`signer=${LONG_LOGIN}&to=2026-08-11`, ["dismissed"]],
  ])("%s", async (query, names) => {
    const { records, total } = await api(`/records?${query}`);
    expect(records.map(({ title }) => title)).toEqual(names.map((name) => pulls[name].title));
    expect(total).toBe(names.length);
  });

  test.each([
    ["/records?from=2026-08-12&to=2026-08-01", "The dates are reversed"],
    ["/records?check=Unit+test", "No check with the name Unit test has run here. Did you mean Unit tests ?"],
    ["/records?verdict=maybe", "verdict cannot be maybe . Use APPROVED, REJECTED, PENDING or NOT REQUIRED."],
    ["/records?from=2026-02-30", "Use a date such as"],
    ["/records?kind=override&with=tick", "need kind=signoff"],
    ["/?days=14", "days cannot be 14 . Use 7, 30, 90 or 365."],
    ["/signers?days=14", "days cannot be 14"],
  ])("%s keeps its form, and says what is wrong", async (path, says) => {
    const { status, html, text } = await page(`${path}&repository=${SERVICE}`);
    expect([status, text]).toEqual([400, expect.stringContaining(says)]);
    expect(html).toMatch(/<form .*<option value="example\/service" selected/s);
    expect(html).not.toContain("<table");
  });

  test("that a link tracker added is passed over, and a misspelt one is named", async () => {
    for (const path of [
      "/records",
      "/api/records",
      "/records.csv",
      "/",
      "/signers.csv",
      pathOf(pulls.excused),
    ])
      expect(await page(`${path}?utm_source=chat`), path).toMatchObject({
        status: 200,
        text: expect.not.stringContaining("no filter"),
      });
    expect(await page("/records?singer=owner")).toMatchObject({
      status: 200,
      text: expect.stringContaining("There is no filter singer"),
    });
    expect((await page("/records.csv?singer=owner")).status).toBe(400);
  });
});

describe("the figures", () => {
  test("count one rejection for a sign-off that was rejected five times", async () => {
    const repository = `repository=${SERVICE}`;
    expect(await titlesAt(`${repository}&check=tests&verdict=REJECTED`)).toHaveLength(5);
    const { totals } = await api(`/overview?${repository}`);
    expect(totals).toMatchObject({ "check:tests": 1, "verdict:REJECTED": 2, override: 2 });
  });

  test("of each signer and item are those of the story", async () => {
    expect((await api("/signers")).signers).toMatchObject([
      { signer: "owner", signoffs: 4, ticks: 6, falseTicks: 1, excused: 1, overrides: 1 },
      { signer: LONG_LOGIN, signoffs: 3, ticks: 2, falseTicks: 1, excused: 0, overrides: 0 },
    ]);
    const { signers } = await api("/signers/owner");
    expect(Math.round(signers[0].medianSecondsToSign / 60)).toBe(25);
    expect((await api(`/items?repository=${SERVICE}`)).items).toMatchObject([
      { number: 1, checks: ["tests"], signoffs: 4, ticks: 4, falseTicks: 1, excused: 0, empty: 0 },
      { number: 2, checks: [], signoffs: 4, ticks: 2, falseTicks: 0, excused: 1, empty: 1 },
    ]);
    expect((await page("/items")).text).toMatch(/Verified by Unit tests.*No check verifies it/);
  });

  test("agree with a count made straight from the records and their blobs", async () => {
    const count = async (what: string, where: string) =>
      (await rows(`SELECT count(${what}) AS n FROM records WHERE ${where}`))[0].n;
    // In this story nobody signs one pull request twice.
    const signoff = "DISTINCT repository_id || ' ' || pr || (entry ->> 'signers')";
    const { totals } = await api("/overview");
    for (const verdict of ["APPROVED", "REJECTED", "PENDING"])
      expect(totals[`verdict:${verdict}`]).toBe(
        await count(signoff, `kind = 'verdict' AND verdict = '${verdict}'`),
      );
    expect(totals).toMatchObject({
      "check:tests": await count(
        signoff,
        `kind = 'verdict' AND verdict = 'REJECTED' AND entry ->> 'blocking' LIKE '%"tests"%'`,
      ),
      override: await count("DISTINCT entry ->> 'postId'", "kind = 'override'"),
      merge: await count("*", "kind = 'merge'"),
      "unapproved-merge": await count("*", "kind = 'merge' AND verdict IS NOT 'APPROVED'"),
    });

    const digests = await rows("SELECT entry ->> 'evaluation' AS digest FROM records WHERE kind = 'verdict'");
    const texts = await new D1Archive(db).texts(digests.map(({ digest }) => digest));
    const answers = [...texts.values()]
      .map((text) => JSON.parse(text))
      .flatMap(({ items, checks }) =>
        items.flatMap((item) => {
          const failed = checks.some(({ id, status }) => item.checks.includes(id) && status === "fail");
          return item.answers.map((answer) => ({
            ...answer,
            failed,
            key: `${answer.postId} ${item.number}`,
          }));
        }),
      );
    const distinct = (matches) => new Set(answers.filter(matches).map(({ key }) => key)).size;
    for (const { signer, ...figures } of (await api("/signers")).signers)
      expect(figures).toMatchObject({
        signoffs: await count("*", `entry ->> 'action' = 'written' AND entry ->> 'signer' = '${signer}'`),
        ticks: distinct((each) => each.signer === signer && each.state === "ticked"),
        falseTicks: distinct((each) => each.signer === signer && each.state === "ticked" && each.failed),
        excused: distinct((each) => each.signer === signer && each.state === "excused"),
      });
  });

  test("each link to the rows that they count", async () => {
    const [{ id }] = (await api(`/items?repository=${SERVICE}`)).items;
    const fields = { tick: "ticks", "false-tick": "falseTicks", excuse: "excused", override: "overrides" };
    const figure = /<a[^>]* href="(\/records\?[^"]+)">(?:(\d+)<\/a>|[^<]+<\/a>(?: |<svg.*?<\/svg>)<b>(\d+))/g;
    for (const path of ["/", "/signers/owner", `/items/${id}`]) {
      const links = [...(await page(path)).html.matchAll(figure)];
      expect(links.length, path).toBeGreaterThan(5);
      for (const [, href, inLink, beside] of links) {
        const url = href.replaceAll("&amp;", "&");
        const { records, total } = await api(url);
        const { with: trait, item } = Object.fromEntries(new URLSearchParams(url.split("?")[1]));
        const sum =
          trait && !item ? records.reduce((sum, row) => sum + row.signoff[fields[trait]], 0) : total;
        expect(sum, url).toBe(Number(inLink ?? beside));
      }
    }
  });

  test("are in the exports", async () => {
    expect((await page("/signers.csv")).html).toMatch(
      /^signer,signoffs,ticks,falseTicks,.*\r\nowner,4,6,1,1,1,\d+/,
    );
    expect((await page("/items.csv")).html).toContain(
      `${SERVICE},review,1,The test workflow is green.,tests,4,4,1`,
    );
    expect(JSON.parse((await page("/items.json")).html).items).toEqual((await api("/items")).items);
    expect((await page("/records.csv?with=excuse")).html).toContain(`Item 2: excused. ${EXCUSE}`);
  });

  test("are the same when they are derived again", async () => {
    const figures = () => Promise.all(["/overview", "/signers", "/items"].map(api));
    const before = await figures();
    await db.prepare("UPDATE pulls SET summarized = 0").run();
    await Promise.all([summarize(db, 1), summarize(db, 1)]);
    expect(await figures()).toEqual(before);
  });

  test("say so when they are behind, and are then not exported", async () => {
    await db.prepare("UPDATE pulls SET summarized = 0").run();
    const full = { prepare: (sql) => db.prepare(sql), batch: () => Promise.reject(new Error("D1 is full.")) };
    expect((await page("/signers", full)).text).toContain("7 pull requests are still being counted");
    expect((await page("/signers.csv", full)).status).toBe(503);
    expect((await page("/signers")).text).not.toContain("still being counted");
  });
});

test("rows name their repository, and a list gives its total", async () => {
  for (const path of ["/", "/records?kind=unapproved-merge"])
    expect((await page(path)).text).toMatch(new RegExp(`${pulls.forced.title} ${LONG_NAME}.* ${SERVICE}`));
  expect((await page("/records?kind=signoff")).text).toContain("7 sign-offs");
  const { text } = await page(`/records?signer=${LONG_LOGIN}&verdict=APPROVED`);
  expect(text).toContain("No verdict matches.");
});

describe("a pull request's page", () => {
  test.each([
    ["overridden", "maintainer edited their override of Unit tests"],
    ["overridden", REASON.replace("\n", " ")],
    ["overridden", "4 checks: 1 overridden, 3 passed."],
    ["overridden", "2. Rolling back needs no migration."],
    ["excused", `Item 2 ( Rolling back needs no migration. ): owner marks it not applicable. ${EXCUSE}`],
    ["pushed", "Another commit was merged"],
    ["pushed", "Approved, but another commit was merged"],
    ["dismissed", `writer dismissed the sign-off of ${LONG_LOGIN}`],
    ["hurried", `${LONG_LOGIN} signed off`],
    ["tampered", "writer edited the sign-off of owner"],
    ["tampered", "maintainer deleted the sign-off of owner"],
    ["tampered", "The override of All checks by maintainer was withdrawn: writer deleted the comment"],
    ["tampered", "writer reopened it"],
    ["tampered", "author closed it without merging"],
  ])("of the %s one says: %s", async (name, says) => {
    expect((await page(pathOf(pulls[name]))).text).toContain(says);
  });

  test("is not green where another commit was merged", async () => {
    expect((await page(pathOf(pulls.excused))).html).toContain('class="card verdict good"');
    expect((await page(pathOf(pulls.pushed))).html).toContain('class="card verdict quiet"');
  });

  test("counts warnings and what is left to a person, and gives the text to paste", async () => {
    const history = await api(pathOf(pulls.excused));
    const result = (status: string, ...findings: object[]) => ({
      id: status,
      title: status,
      status,
      findings,
    });
    history.evaluation.checks.push(
      result(
        "warn",
        { level: "warn", message: "One." },
        { level: "warn", message: "Two.", paste: "- [x] <this>" },
      ),
      result("unverified", { level: "judgement", message: "Three." }),
    );
    const html = String(PullPage({ login: null, history, checks: new CheckNames([]) }));
    expect(html).toContain("Approved, with 2 warnings and 1 point left to a person");
    expect(html).toContain("6 checks: 4 passed, 1 unverified, 1 with a warning.");
    expect(html).toContain("<pre>- [x] &lt;this&gt;</pre>");
  });

  test("gives the digest that covers the merge", async () => {
    const merge = (await api(pathOf(pulls.overridden))).records.at(-1);
    expect(merge.entry.kind).toBe("merge");
    expect((await page(pathOf(pulls.overridden))).text).toContain(`--digest ${merge.digest}`);
  });

  describe("says that the record is not intact", async () => {
    const { records } = await api(pathOf(pulls.forced));
    const [first, signoff, last] = records.map(({ entry }) => entry);
    const manifest = (await new D1Archive(db).texts([last.evidence])).get(last.evidence);
    const other = Buffer.concat(compress("{}")).toString("hex");

    /** A database that answers as if someone had changed its rows. */
    const changed = (change: (row) => object | undefined) => {
      const apply = ({ results }) => ({ results: results.flatMap((row) => change(row) ?? []) });
      const prepare = (sql: string) => ({
        bind(...values) {
          const statement = db.prepare(sql).bind(...values);
          return { statement, all: async () => apply(await statement.all()) };
        },
      });
      return {
        prepare,
        batch: async (all) => (await db.batch(all.map((each) => each.statement))).map(apply),
      };
    };
    const blob = (digest: string, hex?: string) => (row) =>
      row.digest === digest ? hex && { ...row, hex } : row;

    test.each([
      ["the evaluation is altered", blob(last.evaluation, other), "of record 3 was altered"],
      ["the evaluation cannot be decompressed", blob(last.evaluation, "0707"), "of record 3 was altered"],
      ["the evaluation is gone", blob(last.evaluation), "of record 3 is missing"],
      ["an earlier verdict's evidence is altered", blob(first.evidence, other), "of record 1 was altered"],
      ["a file that was read is gone", blob(blobsOfManifest(manifest)[0]), "is missing"],
      ["the sign-off's text is gone", blob(signoff.text), "of record 2 is missing"],
      [
        "the merge is gone",
        (row) => (row.entry?.includes('"merge"') ? undefined : row),
        "Record 4 is missing",
      ],
      [
        "the head's digest is another",
        (row) => (row.seq ? { ...row, digest: records[0].digest } : row),
        "ends the chain",
      ],
      [
        "an entry is emptied",
        (row) => (row.digest === records[2].digest ? { ...row, entry: "{}" } : row),
        "Record 3 was altered",
      ],
    ])("if %s", async (_, change, says) => {
      const { status, text } = await page(pathOf(pulls.forced), changed(change));
      expect([status, text]).toEqual([200, expect.stringContaining(says)]);
      expect(text).not.toContain("unbroken");
    });
  });
});

test("with an author's checklist, each tick is its maker's, and an approval is a sign-off", async () => {
  const template = "- [ ] I added a changelog entry\n- [ ] I read the change\n- [ ] It needs a release\n";
  const policy = `checklists:
  pull-request:
    template: TEMPLATE.md
    filled-by: author
    items: { changelog: { match: changelog } }
checks:
  codeowner: {}
  changelog: { uses: changed-together, verifies: changelog, with: { when: "**", also: CHANGELOG.md } }
`;
  const files = { ".github/signoff.yaml": policy, "TEMPLATE.md": template, CODEOWNERS: "* @owner\n" };
  const repository = await worker.github.addRepository("example/library", {
    files,
    roles: { owner: "write" },
  });
  const body = template.replace("[ ]", "[x]");
  const pull = await repository.open({ author: "author", body, files: { "a.js": "1" } });
  await worker.settle();
  pull.editBody("owner", body.replace("[ ]", "[x]"));
  pull.review("owner", "");
  await worker.settle();
  await copyAll(worker.archive, db);

  const { text } = await page(pathOf(pull));
  expect(text).toMatch(
    /changelog entry Ticked by author .* I read the change Ticked by owner .* a release – No check/,
  );
  expect(text).toMatch(
    /owner signed off .* owner edited the description .* author filled in the description/,
  );
  expect((await api("/signers?repository=example/library")).signers).toMatchObject([
    { signer: "author", signoffs: 1, ticks: 1, falseTicks: 1 },
    { signer: "owner", signoffs: 2, ticks: 1, falseTicks: 0 },
  ]);
});
