import { env, exports } from "cloudflare:workers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { INCOMPLETE } from "../../src/dashboard/downloads.ts";
import { Chain } from "../../src/records/chain.ts";
import { D1Archive } from "../../src/records/d1-archive.ts";
import { MemoryStorage } from "../records/memory.ts";
import { cron, deployed } from "../worker/in-workerd.ts";

const ORIGIN = "http://127.0.0.1";
const PULL = "/pulls/example/bench/7";
const HOUR = 3_600_000;

/** The Worker with sign-in set up, and a private repository that has one record for each text. */
async function given(texts = ["Signed"]) {
  const { github } = await deployed();
  Object.assign(env, {
    GITHUB_CLIENT_ID: github.app.clientId,
    GITHUB_CLIENT_SECRET: github.app.clientSecret,
  });
  const { id, name } = await github.addRepository("example/bench", {
    private: true,
    roles: { maintainer: "read" },
  });
  const chain = new Chain(new MemoryStorage(), { repositoryId: id, repository: name, pr: 7 });
  const post = { kind: "signoff", action: "written", signer: "owner", editors: [], url: null, commit: null };
  for (const [index, text] of texts.entries())
    chain.append(
      { ...post, postId: `post-${index}`, text: chain.blobs.keep(text) },
      new Date().toISOString(),
    );
  await chain.copyTo(new D1Archive(env.DB));

  const cookies = new Map<string, string>();
  const cookie = () => [...cookies].map((each) => each.join("=")).join("; ");
  /** One request, as a browser with these cookies makes it. */
  async function visit(address: string, init: RequestInit = {}) {
    const headers = { cookie: cookie(), ...init.headers };
    const response = await exports.default.fetch(new URL(address, ORIGIN), {
      ...init,
      headers,
      redirect: "manual",
    });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    return response;
  }
  /** Starts a sign-in, and gives the address that GitHub sends the browser back to. */
  async function begin(next = PULL) {
    const toGitHub = await visit(`/auth/sign-in?${new URLSearchParams({ next })}`);
    return new URL((await github.fetch(toGitHub.headers.get("location"))).headers.get("location"));
  }
  const signIn = async (next?: string) => visit((await begin(next)).href);
  const status = async () => (await visit(PULL)).status;
  return { github, cookies, cookie, visit, begin, signIn, status };
}

function moveClock(ms: number) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

describe("a sign-in", () => {
  test("leads to the page that was asked for", async () => {
    const { signIn, status } = await given();
    expect(await status()).toBe(401);
    expect((await signIn(`${PULL}?record=1`)).headers.get("location")).toBe(`${PULL}?record=1`);
    expect(await status()).toBe(200);
  });

  test.each(["//other.example/", "/\\other.example", "https://other.example/"])(
    "does not lead to %s",
    async (next) => {
      const { signIn } = await given();
      expect((await signIn(next)).headers.get("location")).toBe("/");
    },
  );

  test.each([
    ["without a state", (back) => back.searchParams.delete("state")],
    [
      "with another id in its state",
      (back, state) => back.searchParams.set("state", state.replace(/^.{4}/, "xxxx")),
    ],
    [
      "with another page in its state",
      (back, state) => back.searchParams.set("state", state.replace(/\..*/, ".Lw")),
    ],
    ["in another browser", (_back, _state, cookies) => cookies.clear()],
    ["after ten minutes", () => moveClock(601_000)],
  ])("is refused %s", async (_, spoil) => {
    const { begin, visit, status, cookies } = await given();
    const back = await begin();
    spoil(back, back.searchParams.get("state"), cookies);
    expect([(await visit(back.href)).status, await status()]).toEqual([401, 401]);
  });

  test("that is cancelled offers another, for the same page", async () => {
    const { begin, visit } = await given();
    const back = await begin();
    back.searchParams.delete("code");
    const html = await (await visit(back.href)).text();
    expect(html).toContain("cancelled");
    expect(html).toContain(`/auth/sign-in?next=${encodeURIComponent(PULL)}`);
  });

  test("in each of two tabs leads to that tab's page", async () => {
    const { begin, visit } = await given();
    const [first, second] = [await begin(PULL), await begin("/records")];
    expect((await visit(first.href)).headers.get("location")).toBe(PULL);
    expect((await visit(second.href)).headers.get("location")).toBe("/records");
  });
});

describe("a session", () => {
  test("ends after eight hours, even if the browser keeps its cookie and GitHub its token", async () => {
    const { github, signIn, status } = await given();
    await signIn();
    for (const caller of github.tokens.values()) caller.expiresAt = undefined;
    moveClock(7.9 * HOUR);
    expect(await status()).toBe(200);
    moveClock(0.2 * HOUR);
    expect(await status()).toBe(401);
  });

  test("that was signed out cannot be used through a copy of its cookie", async () => {
    const { signIn, visit, status, cookie } = await given();
    await signIn();
    const headers = { cookie: cookie() };
    const signOut = (origin: string) => visit("/auth/sign-out", { method: "POST", headers: { origin } });
    expect([(await signOut("http://other.example")).status, await status()]).toEqual([403, 200]);
    expect((await signOut(ORIGIN)).status).toBe(303);
    await signIn();
    await signOut(ORIGIN);
    expect((await visit(PULL, { headers })).status).toBe(401);
    await signIn();
    expect(await status()).toBe(200);
  });

  test("whose cookie was altered is none", async () => {
    const { signIn, status, cookies } = await given();
    await signIn();
    const sealed = cookies.get("signoff-session");
    cookies.set("signoff-session", sealed.slice(0, 20) + (sealed[20] === "A" ? "B" : "A") + sealed.slice(21));
    expect(await status()).toBe(401);
  });
});

describe("an export during which D1 fails", () => {
  /** Lets `allowed` queries that match through, and fails the rest. */
  function failQueries(matches: RegExp, allowed = 0) {
    const { DB } = env;
    let left = allowed;
    const prepare = (sql: string) =>
      DB.prepare(matches.test(sql) && left-- <= 0 ? sql.replace("FROM", "FROM broken,") : sql);
    env.DB = { prepare, batch: (statements) => DB.batch(statements) };
    onTestFinished(() => void Object.assign(env, { DB }));
  }

  test.each([
    ["/records.csv?kind=signoff", /AS cursor/],
    ["/records.json?kind=signoff", /AS cursor/],
    ["/signers.csv", /GROUP BY s.signer/],
    [`${PULL}/export`, /FROM blobs/],
  ])("%s gets an error, and no file", async (path, query) => {
    const { signIn, visit } = await given();
    await signIn();
    expect((await visit(path)).status).toBe(200);
    failQueries(query);
    const { status, headers } = await visit(path);
    expect([status, headers.get("content-disposition")]).toEqual([500, null]);
  });

  test("after its first megabytes were sent breaks off, and says so", async () => {
    const { signIn, visit } = await given(
      Array.from({ length: 11 }, (_, index) => `${index} `.repeat(450_000)),
    );
    await signIn();
    // The first ten texts take two queries, one for their lists of chunks and one for the chunks.
    failQueries(/FROM blobs/, 2);
    const response = await visit(`${PULL}/export`);
    const received: string[] = [];
    const sink = new WritableStream({ write: (text) => void received.push(text) });
    await expect(response.body.pipeThrough(new TextDecoderStream()).pipeTo(sink)).rejects.toThrow();
    expect(received.join("").slice(-INCOMPLETE.length)).toBe(INCOMPLETE);
  });
});

test("cron counts new records, with nobody looking", async () => {
  await given();
  await cron();
  expect(await env.DB.prepare("SELECT signer FROM signoffs").first("signer")).toBe("owner");
});
