import { createPrivateKey } from "node:crypto";
import { afterEach, describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { apiUrlOf, graphqlUrlOf, serverUrlOf } from "../../src/github/api-url.ts";
import { GitHubApp } from "../../src/github/app.ts";
import { CALL_TIMEOUT_MS, tokenClient } from "../../src/github/client.ts";
import { MAX_ITEMS, PAGE_SIZE } from "../../src/github/page-sizes.ts";
import { fetchOutside } from "../../src/github/read/outside-fetch.ts";
import { failedDeliveries, redeliver } from "../../src/worker/cron.ts";
import { connected } from "../stand-in/connected.ts";

const NOW = Date.parse("2026-12-01T12:00:00Z");
const inSeconds = (seconds) => new Date(NOW + seconds * 1000).toISOString();

/** A client whose every call gets the same reply. */
function answering(body, status = 200, headers = {}) {
  const clock = { now: NOW };
  const fetch = vi.fn(async (_url, _init) => Response.json(body, { status, headers }));
  const client = tokenClient("secret", { apiUrl: "http://127.0.0.1:9", fetch, now: () => clock.now });
  return { client, fetch, clock };
}

afterEach(() => vi.useRealTimers());

describe("an evaluation's reader", () => {
  test("starts no time limit for a call or a download that waits for a connection", async () => {
    vi.useFakeTimers();
    const open = { now: 0, most: 0 };
    async function fetch(_url, { signal }) {
      open.most = Math.max(open.most, ++open.now);
      await new Promise((resolve) => setTimeout(resolve, 10_000));
      open.now--;
      signal.throwIfAborted();
      return new Response(null, { status: 204 });
    }
    const reader = tokenClient("secret", { apiUrl: "http://127.0.0.1:9", fetch }).reader();
    const calls = Array.from({ length: 15 }, () => [
      reader.send("GET /meta"),
      fetchOutside(reader.fetch, new URL("http://127.0.0.1:9/storage"), { maxBytes: 1 }),
    ]);
    await vi.advanceTimersByTimeAsync(61_000);
    await Promise.all(calls.flat());
    expect(open).toEqual({ now: 0, most: 5 });
  });

  test("stops a reply that has no end", async () => {
    const fetch = async () =>
      new Response(new ReadableStream({ pull: (out) => out.enqueue(new Uint8Array(2 ** 20)) }));
    const reader = tokenClient("secret", { apiUrl: "http://127.0.0.1:9", fetch }).reader();
    await expect(reader.send("GET /meta")).rejects.toThrow("over 24 MB");
  });
});

test.each([
  ["https://github.com", "https://api.github.com", "https://api.github.com/graphql"],
  ["https://acme.ghe.com", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"],
  ["https://git.test:8443", "https://git.test:8443/api/v3", "https://git.test:8443/api/graphql"],
  ["https://api.test", "https://api.test/api/v3", "https://api.test/api/graphql"],
])("%s has its APIs at %s and %s", (server, api, graphql) => {
  expect([apiUrlOf(server), graphqlUrlOf(api), serverUrlOf(api)]).toEqual([api, graphql, server]);
});

test("a call names the product and the API's version", async () => {
  const { client, fetch } = answering({});
  await client.send("GET /a");
  expect(fetch.mock.calls[0][1].headers).toMatchObject({
    "user-agent": expect.stringMatching(/^signoff-bot/),
    "x-github-api-version": "2022-11-28",
    authorization: "Bearer secret",
  });
});

describe("a rate limit", () => {
  const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(NOW / 1000 + 900) };
  const secondary = { message: "You have exceeded a secondary rate limit." };

  test.each([
    ["retry-after first", {}, 403, { ...spent, "retry-after": "7" }, 7],
    ["the reset once nothing remains", {}, 403, spent, 900],
    ["a minute where quota remains", secondary, 403, { ...spent, "x-ratelimit-remaining": "5" }, 60],
    ["a minute where the reset is past", {}, 403, { ...spent, "x-ratelimit-reset": "1" }, 60],
    ["a minute for a bare 429", {}, 429, {}, 60],
    ["GraphQL's, sent as 200", { errors: [{ type: "RATE_LIMITED", message: "Spent" }] }, 200, spent, 900],
    ["GraphQL's secondary one, with no type", { errors: [secondary] }, 200, { "retry-after": "30" }, 30],
  ])("is obeyed: %s", async (_, body, status, headers, seconds) => {
    const { client } = answering(body, status, headers);
    await expect(client.partialGraphql("{ a }", {})).rejects.toMatchObject({
      kind: "awaited",
      details: { retryAt: inSeconds(seconds) },
    });
  });

  test("stops all calls until it ends", async () => {
    const { client, fetch, clock } = answering({}, 429);
    const call = () => expect(client.send("GET /a")).rejects.toThrow(/rate limit/);
    await call();
    await call();
    expect([fetch.mock.calls.length, client.retryAt]).toEqual([1, inSeconds(60)]);
    clock.now += 60_000;
    await call();
    expect(fetch).toHaveBeenCalledTimes(2);
  });

  test("on getting a token holds the installation's client", async () => {
    const { github, client } = await connected();
    github.fault = () => "secondary-limit";
    await expect(client.send("GET /repos/example/bench")).rejects.toMatchObject({ kind: "awaited" });
    expect(client.retryAt).toBe(inSeconds(60));
  });

  test("is not read into an error that quotes those words", async () => {
    const errors = [{ type: "NOT_FOUND", path: ["a"], message: "No file 'rate limit'." }];
    const { client } = answering({ data: { a: null }, errors });
    expect(await client.partialGraphql("{ a }", {})).toMatchObject({ errors });
  });
});

describe("a failure", () => {
  test.each([
    [500, "awaited"],
    [401, "awaited"],
    [403, "unreadable"],
    [422, "unreadable"],
  ])("with status %i is %s, and never null", async (status, kind) => {
    const { client } = answering({ message: "No." }, status);
    await expect(client.restOrNull("GET /a/{id}", { id: 7 }, z.unknown())).rejects.toMatchObject({
      kind,
      message: `GitHub answered ${status} to GET /a/7: No.`,
    });
  });

  test("names the permission that is missing", async () => {
    const { client } = answering({ message: "No" }, 403, { "x-accepted-github-permissions": "actions=read" });
    await expect(client.send("GET /a")).rejects.toThrow("it needs actions=read");
  });

  test.each([
    ["an error beside data", { data: { a: [] }, errors: [{ message: "Slow", path: ["a"] }] }, "awaited"],
    ["an error and no data", { data: null, errors: [{ message: "Timed out" }] }, "awaited"],
    ["nothing", {}, "awaited"],
    ["a null in a list", { data: { a: [null] } }, "awaited"],
    [
      "a refusal",
      { data: { a: [] }, errors: [{ type: "FORBIDDEN", message: "", path: ["a"] }] },
      "unreadable",
    ],
    [
      "a field that the server lacks",
      { errors: [{ message: "No a", path: ["query", "a"], extensions: { code: "undefinedField" } }] },
      "unreadable",
    ],
  ])("is seen in a GraphQL 200 with %s", async (_, body, kind) => {
    const schema = z.object({ a: z.array(z.string()) });
    await expect(answering(body).client.graphql("{ a }", {}, schema)).rejects.toMatchObject({ kind });
  });

  test("to answer ends at the time limit", async () => {
    vi.useFakeTimers();
    const { client, fetch } = answering({});
    fetch.mockImplementation(
      (_, { signal }) =>
        new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason))),
    );
    const refused = expect(client.send("GET /a")).rejects.toThrow(
      "did not answer GET /a: the request timed out",
    );
    await vi.advanceTimersByTimeAsync(CALL_TIMEOUT_MS);
    await refused;
  });
});

describe("a list", () => {
  const link = { link: '<http://127.0.0.1:10/a?page=2>; rel="next"' };

  test("without end is refused, and its links never take the token to another host", async () => {
    const { client, fetch } = answering([1], 200, link);
    await expect(client.list("GET /a", {}, z.array(z.number()))).rejects.toMatchObject({
      kind: "unreadable",
    });
    expect(fetch.mock.calls.map(([url]) => new URL(url).port)).toEqual(
      Array(MAX_ITEMS / PAGE_SIZE).fill("9"),
    );
  });

  test("whose second page breaks off is a failure, not a short list", async () => {
    const { client, fetch } = answering([1], 200, link);
    fetch.mockResolvedValueOnce(Response.json([1], { headers: link }));
    fetch.mockResolvedValueOnce(new Response("[2, 3", { headers: { "content-type": "application/json" } }));
    await expect(client.list("GET /a", {}, z.array(z.number()))).rejects.toMatchObject({ kind: "awaited" });
  });
});

describe("the App", () => {
  test.each([
    ["PKCS#1", (pem) => pem],
    ["PKCS#8", (pem) => createPrivateKey(pem).export({ type: "pkcs8", format: "pem" })],
    ["one line", (pem) => pem.replaceAll("\n", "\\n")],
  ])("takes its key as %s, and backdates its token by a minute", async (_, convert) => {
    const { github } = await connected();
    const fetch = vi.fn(github.fetch);
    const options = { appId: github.app.id, apiUrl: github.apiUrl, now: github.now, fetch };
    await new GitHubApp({ ...options, privateKey: convert(github.app.privateKey) }).client.send("GET /app");
    const { iat } = JSON.parse(
      Buffer.from(fetch.mock.calls[0][1].headers.authorization.split(".")[1], "base64url"),
    );
    expect(Math.abs(NOW / 1000 - iat - 60)).toBeLessThan(10);
  });

  test("names the setting that is wrong", () => {
    expect(() => new GitHubApp({ appId: "Iv1.abc", privateKey: "" })).toThrow("GITHUB_APP_ID");
    expect(() => new GitHubApp({ appId: 1, privateKey: "words" })).toThrow("GITHUB_PRIVATE_KEY");
  });

  test("keeps a token for most of its hour, and drops one that is revoked", async () => {
    const { github, client, clock } = await connected();
    const call = () => client.send("GET /repos/example/bench");
    const minted = () => github.calls.filter(({ path }) => path.endsWith("/access_tokens")).length;
    await call();
    clock.now += 57 * 60_000;
    await call();
    expect(minted()).toBe(1);
    clock.now += 2 * 60_000;
    await call();
    expect(minted()).toBe(2);
    github.tokens.clear();
    await expect(call()).rejects.toMatchObject({ status: 401 });
    await call();
    expect(minted()).toBe(3);
  });

  test("does not take a refused token for something that is absent", async () => {
    const { app } = await connected();
    const removed = app.installation(1);
    await expect(removed.restOrNull("GET /repos/example/bench", {}, z.unknown())).rejects.toThrow(
      "access_tokens",
    );
  });
});

test("failed deliveries are grouped by guid across pages, and asked for again by their exact id", async () => {
  const { github, app, clock } = await connected({ installed: false });
  github.webhook = () => new Response(null, { status: 202 });
  for (let count = 0; count < 123; count++) github.enqueueDelivery("push", {});
  const [old, fixed, lost] = github.outbox;
  github.lose(old);
  clock.now += 1000;
  for (const delivery of [fixed, lost, lost]) github.lose(delivery);
  await github.deliver(fixed);
  await github.deliverAll();
  const failed = await failedDeliveries(app.client, inSeconds(1));
  expect(failed).toEqual([{ id: String(2n ** 61n + 3n), guid: lost.guid, event: "push", attempts: 2 }]);
  await redeliver(app.client, failed[0].id);
  expect(github.outbox).toEqual([lost]);
});
