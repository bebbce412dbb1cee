import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { serve } from "@hono/node-server";
import { describe, expect, onTestFinished, test } from "vitest";
import { PROGRESS_FILE } from "../../src/cli/setup/set-up-app.ts";
import { routes } from "../../src/worker/routes.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import { callSignoff, startSignoff } from "../support/run-cli.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";
import { addServiceRepository, CODEOWNERS_PATH, openTested, SIGNOFF } from "../worker/service-repository.ts";

const LIST = "d1 execute DB --remote --json --command";
const APPLY = "d1 execute DB --remote --yes --file";
const LINK = /http:\S+state=\S+(?=\n)/;

/** A checkout whose wrangler is a fake. */
function givenCheckout(initial = {}) {
  const { directory, write } = temporaryRepository({
    "wrangler.toml": readFileSync("wrangler.toml", "utf8").replace(/^database_id.*\n/m, ""),
    "node_modules/wrangler/package.json": '{ "type": "module" }',
    "node_modules/wrangler/bin/wrangler.js": readFileSync("test/cli/fake-wrangler.mjs", "utf8"),
    "src/records/migrations/0001_one.sql": "SELECT 1;\r\n",
    "src/records/migrations/0002_two.sql": "SELECT 2;\n",
    "account.json": JSON.stringify({ applied: [], databases: [], secrets: {}, calls: [], ...initial }),
  });
  const read = (path: string) => readFileSync(join(directory, path), "utf8");
  const account = () => JSON.parse(read("account.json"));
  const change = (fields: object) => write({ "account.json": JSON.stringify({ ...account(), ...fields }) });
  const setup = (...args: string[]) => startSignoff(["setup", ...args], { cwd: directory });
  return { progress: join(directory, PROGRESS_FILE), write, read, account, change, setup };
}

/** Beside it, the stand-in, and the Worker's routes running on whatever secrets were stored. */
async function givenDeployment(initial = {}) {
  const checkout = givenCheckout({ migrated: true, ...initial });
  const github = new StandIn();
  await github.listen();
  const repository = await github.addRepository("example/app");
  const app = routes(() => undefined);
  const fetch = (request: Request) => app.fetch(request, checkout.account().secrets);
  const worker = serve({ fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false });
  await once(worker, "listening");
  onTestFinished(async () => {
    worker.close();
    await github.close();
    expect(github.unknownRoutes).toEqual([]);
  });
  const url = `http://127.0.0.1:${worker.address().port}`;
  const setup = (...args: string[]) =>
    checkout.setup(...args, "--url", url, "--github-url", github.serverUrl);
  return { ...checkout, github, repository, url, setup };
}

/** Does what the browser would: opens the link, posts its form, and follows GitHub back. */
async function confirmInBrowser(link: string) {
  const page = await (await fetch(link)).text();
  const [action, manifest] = ["action", "value"].map((name) =>
    new RegExp(`${name}="([^"]*)"`).exec(page)[1].replaceAll("&quot;", '"').replaceAll("&#39;", "'"),
  );
  await fetch(action, { method: "POST", body: new URLSearchParams({ manifest }) });
  return { action, manifest: JSON.parse(manifest) };
}

describe("setup deploy", () => {
  test("creates the database once, and migrates before each deployment", async () => {
    const { setup, account, read } = givenCheckout();
    for (const _ of [1, 2]) expect(await setup("deploy").finished).toMatchObject({ status: 0, stderr: "" });
    const creating = ["d1 list --json", "d1 create signoff-bot", "d1 list --json"];
    expect(account().calls).toEqual([...creating, LIST, APPLY, APPLY, "deploy", LIST, "deploy"]);
    expect(account().applied).toEqual(["0001_one.sql", "0002_two.sql"]);
    expect(read("wrangler.toml")).toContain(
      'database_name = "signoff-bot"\ndatabase_id = "new-id"\nmigrations',
    );
  });

  test("takes up a database that exists, and the migrations that wrangler applied to it", async () => {
    const { setup, account, read } = givenCheckout({
      databases: [{ name: "signoff-bot", uuid: "old-id" }],
      applied: ["0001_one.sql"],
    });
    await setup("deploy").finished;
    expect(account().calls).toEqual(["d1 list --json", LIST, APPLY, "deploy"]);
    expect(read("wrangler.toml")).toContain('database_id = "old-id"');
  });

  test("works in a Worker's own folder, which has another database too", async () => {
    const { setup, account, read, write } = givenCheckout();
    const config = /```toml file=wrangler.toml\n(.*?)```/s.exec(readFileSync("docs/extending.md", "utf8"))[1];
    const other =
      "[[d1_databases]]\nbinding = 'OTHER'\ndatabase_name = 'other'\ndatabase_id = 'other-id'\n\n";
    write({
      "wrangler.toml": config.replace("[[d1_databases]]", `${other}$&`).replaceAll("\n", "\r\n"),
      "node_modules/signoff-bot/dist/migrations/0001_packaged.sql": "SELECT 1;\n",
    });
    expect(await setup("deploy").finished).toMatchObject({ status: 0, stderr: "" });
    expect(account().applied).toEqual(["0001_packaged.sql"]);
    expect(read("wrangler.toml")).toContain('"signoff-bot"\r\ndatabase_id = "new-id"\r\n');
  });

  test("with several accounts says how to choose one", async () => {
    const { status, stderr } = await givenCheckout({ others: true }).setup("deploy").finished;
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/CLOUDFLARE_ACCOUNT_ID.*\n {2}a1 {2}Home\n {2}b2 {2}Work\n$/),
    ]);
  });

  test("deploys nothing if a migration fails", async () => {
    const { setup, account } = givenCheckout({ failing: APPLY });
    expect(await setup("deploy").finished).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(APPLY),
    });
    expect(account().calls).not.toContain("deploy");
  });

  test("outside a checkout says where to run it", async () => {
    const run = startSignoff(["setup", "deploy"], { cwd: temporaryRepository().directory });
    expect(await run.finished).toMatchObject({ status: 2, stderr: expect.stringContaining("in a checkout") });
  });
});

describe("setup", () => {
  test("creates the App, stores its secrets unseen, waits for the installation and checks it", async () => {
    const { setup, github, repository, url, account, progress } = await givenDeployment();
    const { permissions, events } = github;
    repository.installed = false;
    const run = setup("--org", "example");
    const link = await run.printed(LINK);
    expect((await fetch(link.replace(/state=.*/, "state=other&code=1"))).status).toBe(403);
    const { action, manifest } = await confirmInBrowser(link);
    expect(action).toContain(`${github.serverUrl}/organizations/example/settings/apps/new`);
    expect(manifest).toMatchObject({ public: false, callback_urls: [`${url}/auth/callback`] });
    // The stand-in's own grants are those that all other tests get by on.
    expect([manifest.default_permissions, manifest.default_events]).toEqual([permissions, events]);
    await run.printed(/installations\/new/);
    github.install([repository]);

    const { status, stdout, stderr } = await run.finished;
    expect([status, stderr, stdout.match(/✓/g)?.length], stdout).toEqual([0, "", 7]);
    const { id, privateKey, webhookSecret, clientId, clientSecret } = github.app;
    expect(account().secrets).toEqual({
      GITHUB_APP_ID: String(id),
      GITHUB_PRIVATE_KEY: privateKey,
      GITHUB_WEBHOOK_SECRET: webhookSecret,
      GITHUB_CLIENT_ID: clientId,
      GITHUB_CLIENT_SECRET: clientSecret,
      GITHUB_API_URL: github.apiUrl,
      PUBLIC_URL: url,
    });
    for (const secret of ["PRIVATE KEY", webhookSecret, clientSecret])
      expect(stdout + account().calls).not.toContain(secret);
    expect(existsSync(progress)).toBe(false);
  });

  test("goes on after a failure, with the same App", async () => {
    const { setup, github, change, account, progress } = await givenDeployment({ failing: "secret bulk" });
    const first = setup();
    await confirmInBrowser(await first.printed(LINK));
    expect(await first.finished).toMatchObject({ status: 2, stderr: expect.stringContaining(PROGRESS_FILE) });
    expect(statSync(progress).mode & 0o777).toBe(0o600);

    change({ failing: null });
    expect(await setup().finished).toMatchObject({ status: 0, stdout: expect.not.stringMatching(LINK) });
    expect(account().secrets.GITHUB_PRIVATE_KEY).toBe(github.app.privateKey);
  });

  test.each([
    ["the Worker has one", { secrets: { GITHUB_PRIVATE_KEY: "key" } }, "--replace"],
    ["wrangler is not signed in", { failing: "secret list --format json" }, "Authentication error"],
  ])("makes no App if %s", async (_, initial, why) => {
    const { setup } = await givenDeployment(initial);
    const { status, stdout, stderr } = await setup().finished;
    expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining(why)]);
    expect(stderr).not.toContain(PROGRESS_FILE);
  });
});

test("setup check names each thing that is wrong", async () => {
  const { setup, github, write } = await givenDeployment({ migrated: false });
  write({ "app.pem": github.app.privateKey });
  github.permissions.checks = "read";
  github.events = github.events.filter((event) => event !== "push");
  const { status, stdout } = await setup("check", "--app-id", String(github.app.id), "--key", "app.pem")
    .finished;
  expect(status).toBe(1);
  expect(stdout.trim().split("\n")).toEqual(
    [
      /^✓ key/,
      /^✗ permissions: .*checks: write/,
      /^✗ events: .*push/,
      /^✗ webhook: deliveries go to/,
      /^✗ installation: .*checks: write/,
      /^✗ worker: .*Missing secret/,
      /^✗ database: .*npm run deploy/,
    ].map((line) => expect.stringMatching(line)),
  );
});

test("setup check passes an App that lacks only what was added later, and says so", async () => {
  const { setup, github, write, change, url } = await givenDeployment();
  const { id, privateKey, webhookSecret } = github.app;
  write({ "app.pem": privateKey });
  change({
    secrets: {
      GITHUB_APP_ID: String(id),
      GITHUB_PRIVATE_KEY: privateKey,
      GITHUB_WEBHOOK_SECRET: webhookSecret,
    },
  });
  github.webhookUrl = `${url}/webhook`;
  delete github.permissions.statuses;
  github.events = github.events.filter((event) => event !== "status");
  const { status, stdout } = await setup("check", "--app-id", String(id), "--key", "app.pem").finished;
  expect([status, stdout.match(/^! \w+/gm)], stdout).toEqual([
    0,
    ["! permissions", "! events", "! installation"],
  ]);
  expect(stdout).toContain("The App works without it. `statuses: write`");
});

describe("setup check --pull", () => {
  async function givenPull() {
    const github = new StandIn();
    await github.listen();
    onTestFinished(async () => {
      await github.close();
      expect([github.unknownRoutes, github.calls.filter(({ writes }) => writes)]).toEqual([[], []]);
    });
    const repository = await addServiceRepository(github, {
      [CODEOWNERS_PATH]: "/config/ @example/release\n",
    });
    github.teams.set("example/release", ["owner"]);
    const pull = await openTested(repository);
    repository.addRun({
      workflow: "test.yml",
      commit: pull.head,
      jobs: [{ name: "unit" }],
      artifacts: { scores: { "a.json": "[]" } },
    });
    pull.review("owner", SIGNOFF);
    const { directory: cwd } = temporaryRepository({ "app.pem": github.app.privateKey });
    const check = (args, env = {}) =>
      callSignoff(["setup", "check", "--pull", pull.url, ...args], {
        cwd,
        env: { GITHUB_API_URL: "", ...env },
      });
    const asApp = ["--github-url", github.serverUrl, "--app-id", String(github.app.id), "--key", "app.pem"];
    return { github, repository, check, asApp };
  }

  test("makes every read as the App, and writes nothing", async () => {
    const { check, asApp } = await givenPull();
    const { status, stdout, stderr } = await check(asApp);
    expect([status, stderr, stdout.match(/^[^✓].*/gm)], stdout).toEqual([0, "", null]);
    expect(stdout).toMatch(/teams: 1 team\n.*scores downloaded\n.*verdict: APPROVED/s);
  });

  test("with a token names what failed, its fix, and what was unexpected", async () => {
    const { github, check } = await givenPull();
    Object.assign(github, { maxPageSize: 30, knowsStacks: false });
    delete github.permissions.actions;
    delete github.permissions.members;
    const GITHUB_TOKEN = github.issueToken("ghs", { kind: "installation", login: github.botLogin });
    const { status, stdout } = await check([], { GITHUB_TOKEN, GITHUB_API_URL: github.apiUrl });
    expect(status).toBe(1);
    expect(stdout).toMatch(/^! pull request: open.*\n.*Unexpected.*'stack'.*\n.*Unexpected.*502/);
    expect(stdout).toMatch(/✗ teams: @example\/release cannot be seen.\n.*`members: read`/);
    expect(stdout).toMatch(/✗ workflow runs: .*403.*\n.*Fix: grant `actions: read`/);
  });

  test("says where the App is not installed, and sends nothing to a host that was not named", async () => {
    const { github, repository, check, asApp } = await givenPull();
    expect(await check(asApp.slice(2))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--api-url"),
    });
    expect(github.calls).toEqual([]);
    repository.installed = false;
    expect(await check(asApp)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not installed on"),
    });
  });
});
