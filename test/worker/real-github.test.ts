import { describe, expect, test } from "vitest";
import * as z from "zod";
import { connected, many } from "../stand-in/connected.ts";
import { givenApproved, givenPull, givenRepository, MINUTE } from "./given.ts";
import { APPROVED, checkOn, shown, UNSIGNED } from "./published.ts";
import { CODEOWNERS_PATH, config, openTested, runTests, SIGNOFF } from "./service-repository.ts";

const answering = (errors: object[], data: object) => () => Response.json({ data, errors });

describe("nulls in lists", () => {
  test("change no verdict", async () => {
    const { worker, github, pull } = await givenPull({}, { labels: ["bug"] });
    github.nullNodes = true;
    const signoff = pull.review("owner", SIGNOFF);
    await worker.settle();
    expect(shown(pull)).toEqual(APPROVED);
    signoff.dismiss("maintainer");
    github.outbox.length = 0;
    await worker.cron();
    await worker.settle();
    expect(checkOn(pull)).not.toBe("success");
  });

  test.each([
    ["NOT_FOUND", ["labels", "nodes", 0], 0],
    [undefined, ["timelineItems", "nodes", 3, "label"], 0],
    ["SERVICE_UNAVAILABLE", ["reviews", "nodes", 0], 1],
    ["NOT_FOUND", ["reviews", "nodes", 0, "body"], 1],
  ])("with the error %s at %j, %i errors count", async (type, path, count) => {
    const { client, replace } = await connected();
    replace(/graphql/, answering([{ type, path, message: "Gone." }], {}));
    expect((await client.partialGraphql("query { viewer { id } }", {})).errors).toHaveLength(count);
  });
});

test("a node that an earlier reply named, and that a lagging one does not know, is waited for", async () => {
  const { repository, read, replace } = await connected();
  const pull = await repository.open({ author: "author" });
  pull.comment("owner", SIGNOFF).edit("writer", "Changed");
  const missing = answering([{ type: "NOT_FOUND", path: ["f0"], message: "No such node." }], { f0: null });
  let queries = 0;
  replace(/graphql/, () => (++queries > 1 ? missing() : undefined));
  await expect(read(pull).evidence.posts()).rejects.toMatchObject({ kind: "awaited" });
});

test("an unsigned merge that only the target branch shows so far is not called NOT REQUIRED", async () => {
  const { worker, github, pull } = await givenPull();
  github.lag = { pull: 20_000 };
  pull.label("ready");
  await worker.pass(MINUTE);
  const [labelled] = github.outbox;
  await pull.merge();
  await github.deliver(labelled);
  await worker.pass(2 * MINUTE);
  expect(checkOn(pull)).toBe("cancelled");
});

describe("reads that are too big", () => {
  test.each([{ maxQuerySize: 700 }, { maxPageSize: 30 }, { maxPageSize: 5 }])(
    "with %j, the last of 40 comments still counts",
    async (limit) => {
      const { worker, github, pull } = await givenPull();
      Object.assign(github, limit);
      for (let index = 0; index < 39; index++) pull.comment("writer", `Note ${index}`);
      pull.comment("owner", SIGNOFF);
      await worker.settle();
      expect(shown(pull)).toEqual(APPROVED);
    },
  );

  test("a comparison is read in smaller pages", async () => {
    const { github, repository, read } = await connected();
    const pull = await repository.open({ author: "author" });
    for (let index = 0; index < 11; index++) await pull.push({ "notes.txt": String(index) });
    github.maxPageSize = 5;
    expect(await read(pull).evidence.commits()).toHaveLength(12);
  });

  test("a batch of files is split until it fits", async () => {
    const files = many(50, (index) => [`file-${index}`, `text ${index}`]);
    const { github, repository, read } = await connected({ files });
    const { evidence } = read(await repository.open({ author: "author" }));
    github.maxQuerySize = 200;
    const found = await Promise.all(Object.keys(files).map((path) => evidence.file(repository.tip(), path)));
    expect(found.map((file) => file?.text)).toEqual(Object.values(files));
  });

  test("an outage ends the splitting after a few calls", async () => {
    const { github, repository, read, callsOf } = await connected();
    const { evidence } = read(await repository.open({ author: "author" }));
    github.fault = ({ path }) => (path === "/graphql" ? "server-error" : undefined);
    const readAll = () =>
      Promise.all(Array.from({ length: 60 }, (_, index) => evidence.file(repository.tip(), `file-${index}`)));
    expect(await callsOf(() => expect(readAll()).rejects.toThrow("502"))).toHaveLength(7);
  });

  test("130 jobs are listed where a page of 100 always gets 502", async () => {
    const { github, repository, read } = await connected();
    const pull = await repository.open({ author: "author" });
    const jobs = Array.from({ length: 130 }, (_, index) => ({ name: `job ${index}` }));
    const run = repository.addRun({ workflow: "sweep.yml", commit: pull.head, jobs });
    github.maxPageSize = 30;
    expect(await read(pull).evidence.jobs(String(run.id))).toMatchObject(jobs);
  });

  test("a page that fails half way through a list loses and repeats nothing", async () => {
    const roles = many(130, (index) => [`user-${index}`, "write"]);
    const { github, client } = await connected({ roles: roles as Record<string, "write"> });

    const logins = [];
    const names = { owner: "example", repo: "bench" };
    const route = "GET /repos/{owner}/{repo}/collaborators";
    for await (const page of client.pages(route, names, z.array(z.object({ login: z.string() })))) {
      logins.push(...page.map(({ login }) => login));
      github.maxPageSize = 30;
    }
    expect(logins).toEqual(Object.keys(roles));
  });
});

test("an IP allow list is named, and is not taken for a hidden team or a missing permission", async () => {
  const { repository, read, replace } = await connected();
  const { evidence } = read(await repository.open({ author: "author" }));
  const message =
    "The `example` organization has an IP allow list enabled, and your address is not permitted.";
  replace(/graphql/, answering([{ type: "FORBIDDEN", path: ["f0"], message }], { f0: null }));
  replace(/\/repos\//, () => Response.json({ message }, { status: 403 }));
  for (const ask of [
    () => evidence.membership("example/team", "ada"),
    () => evidence.commitStatuses(repository.tip()),
  ])
    await expect(ask()).rejects.toThrow("The IP allow list of `example` refuses this address");
});

test("an App from before `statuses: write` keeps working, and cron says what it lacks", async () => {
  const { worker, github, pull } = await givenPull();
  delete github.permissions.statuses;
  pull.review("owner", SIGNOFF);
  await worker.cron();
  await worker.settle();
  expect(shown(pull)).toEqual(APPROVED);
  expect(worker.logged("permissions.missing")).toMatchObject([{ missing: "statuses: write" }]);
});

describe("stacked pull requests", () => {
  /** The lower layer makes `writer` the code owner, and the upper one changes a guarded file. */
  async function givenLayers() {
    const given = await givenRepository();
    const { repository, worker } = given;
    const lower = await openTested(repository, { files: { [CODEOWNERS_PATH]: "/config/ @writer\n" } });
    const upper = await openTested(repository, { base: lower.branch, files: config("api:3") });
    await worker.settle();
    expect(checkOn(upper)).toBe("success");
    return { ...given, lower, upper };
  }

  test("an approval ends when the layer below is rewound", async () => {
    const { worker, repository, lower, upper } = await givenLayers();
    repository.stack([lower, upper]);
    await upper.push({ "notes.txt": "Upper" });
    await lower.push({ "config/extra.yaml": "extra: true\n" });
    await upper.mergeBase();
    runTests(upper);
    upper.review("owner", SIGNOFF);
    await worker.settle();
    expect(checkOn(upper)).toBe("success");
    await worker.pass(2 * MINUTE);
    await repository.rewind(lower.branch);
    await worker.settle();
    await worker.pass(MINUTE);
    expect(checkOn(upper)).toBe("failure");
  });

  test("an upper layer needs a sign-off from an owner of the stack's base", async () => {
    const { worker, repository, lower, upper } = await givenLayers();
    repository.stack([lower, upper]);
    await worker.settle();
    expect(shown(upper)).toEqual(UNSIGNED);
    upper.review("writer", SIGNOFF);
    await worker.settle();
    expect(checkOn(upper)).not.toBe("success");
    upper.review("owner", SIGNOFF);
    await worker.settle();
    expect(shown(upper)).toEqual(APPROVED);

    await repository.commit("main", { [CODEOWNERS_PATH]: "/config/ @maintainer\n" });
    await worker.settle();
    expect(checkOn(upper)).not.toBe("success");
  });

  test("the exemption ends at once, even if the API does not show the stack yet", async () => {
    const { worker, github, repository, lower, upper } = await givenLayers();
    github.lag = 30_000;
    repository.stack([lower, upper]);
    await worker.settle();
    expect(checkOn(upper)).not.toBe("success");
    await worker.pass(2 * MINUTE);
    expect(checkOn(upper)).toBe("in_progress");
  });

  test("cron finds that a layer has left its stack", async () => {
    const { worker, repository, lower, upper } = await givenLayers();
    repository.stack([lower, upper]);
    await worker.settle();
    await worker.pass(MINUTE);
    repository.unstack([lower, upper]);
    await worker.cron();
    await worker.settle();
    expect(checkOn(upper)).toBe("success");
  });

  test("a server that does not know stacks works as before", async () => {
    const { worker, github, pull } = await givenApproved();
    github.knowsStacks = false;
    await pull.push(config("api:3"));
    await worker.cron();
    await worker.settle();
    expect(checkOn(pull)).toBe("failure");
    expect([...worker.logged("evaluation.failed"), ...worker.logged("survey.failed")]).toEqual([]);
  });
});
