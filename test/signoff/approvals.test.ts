import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/engine/evaluate.ts";
import { tokenClient } from "../../src/github/client.ts";
import { gitHubPull } from "../../src/github/read/github-pull.ts";
import { many } from "../stand-in/connected.ts";
import { MODES } from "../stand-in/git/memory-git.ts";
import type { Pull, PullOptions } from "../stand-in/world/pull.ts";
import { packs } from "../support/packs.ts";
import { givenRepository } from "../worker/given.ts";
import { checkOn } from "../worker/published.ts";
import {
  CHECKLIST,
  CODEOWNERS_PATH,
  CONFIG_PATH,
  config,
  HALF_TICKED,
  openTested,
  POLICY,
  POLICY_PATH,
  SIGNOFF,
} from "../worker/service-repository.ts";

// Each history is judged twice: by the Worker, which saw every step, and as the command does, with no memory.

const CHECKS = {
  APPROVED: "success",
  "NOT REQUIRED": "success",
  REJECTED: "failure",
  PENDING: "in_progress",
};
const TWO_OWNERS = { [CODEOWNERS_PATH]: "/config/ @owner @writer\n" };

async function given(files = {}, options: Partial<PullOptions> = {}, prepare?) {
  const { worker, github, repository } = await givenRepository(files);
  await prepare?.(repository);
  const pull = await openTested(repository, options);
  function asTheCommand(token = github.userToken("maintainer")) {
    const client = tokenClient(token, { apiUrl: github.apiUrl, fetch: github.fetch });
    const now = new Date(worker.now()).toISOString();
    return evaluate(
      gitHubPull(client, { repository: repository.name, number: pull.number }, { now }).evidence,
      { packs },
    );
  }
  async function is(verdict: keyof typeof CHECKS, says = "") {
    await worker.settle();
    const evaluation = await asTheCommand();
    const said = JSON.stringify([evaluation.hints, evaluation.checks.flatMap(({ findings }) => findings)]);
    expect([evaluation.verdict, checkOn(pull)], said).toEqual([verdict, CHECKS[verdict]]);
    expect(said).toContain(says);
    return evaluation;
  }
  return { worker, github, repository, pull, is, asTheCommand };
}

async function signed(...args: Parameters<typeof given>) {
  const world = await given(...args);
  const signoff = world.pull.review("owner", SIGNOFF);
  await world.is("APPROVED");
  return { ...world, signoff };
}

describe("a signer's newest statement counts", () => {
  test.each<[string, (pull: Pull) => unknown, string]>([
    [
      "a dismissed request for changes",
      (pull) => pull.review("owner", "No", "CHANGES_REQUESTED").dismiss("writer"),
      "dismissed",
    ],
    ["a dismissed second sign-off", (pull) => pull.review("owner", SIGNOFF).dismiss("writer"), "dismissed"],
    [
      "a dismissed inline sign-off",
      (pull) => pull.inline("owner", SIGNOFF, pull.review("owner", "")).review.dismiss("writer"),
      "dismissed",
    ],
    [
      "a refusal that someone edits away",
      (pull) => pull.comment("owner", HALF_TICKED).edit("writer", "Thanks"),
      "edited",
    ],
    [
      "a refusal that someone deletes",
      (pull) => pull.comment("owner", HALF_TICKED).delete("writer"),
      "deleted",
    ],
  ])("%s brings no older sign-off back", async (_, act, kind) => {
    const { pull, is } = await signed();
    act(pull);
    expect((await is("PENDING")).hintDetails).toContainEqual(
      expect.objectContaining({ kind, login: "owner", by: "writer", at: expect.any(String) }),
    );
    pull.comment("owner", "/signoff confirm");
    await is("PENDING");
    pull.comment("owner", SIGNOFF);
    await is("APPROVED");
  });

  test.each([
    ["with an item declined", HALF_TICKED],
    ["blank", CHECKLIST],
    ["with an item declined and no opening phrase", HALF_TICKED.replace(/.*/, "On second thoughts:")],
  ])("the checklist posted again %s blocks, until the signer deletes it", async (_, body) => {
    const { pull, is, signoff } = await signed();
    const second = pull.comment("owner", body);
    signoff.edit("owner", `${SIGNOFF}\nA typo is fixed.`);
    await is("REJECTED");
    second.delete("owner");
    await is("APPROVED");
  });

  test("a deleted remark holds nothing up, if the Worker saw its text", async () => {
    const { pull, worker, asTheCommand } = await signed();
    pull.comment("owner", "Use the token abc [here](https://example.com).").delete("writer");
    await worker.settle();
    expect([checkOn(pull), (await asTheCommand()).verdict]).toEqual(["success", "PENDING"]);
  });

  test("a deleted remark does not cover for a deleted refusal", async () => {
    const { pull, is } = await signed();
    pull.comment("owner", "Hello").delete("writer");
    pull.comment("owner", HALF_TICKED).delete("writer");
    pull.comment("owner", "Hello again").delete("writer");
    await is("PENDING", "deleted");
  });

  test("a refusal that is edited into a remark and then deleted is lost", async () => {
    const { pull, is } = await signed();
    const refusal = pull.comment("owner", HALF_TICKED);
    refusal.edit("writer", "Hello");
    refusal.delete("writer");
    await is("PENDING", "deleted");
  });

  test("an older checklist blocks if its signer unticks an item in it", async () => {
    const { pull, is, signoff } = await signed();
    pull.comment("owner", SIGNOFF);
    signoff.edit("owner", HALF_TICKED);
    await is("REJECTED");
    signoff.edit("owner", HALF_TICKED.replace(/.*/, "Without the opener:"));
    await is("REJECTED");
    signoff.edit("writer", SIGNOFF);
    await is("REJECTED");
  });

  test("remarks, edited by anyone, and a plain approval that a push dismissed change nothing", async () => {
    const { pull, is } = await signed();
    pull.comment("owner", "Thansk").edit("writer", "Thanks");
    pull.review("owner", "").dismiss("author", { byPush: true });
    await is("APPROVED");
  });

  test("a signer may edit their sign-off, and then change their login", async () => {
    const { github, pull, is, signoff } = await signed({ [CODEOWNERS_PATH]: "/config/ @owner @renamed\n" });
    signoff.edit("owner", `${SIGNOFF}\nOne more note.`);
    await is("APPROVED");
    github.renameUser("owner", "renamed");
    pull.label("ready");
    await is("APPROVED");
  });
});

describe("an item that another owner declines", () => {
  test.each([
    ["as it is", () => {}, "REJECTED"],
    ["dismissed", (post) => post.dismiss("maintainer"), "REJECTED"],
    ["ticked by someone else", (post) => post.edit("owner", SIGNOFF), "REJECTED"],
    [
      "followed by a request for changes",
      (post) => post.pull.review("writer", "", "CHANGES_REQUESTED"),
      "REJECTED",
    ],
    [
      "stale",
      (post) => post.pull.push(config("api:3")).then(() => post.pull.review("owner", SIGNOFF)),
      "REJECTED",
    ],
    [
      "rewritten by someone else, and erased from the history",
      (post) => {
        post.edit("owner", CHECKLIST);
        post.revisions[0].body = null;
      },
      "PENDING",
    ],
  ] as const)("holds the pull request up when it is %s, until they sign", async (_, act, verdict) => {
    const { pull, is } = await signed(TWO_OWNERS);
    await act(pull.review("writer", HALF_TICKED));
    await is(verdict, "`writer`");
    pull.comment("writer", SIGNOFF);
    await is("APPROVED");
  });

  test("can be overridden, and does not block if a visitor or the author declines it", async () => {
    const { pull, is } = await signed(
      { [CODEOWNERS_PATH]: "/config/ @owner @writer @author @visitor\n" },
      {},
      ({ roles }) => roles.set("author", "write"),
    );
    for (const login of ["visitor", "author"]) pull.comment(login, HALF_TICKED);
    await is("APPROVED");
    pull.review("writer", HALF_TICKED, "CHANGES_REQUESTED");
    await is("REJECTED");
    pull.comment("maintainer", "/signoff override template The migration is harmless");
    await is("APPROVED");
  });

  test("is found behind a crowd, at a bounded cost", async () => {
    const { github, pull, is, asTheCommand } = await signed({ [CODEOWNERS_PATH]: "/docs/ @owner\n" });
    for (let index = 0; index < 45; index++) pull.comment(`visitor${index}`, SIGNOFF);
    pull.comment("writer", HALF_TICKED);
    await is("REJECTED", "`writer`");
    const before = github.calls.length;
    await asTheCommand();
    expect(github.calls.slice(before).filter(({ path }) => path.includes("/collaborators"))).toHaveLength(31);
  });
});

describe("who may sign", () => {
  test.each(["read", "triage"] as const)(
    "not an owner with the %s role, unless the policy says so",
    async (role) => {
      const { repository, pull, is } = await given({}, {}, ({ roles }) => roles.set("owner", role));
      pull.review("owner", SIGNOFF);
      await is("REJECTED", "write access");
      await repository.commit("main", {
        [POLICY_PATH]: POLICY.replace("codeowner: {}", "codeowner: { with: { write-access: false } }"),
      });
      await is("APPROVED");
    },
  );

  test("an outsider's token cannot ask for roles, so its verdict waits", async () => {
    const { github, pull, asTheCommand } = await signed();
    expect((await asTheCommand(github.userToken("outsider"))).verdict).toBe("PENDING");
    pull.comment("owner", HALF_TICKED);
    pull.comment("maintainer", "/signoff override template Fine");
    const { verdict, checks } = await asTheCommand(github.userToken("outsider"));
    expect([verdict, checks.filter(({ blocks }) => blocks)]).toEqual(["PENDING", []]);
  });

  test("the verdict names a way out where the author is the only owner", async () => {
    const { pull, is } = await given({}, { author: "owner" });
    await is("PENDING", "author-may-sign");
    for (const login of ["owner", "writer"]) {
      pull.comment(login, SIGNOFF);
      const { checks } = await is("REJECTED", "author-may-sign");
      expect(JSON.stringify(checks)).not.toMatch(/Ask (`@owner`|someone else)/);
    }
  });

  test("the verdict warns of a bad CODEOWNERS line only if it would have matched", async () => {
    const { is } = await signed({ [CODEOWNERS_PATH]: "/docs/ writer\n/config/ writer\n" });
    const { findings } = (await is("APPROVED")).checks.find(({ id }) => id === "codeowner");
    expect(findings).toMatchObject([{ level: "warn", path: CODEOWNERS_PATH, line: 2 }]);
  });
});

describe("an override", () => {
  test("counts before and after a flood of visitors' lines", async () => {
    const { pull, is } = await given();
    pull.comment("maintainer", "/signoff override all Urgent\nThe site is down.");
    pull.comment(
      "visitor",
      Object.keys(many(120, (index) => [`/signoff override c${index} x`, ""])).join("\n"),
    );
    for (let index = 0; index < 35; index++) pull.comment(`visitor${index}`, "/signoff override all x");
    const { overrides, hints } = await is("APPROVED");
    expect([overrides.map(({ reason }) => reason), hints.length]).toEqual([
      ["Urgent\nThe site is down."],
      10,
    ]);
  });

  test.each(["review", "inline"])("in a dismissed %s does not count", async (kind) => {
    const { pull, is } = await given();
    const post = pull[kind]("maintainer", "/signoff override all Urgent");
    await is("APPROVED");
    (post.review ?? post).dismiss();
    await is("PENDING");
  });
});

describe("no sign-off is needed", () => {
  const BOT = "updater[bot]";
  const exempt = { [POLICY_PATH]: POLICY.replace("required:\n", `required:\n  exempt-authors: ${BOT}\n`) };

  test("from an exempt bot, until a person pushes", async () => {
    const { pull, is } = await given(exempt, { author: BOT });
    await pull.push(config("api:3"));
    await is("NOT REQUIRED");
    await pull.push(config("api:4"), "writer");
    await pull.rebase();
    await is("PENDING", "`writer` pushed");
  });

  test("where the log of pushes is hidden, only if deliveries told of every push", async () => {
    const { worker, pull, asTheCommand } = await given(exempt, { author: BOT, fork: true }, (repository) => {
      repository.private = true;
    });
    await pull.push(config("api:3"));
    await worker.settle();
    expect([checkOn(pull), (await asTheCommand(worker.github.actionsToken())).verdict]).toEqual([
      "success",
      "PENDING",
    ]);
    await pull.push(config("api:4"), "writer");
    worker.github.outbox.length = 0;
    await pull.push(config("api:5"));
    await worker.settle();
    expect(checkOn(pull)).toBe("in_progress");
  });

  test.each(["\n", "\r", "\u2028"])("but a path with %j in it is guarded", async (mark) => {
    const { is } = await given({}, { files: { [`config/a${mark}b/${mark}c.yaml`]: "a: 1\n" } });
    await is("PENDING");
  });
});

describe("a sign-off goes stale", () => {
  const yaml = (mine: string, theirs = "1") => ({
    [CONFIG_PATH]: `api:\n  mine: ${mine}\n  kept: 1\ndb:\n  theirs: ${theirs}\n`,
  });

  test.each([
    ["3.10", "3.1"],
    ['"false"', "false"],
    ["!Ref X", "!ImportValue X"],
    ["12345678901234567890", "12345678901234567891"],
    ["on", '"on"'],
    ["1 # noqa", "1"],
    ["1", "1\r"],
  ])("when a merge from the base also turns %j into %j", async (before, after) => {
    const { repository, pull, is } = await signed(yaml("0"), { files: yaml(before) });
    await repository.commit("main", yaml("0", "2"));
    await pull.mergeBase(yaml(before, "2"));
    await is("APPROVED");
    await repository.commit("main", yaml("0", "3"));
    await pull.mergeBase(yaml(after, "3"));
    await is("REJECTED", "is stale");
  });

  test.each([
    ["a new entry's bytes", "- note: A\n- note: B\n- note: 3.1\n"],
    ["the order of old entries", "- note: B\n- note: A\n- note: 3.10\n"],
    ["a comment", "- note: A\n- note: B\n# skip\n- note: 3.10\n"],
  ])("when %s changes in an append-only list", async (_, text) => {
    const files = { ...config("api:2"), "changes.yaml": "- note: A\n- note: B\n- note: 3.10\n" };
    const { pull, is } = await signed({ "changes.yaml": "- note: A\n- note: B\n" }, { files });
    await pull.push({ "changes.yaml": text });
    await is("REJECTED", "changes.yaml");
  });

  test.each([
    ["plain", "not executable"],
    ["link", "a symbolic link"],
  ])("when an executable file becomes a %s one", async (kind, says) => {
    const files = { "config/run.sh": { mode: MODES.executable, content: "true" } };
    const { pull, is } = await signed({}, { files });
    await pull.push({ "config/run.sh": { mode: MODES[kind] } });
    await is("REJECTED", `\`config/run.sh\` is now ${says}`);
  });

  test("not when the target branch changes a mode, unless the merge undoes that", async () => {
    const { repository, pull, is } = await signed();
    await repository.commit("main", { [CONFIG_PATH]: { mode: MODES.executable } });
    await pull.mergeBase({ [CONFIG_PATH]: { mode: MODES.executable } });
    await is("APPROVED");
    await pull.push({ [CONFIG_PATH]: { mode: MODES.plain } });
    await is("REJECTED", "not executable");
  });

  test.each([10, 600_000])("when a byte that is not UTF-8 changes, after %i others", async (size) => {
    const data = (byte: number) => ({
      "config/data": Buffer.concat([Buffer.alloc(size, "a"), Buffer.of(byte)]),
    });
    const { pull, is } = await signed({}, { files: data(0xfe) });
    await pull.push(data(0xff));
    await is("REJECTED", "edited differently");
  });

  test("when the last of many files changes", async () => {
    const { pull, is } = await signed(
      {},
      { files: many(80, (index) => [`config/${100 + index}.txt`, `${index}`]) },
    );
    await pull.push({ "config/179.txt": "other" });
    await is("REJECTED", "179.txt");
  });

  test("when the target branch is rewound, until the signer confirms", async () => {
    const { repository, pull, is } = await signed({}, {}, (each) =>
      each.commit("main", { "config/secret": "x" }),
    );
    await repository.commit("main", { "other.txt": "x" });
    await repository.rewind("main");
    await is("APPROVED");
    await repository.rewind("main");
    await is("REJECTED", "`config/secret` is now added too");
    pull.comment("owner", "/signoff confirm");
    await is("APPROVED");
  });

  test("in the Worker, when the target branch takes a commit that a later one had undone", async () => {
    const { worker, repository, pull, is } = await given(
      {},
      { files: { ...config("api:2"), "config/limits": "1" } },
    );
    const first = pull.head;
    await pull.push({ "config/limits": null });
    pull.review("owner", SIGNOFF);
    await is("APPROVED");
    await repository.moveBranch("main", first);
    pull.repository.addRun({ workflow: "test.yml", commit: pull.head, jobs: [{ name: "unit" }] });
    await worker.settle();
    expect(checkOn(pull)).toBe("failure");
  });

  test.each([true, false])("when GitHub moves the review to a force push (seen before: %s)", async (seen) => {
    const { worker, pull, is } = await given();
    pull.inline("owner", "A remark", pull.review("owner", SIGNOFF));
    if (seen) await is("APPROVED");
    else worker.github.outbox.length = 0;
    await pull.rebase(config("api:3"));
    pull.moveReviewsToHead();
    pull.repository.addRun({ workflow: "test.yml", commit: pull.head, jobs: [{ name: "unit" }] });
    await is("REJECTED", "is stale");
    await pull.push(config("api:2"));
    await is("APPROVED");
  });
});

describe("the newest executed result of each job decides", () => {
  const failed = {
    jobs: [{ name: "unit (1)" }, { name: "unit (2)", conclusion: "failure" }, { name: "lint" }],
  };

  test.each([
    ["skips it", { jobs: [{ name: "unit", conclusion: "skipped" }, { name: "lint" }] }],
    [
      "skips one leg",
      { jobs: [{ name: "unit (1)" }, { name: "unit (2)", conclusion: "skipped" }, { name: "lint" }] },
    ],
    ["fails to start", { failsToStart: true }],
  ])("a job fails, and a later run %s", async (_, later) => {
    const { repository, pull, is } = await signed();
    const run = (options) => repository.addRun({ workflow: "test.yml", commit: pull.head, ...options });
    run(failed);
    run(later);
    await is("REJECTED");
    run({ jobs: failed.jobs.map(({ name }) => ({ name })) });
    await is("APPROVED");
  });
});
