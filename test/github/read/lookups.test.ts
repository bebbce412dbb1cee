import { afterEach, describe, expect, test, vi } from "vitest";
import { imageExists } from "../../../src/github/read/images.ts";
import { NO_FACTS } from "../../../src/github/read/kept-facts.ts";
import { OUTSIDE_TIMEOUT_MS } from "../../../src/github/read/outside-fetch.ts";
import { ReadCache } from "../../../src/github/read/read-cache.ts";
import { connected, many } from "../../stand-in/connected.ts";

afterEach(() => vi.useRealTimers());

async function withUpstream(options = {}) {
  const world = await connected();
  const files = { "guides/a.md": "Guide" };
  const upstream = await world.github.addRepository("other/recipes", { files, installed: false, ...options });
  const pull = await world.repository.open({ author: "ada" });
  return { ...world, upstream, pull, evidence: world.read(pull).evidence };
}

describe("another repository", () => {
  test("is read without the App being installed, and its default branch afresh each time", async () => {
    const { upstream, pull, read } = await withUpstream();
    const cache = new ReadCache();
    const guide = async () =>
      (await read(pull, { cache }).evidence.upstreamFile(upstream.name, "HEAD", "guides/a.md")).text;
    expect(await guide()).toBe("Guide");
    await upstream.commit("main", { "guides/a.md": "Newer" });
    expect(await guide()).toBe("Newer");
  });

  test("has its pull request read with all its files, and as merged once it is", async () => {
    const { upstream, evidence } = await withUpstream();
    const linked = await upstream.open({ author: "bo", files: many(150, (n) => [`f${n}`, `${n}`]) });
    const before = await evidence.linkedPull(upstream.name, 1);
    expect([before.state, before.commit, before.paths.length]).toEqual(["open", linked.head, 150]);
    await linked.merge();
    expect(await evidence.linkedPull(upstream.name, 1)).toMatchObject({
      state: "merged",
      commit: upstream.tip(),
    });
    for (const number of [2, 2 ** 31]) expect(await evidence.linkedPull(upstream.name, number)).toBeNull();
  });

  test.each([false, true])(
    "that is private is unreadable, not empty (App installed: %s)",
    async (installed) => {
      const { upstream, evidence } = await withUpstream({ private: true, installed });
      await upstream.open({ author: "bo" });
      const results = await Promise.allSettled([
        evidence.linkedPull(upstream.name, 1),
        evidence.upstreamFile(upstream.name, "HEAD", "guides/a.md"),
        evidence.upstreamTree(upstream.name, "HEAD", "guides"),
      ]);
      expect(results).toMatchObject(Array(3).fill({ reason: { kind: "unreadable" } }));
    },
  );
});

describe("an image", () => {
  const challenge = (realm) =>
    new Response(null, { status: 401, headers: { "www-authenticate": `Bearer realm="${realm}"` } });

  test("is looked for by tag or digest, with the registry's own token and never ours", async () => {
    const { github, evidence } = await withUpstream();
    github.images.add("images.test/team/engine:v1").add("images.test/team/engine@sha256:ab");
    const references = ["v1", "sha256:ab", "v2", "../v1"];
    const found = await Promise.all(
      references.map((each) => evidence.imageExists("images.test", "team/engine", each)),
    );
    expect(found).toEqual([true, true, false, false]);
  });

  test.each([
    ["a.cloud.test", "https://a.cloud.test/token", true],
    ["registry.forge.test", "https://forge.test/token", true],
    ["a.cloud.test", "https://b.cloud.test/token", false],
    ["a.cloud.test", "https://a.cloud.test:8443/token", false],
    ["a.cloud.test", "http://a.cloud.test/token", false],
  ])("on %s with its token service at %s: asked is %s", async (host, realm, asked) => {
    const send = vi.fn(async (_url) => challenge(realm));
    await expect(imageExists(send, host, "engine", "v1")).rejects.toMatchObject({ kind: "unreadable" });
    expect(send.mock.calls.some(([url]) => url === realm)).toBe(asked);
  });

  test.each([
    [503, "awaited"],
    [429, "unreadable"],
    [307, "unreadable"],
    [403, "unreadable"],
  ])("is not called missing after a %i, and no redirect is followed", async (status, kind) => {
    const send = vi.fn(async (_url, _init) => new Response(null, { status }));
    await expect(imageExists(send, "images.test", "engine", "v1")).rejects.toMatchObject({ kind });
    expect(send.mock.calls).toMatchObject([[expect.any(String), { redirect: "manual" }]]);
  });

  test.each([
    [429, {}],
    [403, {}],
    [503, { "cf-mitigated": "challenge" }],
  ])(
    "is not called missing when Docker Hub turns us away with %i, and an earlier yes stands",
    async (status, headers) => {
      const { github, pull, read, replace, clock } = await withUpstream();
      let kept = NO_FACTS;
      const exists = async (tag) => {
        const reading = read(pull, { kept });
        clock.now += 1000;
        return reading.evidence
          .imageExists("docker.io", "team/engine", tag)
          .finally(() => (kept = reading.kept()));
      };
      github.images.add("docker.io/team/engine:v1").add("docker.io/team/engine:deleted");
      expect([await exists("v1"), await exists("deleted")]).toEqual([true, true]);
      github.images.delete("docker.io/team/engine:deleted");
      expect(await exists("deleted")).toBe(false);

      replace(/manifests/, (request) =>
        request.headers.has("authorization") ? new Response(null, { status, headers }) : undefined,
      );
      expect(await exists("v1")).toBe(true);
      for (const tag of ["v2", "deleted"])
        await expect(exists(tag)).rejects.toMatchObject({ kind: "unreadable" });
    },
  );

  test("whose registry sends without end is refused", async () => {
    const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536)) });
    const send = async () => new Response(endless);
    await expect(imageExists(send, "images.test", "engine", "v1")).rejects.toThrow("sent more than 1 MB");
  });

  test("whose registry stalls is awaited at the time limit", async () => {
    vi.useFakeTimers();
    const send = async (_, { signal }) =>
      new Response(
        new ReadableStream({
          start: (stream) => signal.addEventListener("abort", () => stream.error(signal.reason)),
        }),
      );
    const refused = expect(imageExists(send, "images.test", "engine", "v1")).rejects.toThrow("timed out");
    await vi.advanceTimersByTimeAsync(OUTSIDE_TIMEOUT_MS);
    await refused;
  });
});
