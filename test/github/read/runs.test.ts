import { strToU8, Zip, ZipDeflate, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { MAX_ARTIFACT_BYTES, MAX_UNZIPPED_BYTES, unzipTexts } from "../../../src/github/read/artifacts.ts";
import { ReadCache } from "../../../src/github/read/read-cache.ts";
import { connected } from "../../stand-in/connected.ts";

async function opened(options = {}) {
  const world = await connected();
  const pull = await world.repository.open({ author: "ada", files: { a: "1" }, ...options });
  const addRun = (run = {}) => world.repository.addRun({ workflow: "test.yml", commit: pull.head, ...run });
  return { ...world, pull, addRun, evidence: world.read(pull).evidence };
}

const jobsNamed = (count) => Array.from({ length: count }, (_, index) => ({ name: `job ${index}` }));
const notFound = () => Response.json({ message: "Not Found" }, { status: 404 });

describe("runs", () => {
  test.each([{}, { fork: true }, { fork: true, branch: "main" }])(
    "are found by commit (%o)",
    async (options) => {
      const { pull, addRun, evidence } = await opened(options);
      const runs = [addRun()];
      for (const text of ["2", "3", "4"]) runs.push(addRun({ commit: await pull.push({ a: text }) }));
      addRun({ workflow: "other.yml" });
      const wanted = runs.slice(1);
      const found = await evidence.runsOn(
        "test.yml",
        wanted.map(({ commit }) => commit),
      );
      expect(found.map(({ id }) => Number(id)).sort()).toEqual(wanted.map(({ id }) => id));
    },
  );

  test("are found under another branch's name, when the pull request's own has no green one", async () => {
    const { pull, addRun, evidence } = await opened();
    const stacked = addRun({ branch: "below" });
    const commits = [pull.head, await pull.push({ a: "2" }), await pull.push({ a: "3" })];
    expect(await evidence.runsOn("test.yml", commits)).toMatchObject([{ id: String(stacked.id) }]);
  });

  test("include another branch's later failure on a commit that was green", async () => {
    const { pull, addRun, evidence } = await opened();
    const runs = [addRun(), addRun({ branch: "beside", jobs: [{ name: "unit", conclusion: "failure" }] })];
    const commits = [pull.head, await pull.push({ a: "2" }), await pull.push({ a: "3" })];
    const found = await evidence.runsOn("test.yml", commits);
    expect(found.map(({ id }) => Number(id)).sort()).toEqual(runs.map(({ id }) => id));
  });

  test("that were dispatched are found by title, from the pull request's opening on", async () => {
    const { addRun, evidence } = await opened();
    const event = "workflow_dispatch";
    addRun({ event, title: "Try #1" }).createdAt = "2026-01-01T00:00:00Z";
    addRun({ event, title: "Try #2" });
    const run = addRun({ event, title: "Try #1" });
    expect(await evidence.dispatchedRuns("test.yml", "#1")).toMatchObject([{ id: String(run.id) }]);
  });

  test("past the 1,000 that GitHub lists are refused", async () => {
    const { pull, addRun, evidence } = await opened();
    for (let count = 0; count < 1001; count++) addRun();
    await expect(evidence.runsOn("test.yml", [pull.head])).rejects.toThrow("There are 1001 workflow runs");
  });

  test("are found by commit where the branch's name has had more than GitHub lists", async () => {
    const { repository, pull, addRun, evidence } = await opened();
    for (let count = 0; count < 1001; count++) addRun({ commit: repository.tip(), branch: pull.branch });
    const run = addRun();
    const commits = [pull.head, await pull.push({ a: "2" }), await pull.push({ a: "3" })];
    expect(await evidence.runsOn("test.yml", commits)).toMatchObject([{ id: String(run.id) }]);
  });

  test("that do not exist are none", async () => {
    const { pull, evidence } = await opened();
    expect(await evidence.runsOn("absent.yml", [pull.head])).toEqual([]);
    expect([await evidence.run("1"), await evidence.run("../1")]).toEqual([null, null]);
  });

  test.each([
    ["a 403", ({ github }) => delete github.permissions.actions, "unreadable"],
    ["a 404 for all of Actions", ({ replace }) => replace(/\/actions\//, notFound), "unreadable"],
    ["a 404 for the second page", ({ replace }) => replace(/\/runs\?.*\bpage=2/, notFound), "awaited"],
  ])("are not none after %s", async (_, spoil, kind) => {
    const world = await opened();
    for (let count = 0; count < 101; count++) world.addRun();
    spoil(world);
    await expect(world.evidence.runsOn("test.yml", [world.pull.head])).rejects.toMatchObject({ kind });
  });
});

describe("jobs", () => {
  test("are read across pages and attempts, and again only after a re-run", async () => {
    const { pull, addRun, read, callsOf } = await opened();
    const run = addRun({ jobs: jobsNamed(250) });
    const cache = new ReadCache();
    async function readJobs() {
      const { evidence } = read(pull, { cache });
      return evidence.jobs((await evidence.run(String(run.id))).id);
    }
    expect(await readJobs()).toHaveLength(250);
    expect(await callsOf(readJobs)).toHaveLength(1);
    run.rerun([{ name: "job 0", conclusion: "failure" }]);
    expect((await readJobs()).filter(({ name }) => name === "job 0")).toMatchObject([
      { attempt: 1, conclusion: "success" },
      { attempt: 2, conclusion: "failure" },
    ]);
  });

  test("that change between pages are awaited", async () => {
    const { github, addRun, evidence } = await opened();
    const run = addRun({ jobs: jobsNamed(150) });
    github.fault = () => void run.jobs.shift();
    await expect(evidence.jobs(String(run.id))).rejects.toMatchObject({ kind: "awaited" });
  });
});

describe("an artifact", () => {
  async function uploaded() {
    const world = await opened();
    const run = world.addRun({ artifacts: { results: { "a/scores.json": "[1]", "log.txt": "Noise" } } });
    const [{ id }] = await world.evidence.artifacts(String(run.id));
    return { ...world, run, download: () => world.evidence.artifactFiles(id, ".json") };
  }

  test("is fetched from its storage without our token", async () => {
    const { replace, download } = await uploaded();
    const sent = [];
    replace(
      /\/zip$|\/storage\//,
      ({ headers, redirect }) => void sent.push([headers.has("authorization"), redirect]),
    );
    expect(await download()).toEqual({ "a/scores.json": "[1]" });
    expect(sent).toEqual([
      [true, "manual"],
      [false, "manual"],
    ]);
  });

  test("that has expired is unreadable", async () => {
    const { run, download } = await uploaded();
    run.artifacts[0].expired = true;
    await expect(download()).rejects.toMatchObject({
      kind: "unreadable",
      message: expect.stringContaining("expired"),
    });
  });

  test.each([
    [
      "a link that has run out",
      () => new Response(null, { status: 403 }),
      "awaited",
      /could not be downloaded/,
    ],
    [
      "a further redirect",
      () => Response.redirect("http://127.0.0.1:9/"),
      "awaited",
      /could not be downloaded/,
    ],
    [
      "too many bytes",
      () => new Response(new Uint8Array(MAX_ARTIFACT_BYTES + 1)),
      "unreadable",
      /than 16 MB/,
    ],
    [
      "a zip that is none",
      () => new Response("{}", { headers: { "content-type": "application/zip" } }),
      "unreadable",
      /cannot be unzipped/,
    ],
  ])("is not empty after %s", async (_, reply, kind, message) => {
    const { replace, download } = await uploaded();
    replace(/\/storage\//, reply);
    await expect(download()).rejects.toMatchObject({ kind, message: expect.stringMatching(message) });
  });

  test.each([
    ['attachment; filename="scores.json"', { "scores.json": "[2]" }],
    ["attachment; filename=log.txt", {}],
    ["", { "artifact.json": "[2]" }],
  ])("that was not zipped is one file (%s)", async (disposition, files) => {
    const { replace, download } = await uploaded();
    replace(/\/storage\//, () => new Response("[2]", { headers: { "content-disposition": disposition } }));
    expect(await download()).toEqual(files);
  });
});

describe("a zip", () => {
  const blank = (bytes) => new Uint8Array(bytes).fill(32);
  const DIRECTORY_ENTRY = Buffer.from("PK\x01\x02");

  test("that was written as a stream, with its sizes after each file, is read", () => {
    const texts = {
      "a.json": JSON.stringify(Array.from({ length: 20_000 }, (_, n) => `é${n}`)),
      "b.json": "",
    };
    const chunks = [];
    const zip = new Zip((_, chunk) => chunks.push(chunk));
    for (const [name, text] of Object.entries({ "log.txt": "Noise", ...texts })) {
      const file = new ZipDeflate(name);
      zip.add(file);
      file.push(strToU8(text), true);
    }
    zip.end();
    expect(unzipTexts(Buffer.concat(chunks), ".json")).toEqual(texts);
  });

  test("is held to its size once unzipped, counting only the files that are wanted", () => {
    const half = blank(MAX_UNZIPPED_BYTES / 2);
    const zip = zipSync({ "a.json": half, "b.json": half, "c.txt": blank(1) }, { level: 1 });
    expect(Object.keys(unzipTexts(zip, ".json"))).toEqual(["a.json", "b.json"]);
    expect(() => unzipTexts(zip, "")).toThrow("holds more than 16 MB");
  });

  test("that understates its size is refused, not cut off", () => {
    const zip = Buffer.from(zipSync({ "a.json": blank(MAX_UNZIPPED_BYTES + 1) }, { level: 1 }));
    zip.writeUInt32LE(10, 22);
    zip.writeUInt32LE(10, zip.lastIndexOf(DIRECTORY_ENTRY) + 24);
    expect(() => unzipTexts(zip, ".json")).toThrow("holds more than 16 MB");
  });

  test("that broke off, or lacks a file that it lists, is refused", () => {
    const zip = Buffer.from(zipSync({ "a.json": blank(9) }));
    expect(() => unzipTexts(zip.subarray(0, -30), ".json")).toThrow("cannot be unzipped");
    zip.write("b", zip.indexOf("a.json"));
    expect(() => unzipTexts(zip, ".json")).toThrow("lacks a file");
  });
});
