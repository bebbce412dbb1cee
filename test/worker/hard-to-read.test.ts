import { Command } from "commander";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { register } from "../../src/cli/check.ts";
import { PullPage } from "../../src/dashboard/pages/pull-page.tsx";
import { CheckNames } from "../../src/dashboard/queries/checks.ts";
import { StandIn } from "../stand-in/stand-in.ts";
import { givenApproved, givenPull, givenRepository, MINUTE } from "./given.ts";
import { APPROVED, checkOn, PENDING, shown, verdictText } from "./published.ts";
import {
  addServiceRepository,
  config,
  HALF_TICKED,
  openTested,
  POLICY,
  POLICY_PATH,
  SIGNOFF,
} from "./service-repository.ts";

// What GitHub will not show, or does not tell, must neither keep a check green nor keep a merge out of the record.

const failQueries = ({ path }) => (path === "/graphql" ? "server-error" : undefined);

describe("in Actions", () => {
  async function givenPublished(policy: string) {
    // Well in the past, since the command reads the real clock.
    const github = new StandIn({ now: () => Date.parse("2024-03-01T12:00:00Z") });
    const pull = await openTested(await addServiceRepository(github, { [POLICY_PATH]: policy }));
    pull.review("owner", SIGNOFF);
    vi.stubGlobal("fetch", github.fetch);
    vi.stubEnv("GITHUB_TOKEN", github.actionsToken());
    const spies = (["log", "error"] as const).map((name) => vi.spyOn(console, name).mockReturnValue());
    onTestFinished(() => {
      vi.unstubAllGlobals();
      vi.unstubAllEnvs();
      for (const spy of spies) spy.mockRestore();
      expect(github.unknownRoutes).toEqual([]);
    });
    function job() {
      const program = new Command();
      register(program);
      return program.parseAsync(["check", pull.url, "--publish", "--api-url", github.apiUrl], {
        from: "user",
      });
    }
    await job();
    return { github, pull, job, status: () => pull.repository.statuses.at(-1)?.state };
  }

  test("a job that cannot read the pull request takes the approval back, until the next one can", async () => {
    const { github, pull, job, status } = await givenPublished(`check-name: gate\n${POLICY}`);
    const copy = pull.comment("writer", verdictText(pull));
    const { body } = copy;
    github.fault = failQueries;
    await expect(job()).rejects.toThrow("502");
    expect([shown(pull), status(), copy.body]).toEqual([PENDING, "pending", body]);
    expect(verdictText(pull)).toContain("502");

    github.fault = undefined;
    await job();
    expect([shown(pull), status()]).toEqual([APPROVED, "success"]);
  });

  test("under `advise` it changes only the comment", async () => {
    const { github, pull, job, status } = await givenPublished(`mode: advise\n${POLICY}`);
    github.fault = failQueries;
    await expect(job()).rejects.toThrow("502");
    expect([shown(pull), status()]).toEqual([{ check: undefined, comments: ["PENDING"] }, undefined]);
  });

  test("a deleted policy leaves nothing green", async () => {
    const { pull, job, status } = await givenPublished(`check-name: gate\n${POLICY}`);
    await pull.repository.commit("main", { [POLICY_PATH]: null });
    await expect(job()).rejects.toThrow("has no");
    expect([shown(pull), status()]).toEqual([{ check: "cancelled", comments: [] }, "error"]);
  });
});

describe("the record", () => {
  const entries = ({ worker, pull }) =>
    worker
      .ledgerOf(pull)
      .records()
      .map(({ entry }) => entry)
      .filter(({ kind }) => kind !== "verdict");

  test.each([true, false])(
    "has the merge of a pull request that cannot be read (delivered: %s)",
    async (told) => {
      const given = await givenPull();
      const { worker, github, pull } = given;
      worker.onCall = (_object, _url, init) => {
        if (String(init?.body).includes("query Pull(")) throw new Error("The connection was lost.");
      };
      await pull.merge("maintainer");
      if (!told) {
        github.outbox.length = 0;
        await worker.cron();
      }
      await worker.settle();
      await worker.pass(9 * MINUTE);
      expect(entries(given)).toMatchObject([{ kind: "merge", by: "maintainer", verdict: "PENDING" }]);
      expect(checkOn(pull)).toBe("cancelled");
    },
  );

  test("cautions against an approval when its signer posted again just before the merge", async () => {
    const { worker, pull } = await givenApproved();
    pull.review("owner", HALF_TICKED);
    await pull.merge("maintainer");
    await worker.settle();
    const ledger = worker.ledgerOf(pull);
    const { head, records } = JSON.parse(await ledger.export());
    const about = {
      repository: pull.repository.name,
      pr: pull.number,
      title: "",
      texts: {},
      evaluation: null,
    };
    const history = {
      ...about,
      head,
      records,
      breaks: [],
      uncheckedRecords: 0,
      shown: ledger.latestVerdict(),
    };
    const page = String(await PullPage({ login: null, history, checks: new CheckNames([]) }));
    expect(page).toContain("after the last verdict, and the merge came before a new one");
  });

  test("has a dismissal just before the merge, although the first look at it fails", async () => {
    const given = await givenApproved();
    const { worker, pull, signoff } = given;
    worker.onCall = (_object, url) => {
      if (url.includes("/compare/")) throw new Error("The connection was lost.");
    };
    signoff.dismiss("writer");
    await pull.push(config("api:3"));
    await pull.merge("maintainer");
    await worker.settle();
    worker.onCall = undefined;
    await worker.pass(MINUTE);
    expect(entries(given).map(({ action, kind }) => action ?? kind)).toEqual([
      "written",
      "dismissed",
      "merge",
    ]);
  });
});

test("a role that the token may not ask for is waited for", async () => {
  const { worker, github, pull } = await givenPull();
  const { fetch } = github;
  vi.spyOn(github, "fetch").mockImplementation(async (url, init) =>
    String(url).endsWith("/permission")
      ? Response.json({ message: "Must have push access to view collaborator permission." }, { status: 403 })
      : fetch(url, init),
  );
  pull.review("owner", SIGNOFF);
  await worker.settle();
  expect(checkOn(pull)).toBe("in_progress");
  expect(JSON.stringify(pull.repository.checkRun(pull.head).output)).toContain("push access");
});

test("cron finds that the layer below was rewound, so that an exempt layer now brings a guarded file", async () => {
  const { worker, github, repository } = await givenRepository();
  const lower = await openTested(repository, { files: { "notes.txt": "Lower" } });
  await lower.push(config("api:2"));
  const upper = await openTested(repository, { base: lower.branch, files: { "more.txt": "Upper" } });
  repository.stack([lower, upper]);
  for (let round = 0; round < 2; round++) {
    await worker.settle();
    await worker.pass(2 * MINUTE);
    await worker.cron();
  }
  await worker.pass(2 * MINUTE);
  expect(checkOn(upper)).toBe("success");

  await repository.rewind(lower.branch);
  github.outbox.length = 0;
  await worker.cron();
  await worker.pass(2 * MINUTE);
  expect(checkOn(upper)).toBe("in_progress");
});
