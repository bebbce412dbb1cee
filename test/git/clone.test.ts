import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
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
