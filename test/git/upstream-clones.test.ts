import { expect, onTestFinished, test, vi } from "vitest";
import { Clone } from "../../src/git/clone.ts";
import { upstreamClones } from "../../src/git/upstream-clones.ts";
import { temporaryRepository } from "../support/temporary-repository.ts";

const NAME = "example/recipes";
const noon = (day: number) => `2026-03-0${day}T12:00:00.000Z`;

/** Pull request 5 is squashed on the 4th, 6 is merged on the 5th, and 50 never lands. */
function upstream() {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("GIT_COMMITTER_DATE", noon(1));
  const { directory, git, write } = temporaryRepository({ "a.yaml": "first" });
  function commit(day: number, subject: string, files: Record<string, string>) {
    vi.stubEnv("GIT_COMMITTER_DATE", noon(day));
    write(files);
    git("add", "--all");
    git("commit", "--message", subject);
  }
  for (const [number, path] of [
    [5, "a.yaml"],
    [6, "b.yaml"],
    [50, "c.yaml"],
  ]) {
    git("checkout", "--detach", "main");
    commit(2, "Propose", { [path]: "proposed" });
    git("update-ref", `refs/pull/${number}/head`, "HEAD");
  }
  git("checkout", "main");
  commit(3, "Prepare for (#50) and #5", { "notes.md": "" });
  commit(4, "Retune (#5)", { "a.yaml": "landed" });
  vi.stubEnv("GIT_COMMITTER_DATE", noon(5));
  git("merge", "--no-ff", "--message", "Merge pull request #6 from visitor/topic", "refs/pull/6/head");
  const clone = new Clone(directory);
  onTestFinished(() => clone.close());
  return (day: number) => upstreamClones(new Map([[NAME, clone]]), noon(day));
}

test("a pull request is open until it lands, and then holds what landed", async () => {
  const on = upstream();
  const [open, merged] = [await on(3).linkedPull(NAME, 5), await on(4).linkedPull("Example/Recipes", 5)];
  expect(open).toMatchObject({ state: "open", mergedAt: null, paths: ["a.yaml"] });
  expect(merged).toMatchObject({ state: "merged", mergedAt: noon(4), paths: ["a.yaml"] });
  expect((await on(4).upstreamFile(NAME, open.commit, "a.yaml")).text).toBe("proposed");
  expect((await on(4).upstreamFile(NAME, merged.commit, "a.yaml")).text).toBe("landed");
  expect(await on(4).linkedPull(NAME, 6)).toMatchObject({ state: "open", paths: ["b.yaml"] });
  expect(await on(9).linkedPull(NAME, 6)).toMatchObject({ state: "merged", paths: ["b.yaml"] });
  expect(await on(9).linkedPull(NAME, 50)).toMatchObject({ state: "open", paths: ["c.yaml"] });
});

test("HEAD is the default branch at the review time", async () => {
  const on = upstream();
  expect((await on(3).upstreamFile(NAME, "HEAD", "a.yaml")).text).toBe("first");
  expect((await on(4).upstreamFile(NAME, "HEAD", "a.yaml")).text).toBe("landed");
  expect((await on(2).upstreamTree(NAME, "HEAD", "")).map(({ path }) => path)).toEqual(["a.yaml"]);
});

test("what no clone holds is awaited, never absent", async () => {
  const evidence = upstream()(9);
  await expect(evidence.linkedPull(NAME, 99)).rejects.toMatchObject({ kind: "awaited" });
  await expect(evidence.upstreamFile("other/docs", "HEAD", "a")).rejects.toMatchObject({
    kind: "awaited",
    message: expect.stringContaining("--upstream other/docs=DIR"),
  });
});
