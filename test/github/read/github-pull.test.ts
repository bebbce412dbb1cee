import { describe, expect, test } from "vitest";
import { MAX_FILE_BYTES } from "../../../src/core/evidence/facts.ts";
import { ReadCache } from "../../../src/github/read/read-cache.ts";
import { connected, many } from "../../stand-in/connected.ts";

describe("the pull request", () => {
  test("is described with the target branch's tip, the default branch's and the merge base", async () => {
    const { repository, read } = await connected();
    const mergeBase = repository.tip();
    await repository.commit("release", { VERSION: "1" });
    const pull = await repository.open({
      author: "tool[bot]",
      files: { a: "1" },
      fork: true,
      labels: ["sweep"],
    });
    const main = await repository.commit("main", { b: "2" });
    pull.retarget("release");
    pull.unlabel("sweep");
    const { evidence } = read(pull);
    expect(await evidence.pull()).toMatchObject({
      author: "tool[bot]",
      headRepository: "tool[bot]/bench",
      baseRef: "release",
      labels: [],
      head: pull.head,
      mergeBase,
      rulesCommit: repository.tip("release"),
      policyCommit: main,
      retargetedAt: new Date(pull.timeline[1].at).toISOString(),
    });
    expect((await evidence.labelEvents()).map(({ label, added }) => [label, added])).toEqual([
      ["sweep", true],
      ["sweep", false],
    ]);
  });

  test("still shows its change once merged", async () => {
    const { repository, read } = await connected();
    const pull = await repository.open({ author: "ada", files: { a: "1" } });
    await pull.merge();
    expect((await read(pull).evidence.change(pull.head)).files).toMatchObject([
      { path: "a", status: "added" },
    ]);
  });

  test("that does not exist is unreadable", async () => {
    const { repository, read } = await connected();
    await expect(read({ repository, number: 9 }).evidence.pull()).rejects.toMatchObject({
      kind: "unreadable",
      status: 404,
    });
  });

  test("is read in full across pages", async () => {
    const { repository, read } = await connected();
    const pull = await repository.open({ author: "ada", files: { a: "1" } });
    const review = pull.review("bo", "Notes");
    for (let count = 0; count < 205; count++) {
      pull.comment("bo", `Comment ${count}`);
      pull.review("bo", `Review ${count}`);
      pull.inline("bo", `Inline ${count}`, review);
      pull.label(`label-${count}`);
    }
    const { evidence } = read(pull);
    expect(await evidence.posts()).toHaveLength(2 + 3 * 205);
    expect((await evidence.pull()).labels).toHaveLength(205);
    expect(await evidence.labelEvents()).toHaveLength(205);
  });
});

describe("files", () => {
  test("that are asked for together cost one call, and none the next time", async () => {
    const { repository, read, callsOf } = await connected({ files: { "a/one": "1", "a/b/two": "2" } });
    const pull = await repository.open({ author: "ada", files: { "a/one": "changed" } });
    const cache = new ReadCache();
    async function readAll() {
      const { file, tree, history } = read(pull, { cache }).evidence;
      const base = repository.tip();
      const found = await Promise.all([
        file(base, "a/one"),
        file(pull.head, "a/one"),
        file(base, "absent"),
        file(base, "a"),
        tree(base, "a/"),
        tree(base, "absent"),
        history(pull.head, "a/one"),
      ]);
      expect(found).toMatchObject([
        { text: "1" },
        { text: "changed" },
        null,
        null,
        [{ path: "a/b/two" }, { path: "a/one" }],
        [],
        [{ commit: pull.head }, { commit: base }],
      ]);
    }
    expect(await callsOf(readAll)).toHaveLength(1);
    expect(await callsOf(readAll)).toHaveLength(0);
  });

  test("are whole when GraphQL cuts them, and have no text when binary or too large", async () => {
    const long = `${"é".repeat(400_000)}end`;
    const files = { long, binary: new Uint8Array([1, 0, 2]), huge: "x".repeat(MAX_FILE_BYTES + 1) };
    const { repository, read } = await connected({ files });
    const { file } = read(await repository.open({ author: "ada" })).evidence;
    const texts = await Promise.all(
      Object.keys(files).map(async (path) => (await file(repository.tip(), path))?.text),
    );
    expect(texts).toEqual([long, null, null]);
  });

  test("are listed to any depth", async () => {
    const { repository, read } = await connected({
      files: { "a/b/c/d/e/deep": "1", "a/top": "2", other: "3" },
    });
    const { tree } = read(await repository.open({ author: "ada" })).evidence;
    const paths = async (folder) => (await tree(repository.tip(), folder)).map(({ path }) => path);
    expect(await paths("a")).toEqual(["a/b/c/d/e/deep", "a/top"]);
    expect(await paths("")).toEqual(["a/b/c/d/e/deep", "a/top", "other"]);
  });

  test("at a missing commit are unreadable, not absent, and spare the reads beside them", async () => {
    const { repository, read } = await connected();
    const { file, tree, history } = read(await repository.open({ author: "ada" })).evidence;
    const gone = "9".repeat(40);
    const results = await Promise.allSettled([
      file(gone, "a"),
      tree(gone, "a"),
      history(gone, "a"),
      file(repository.tip(), "README.md"),
    ]);
    const refused = { reason: { kind: "unreadable" } };
    expect(results).toMatchObject([refused, refused, refused, { value: { text: "Bench\n" } }]);
  });
});

describe("past GitHub's caps", () => {
  test("3,001 files are all listed", async () => {
    const { repository, read } = await connected();
    const pull = await repository.open({
      author: "ada",
      files: { ...many(3000, (n) => [`data/${n}`, `${n}`]), "README.md": null },
    });
    const { files } = await read(pull).evidence.change(pull.head);
    expect(files).toHaveLength(3001);
    expect(files).toContainEqual({ path: "README.md", status: "removed" });
  });

  test("1,600 renames keep both names", async () => {
    const { repository, read } = await connected({ files: many(1600, (n) => [`old/${n}`, `${n}`]) });
    const moves = { ...many(1600, (n) => [`old/${n}`, null]), ...many(1600, (n) => [`new/${n}`, `${n}`]) };
    const pull = await repository.open({ author: "ada", files: moves });
    const { files } = await read(pull).evidence.change(pull.head);
    expect(files).toHaveLength(1600);
    expect(files.every(({ path, previousPath }) => previousPath === path.replace("new", "old"))).toBe(true);
  });

  test("251 commits are all listed, oldest first", async () => {
    const { repository, read } = await connected();
    const pull = await repository.open({ author: "ada", files: { a: "0" } });
    const ids = [pull.head];
    for (let count = 1; count < 251; count++) ids.push(await pull.push({ a: `${count}` }));
    const reading = read(pull);
    expect((await reading.evidence.commits()).map(({ id }) => id)).toEqual(ids);
    expect((await reading.published()).checkRuns).toBeUndefined();
  });

  test("a tree that GitHub cuts off is refused, not taken for the whole", async () => {
    const { repository, read, replace } = await connected();
    const pull = await repository.open({ author: "ada", files: many(300, (n) => [`data/${n}`, "x"]) });
    replace(/\/git\/trees\//, () => Response.json({ tree: [], truncated: true }));
    const { change, tree } = read(pull).evidence;
    await expect(change(pull.head)).rejects.toThrow("more files than GitHub lists");
    await expect(tree(pull.head, "")).rejects.toThrow("more files than GitHub lists");
  });

  test.each([
    [2001, "at most 2000 are read"],
    [101, "listed only 0 of 101"],
  ])("%i commits of which GitHub lists too few are refused", async (total_commits, message) => {
    const { repository, read, replace } = await connected();
    const pull = await repository.open({ author: "ada" });
    const comparison = {
      merge_base_commit: { sha: repository.tip() },
      total_commits,
      commits: [],
      files: [],
    };
    replace(/\/compare\//, () => Response.json(comparison));
    await expect(read(pull).evidence.commits()).rejects.toThrow(message);
  });

  test("more than 20,000 files are refused", async () => {
    const { repository, read } = await connected();
    const pull = await repository.open({ author: "ada", files: many(20_001, (n) => [`data/${n}`, "x"]) });
    await expect(read(pull).evidence.change(pull.head)).rejects.toMatchObject({ kind: "unreadable" });
  });
});

describe("people", () => {
  test("have their exact role", async () => {
    const { repository, read } = await connected({
      roles: { ada: "maintain", bo: "triage", cy: "admin" },
      private: true,
    });
    const { role } = read(await repository.open({ author: "ada" })).evidence;
    expect(await Promise.all(["Ada", "bo", "cy", "di"].map(role))).toEqual([
      "maintain",
      "triage",
      "admin",
      "none",
    ]);
  });

  test("with a custom role have the one that it builds on", async () => {
    const { repository, read, replace } = await connected();
    replace(/\/permission$/, () => Response.json({ permission: "read", role_name: "release-admin" }));
    expect(await read(await repository.open({ author: "ada" })).evidence.role("ada")).toBe("read");
  });

  test("are not turned away by a team that vanishes between pages", async () => {
    const { github, repository, read } = await connected();
    github.teams.set("example/qa", [...Array.from({ length: 120 }, (_, n) => `ada-${n}`), "ada"]);
    const { membership } = read(await repository.open({ author: "ada" })).evidence;
    github.fault = () => void (github.calls.length > 2 && github.teams.clear());
    await expect(membership("example/qa", "ada")).rejects.toMatchObject({ kind: "awaited" });
  });

  test("are members by their whole login, and a team that cannot be read is hidden", async () => {
    const { github, repository, read } = await connected();
    github.teams.set("example/qa", [...Array.from({ length: 120 }, (_, n) => `ada-${n}`), "Ada"]);
    const { membership } = read(await repository.open({ author: "ada" })).evidence;
    expect(await membership("example/qa", "ada")).toBe("member");
    expect(await membership("example/qa", "ad")).toBe("not-member");
    expect(await membership("example/gone", "ada")).toBe("hidden");
    delete github.permissions.members;
    expect(await membership("example/qa", "ada")).toBe("hidden");
    github.fault = () => "server-error";
    await expect(membership("example/qa", "ada")).rejects.toMatchObject({ kind: "awaited" });
  });
});
