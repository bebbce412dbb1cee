import { LRUCache } from "lru-cache";
import { Clone } from "../../../src/git/clone.ts";
import { ObjectReader } from "../../../src/git/object-reader.ts";
import type { GitBackend } from "./backend.ts";

/** A real git repository, read only. Answers are kept, so that starting git does not pass for GitHub's latency. */
export function cloneGit(directory: string): GitBackend {
  const clone = new Clone(directory);
  const objects = new ObjectReader(directory, { ...process.env, GIT_NO_LAZY_FETCH: "1" });
  function kept<Args extends string[], Value>(read: (...args: Args) => Promise<Value>) {
    const answers = new LRUCache<string, Promise<Value>>({ max: 200 });
    return (...args: Args) => {
      const answer = answers.get(args.join("\0")) ?? read(...args);
      answers.set(args.join("\0"), answer);
      return answer;
    };
  }
  return {
    has: kept(async (commit: string) => (await objects.read(commit))?.type === "commit"),
    tree: kept(async (commit: string) => {
      return new Map((await clone.tree(commit, "")).map(({ path, blob }) => [path, blob]));
    }),
    mode: async (commit, path) => (await clone.modes(commit, [path]))[0] ?? null,
    blob: async (id) => (await objects.read(id))?.content ?? null,
    mergeBase: kept((one: string, other: string) => clone.mergeBase(one, other)),
    changedFiles: kept((from: string, to: string) => clone.changedFiles(from, to)),
    commits: kept((base: string, head: string) => clone.commits(base, head)),
    history: kept((commit: string, path: string) => clone.history(commit, path)),
    resolve: (name) => clone.resolve(name),
    close() {
      clone.close();
      objects.close();
    },
  };
}
