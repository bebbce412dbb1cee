import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Clone } from "../../src/git/clone.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

const FILES = { "top.txt": "1", "a/b/deep é.txt": "2", "a/side.txt": "3", "ab/other.txt": "4" };

function opened() {
  const repository = temporaryRepository(FILES);
  const clone = new Clone(repository.directory);
  onTestFinished(() => clone.close());
  return { ...repository, clone, first: repository.git("rev-parse", "HEAD") };
}

test.each([
  ["", ["a/b/deep é.txt", "a/side.txt", "ab/other.txt", "top.txt"]],
  ["a", ["a/b/deep é.txt", "a/side.txt"]],
  ["a/b/", ["a/b/deep é.txt"]],
  ["top.txt", []],
  ["absent", []],
  ["../a", []],
])("the files below %j", async (folder, paths) => {
  const { clone, git, first } = opened();
  expect(await clone.tree(first, folder)).toEqual(
    paths.map((path) => ({ path, blob: git("rev-parse", `${first}:${path}`) })),
  );
});

test("a submodule is no file", async () => {
  const { clone, git, first } = opened();
  git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},a/b/module`);
  git("commit", "--message", "Add a module");
  const head = await clone.resolve("HEAD");
  expect(await clone.tree(head, "a/b")).toEqual(await clone.tree(first, "a/b"));
  expect(await clone.file(head, "a/b/module")).toBeNull();
});

test("content that the clone lacks is an error, not an absent file", async () => {
  const { clone, git, first, directory } = opened();
  const blob = git("rev-parse", `${first}:a/side.txt`);
  rmSync(join(directory, ".git/objects", blob.slice(0, 2), blob.slice(2)));
  await expect(clone.file(first, "a/side.txt")).rejects.toThrow("lacks the content of `a/side.txt`");
  await expect(clone.file("1".repeat(40), "a/side.txt")).rejects.toThrow("has no commit");
  expect(await clone.file(first, "a/ide.txt")).toBeNull();
});

test("a change of one commit, and of several", async () => {
  const { clone, commit, first } = opened();
  const [second, third] = [commit({ "top.txt": "5" }), commit({ "top.txt": "6" })];
  expect([await clone.mergeBase(first, second), await clone.mergeBase(third, second)]).toEqual([
    first,
    second,
  ]);
  expect(await clone.commits(first, second)).toEqual([{ id: second, parents: [first] }]);
  expect((await clone.commits(first, third)).map(({ id }) => id)).toEqual([second, third]);
});

test("a read after closing starts no process that would keep the command alive", async () => {
  const { clone, first } = opened();
  clone.close();
  await expect(clone.file(first, "top.txt")).rejects.toThrow("closed");
});

test("a path with a line break is read, with its mode", async () => {
  const paths = ["a\nb/c\r", "a\nb/missing\n"];
  const repository = temporaryRepository({ [paths[0]]: "text", "a\nb/c": "other" });
  repository.git("update-index", "--chmod=+x", paths[0]);
  repository.git("commit", "--message", "Make it executable");
  const clone = new Clone(repository.directory);
  const read = [
    await clone.file("main", paths[0]),
    await clone.file("main", paths[1]),
    await clone.modes("main", paths),
  ];
  clone.close();
  expect(read).toMatchObject([{ text: "text" }, null, ["100755", null]]);
});

test("changed files are git's own, with a process only where it may be a rename", async () => {
  const { clone, git, commit, first } = opened();
  const entry = (mode: string, path: string) => () => {
    const id = mode === "160000" ? first : git("rev-parse", `${first}:top.txt`);
    git("update-index", "--add", "--cacheinfo", `${mode},${id},${path}`);
    git("commit", "--message", "Change");
  };
  const steps: [change: () => unknown, processes: number][] = [
    [() => commit({ "a.txt": "5", "a/b/deep é.txt": "6", "a/new/x/y": "7", "a-b": "8", "z\nz": "9" }), 0],
    [() => commit({ "a/side.txt": null, "moved.txt": "3" }), 1],
    [() => commit({ "a.txt": null, "a.txt/inner": "a folder now" }), 1],
    [entry("100755", "top.txt"), 0],
    [entry("120000", "top.txt"), 0],
    [entry("160000", "a/module"), 1],
  ];
  const started = vi.spyOn(clone, "git");
  for (const [change, processes] of steps) {
    change();
    started.mockClear();
    const files = await clone.changedFiles("HEAD^", "HEAD");
    const letters = { added: "A", modified: "M", removed: "D", renamed: "R100" };
    const fields = files.flatMap(({ status, previousPath = [], path }) =>
      [letters[status], previousPath, path].flat(),
    );
    const expected = git("diff-tree", "-r", "-z", "-M", "--name-status", "HEAD^", "HEAD");
    expect(`${fields.join("\0")}\0`).toBe(expected.replace(/^T/, "M"));
    for (const { path, blob } of files.filter(({ status }) => status !== "removed"))
      expect(blob).toBe(git("rev-parse", `HEAD:${path}`));
    expect(started).toHaveBeenCalledTimes(processes);
  }
});

test("a path's history at one commit after another is read again only when the path changes", async () => {
  const { clone, git, commit, first } = opened();
  const [other, edited, undone] = [{ "top.txt": "5" }, { "a/side.txt": "6" }, { "a/side.txt": "3" }].map(
    (files) => commit(files),
  );
  git("update-index", "--chmod=+x", "a/side.txt");
  git("commit", "--message", "Make it executable");
  const executable = git("rev-parse", "HEAD");
  const started = vi.spyOn(clone, "git");
  const historyAt = async (id: string) => (await clone.history(id, "a/side.txt")).map((each) => each.commit);
  expect([await historyAt(first), await historyAt(other)]).toEqual([[first], [first]]);
  expect(started).toHaveBeenCalledTimes(1);
  expect(await historyAt(undone)).toEqual([undone, edited, first]);
  expect(await historyAt(executable)).toEqual([executable, undone, edited, first]);
});
