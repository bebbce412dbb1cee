import { type Context, Hono } from "hono";
import { atLeast, type ChangedFile, ROLES } from "../../../src/core/evidence/facts.ts";
import { type Env, notFound, repositoryFor, visibleRepository } from "../access.ts";
import { listFolder } from "../git/folders.ts";
import { pullShape, repositoryShape, type Schema, simplePullShape, userShape } from "../shapes.ts";
import type { Pull } from "../world/pull.ts";
import { NO_COMMIT } from "../world/repository.ts";
import { paged } from "./paging.ts";

const CAPS = {
  compareFiles: 300,
  compareCommits: 250,
  pullFiles: 3000,
  treeEntries: 100_000,
  contentBytes: 2 ** 20,
};
const PERMISSIONS = {
  none: "none",
  read: "read",
  triage: "read",
  write: "write",
  maintain: "write",
  admin: "admin",
};

function fileShape({ path, status, previousPath, blob = NO_COMMIT }: ChangedFile) {
  return {
    filename: path,
    status,
    previous_filename: previousPath,
    sha: blob,
  } satisfies Schema<"diff-entry">;
}

function encoded(bytes: Buffer) {
  return {
    size: bytes.length,
    encoding: "base64",
    content: bytes.toString("base64").replace(/.{60}/g, "$&\n"),
  };
}

export function pullFor(c: Context<Env>, level: "read" | "write" = "read") {
  return repositoryFor(c, "pull_requests", level).pulls.get(Number(c.req.param("number"))) ?? notFound();
}

export async function pullFiles({ repository: { git }, baseCommit, head }: Pull) {
  return git.changedFiles(await git.mergeBase(baseCommit, head), head);
}

export const repositories = new Hono<Env>()
  .get("/", (c) => c.json(repositoryShape(visibleRepository(c))))
  .get("/collaborators", (c) => {
    const granted = [...repositoryFor(c, "metadata").roles].filter(([, role]) => role !== "none");
    return c.json(
      paged(c, granted).map(([login, role]): Schema<"collaborator"> => {
        const [triage, push, maintain, admin] = ROLES.slice(2).map((least) => atLeast(role, least));
        return { login, role_name: role, permissions: { pull: true, triage, push, maintain, admin } };
      }),
    );
  })
  .get("/collaborators/:login/permission", (c) => {
    const role = repositoryFor(c, "metadata").roleOf(c.req.param("login"));
    return c.json({
      permission: PERMISSIONS[role],
      role_name: role,
    } satisfies Schema<"repository-collaborator-permission">);
  })
  .get("/activity", (c) => {
    const pushes = repositoryFor(c, "contents").activity.filter(
      ({ branch }) => `refs/heads/${branch}` === c.req.query("ref"),
    );
    return c.json(
      paged(c, pushes.reverse(), "after").map(
        ({ branch, before, after, at, forced, by }): Schema<"activity"> => {
          const activity_type = before === NO_COMMIT ? "branch_creation" : forced ? "force_push" : "push";
          return {
            ref: `refs/heads/${branch}`,
            before,
            after,
            timestamp: at,
            activity_type,
            actor: userShape(by),
          };
        },
      ),
    );
  })
  .get("/compare/:range", async (c) => {
    const repository = repositoryFor(c, "contents");
    const [base, head] = await Promise.all(
      c.req
        .param("range")
        .split("...")
        .map((name) => repository.commitOf(name)),
    );
    if (!base || !head) return notFound();
    const { git } = repository;
    const mergeBase = await git.mergeBase(base, head).catch(notFound);
    const commits = await git.commits(base, head);
    const listed = c.req.query("per_page") ? paged(c, commits) : commits.slice(-CAPS.compareCommits);
    const files =
      Number(c.req.query("page") ?? 1) === 1 ? await git.changedFiles(mergeBase, head) : undefined;
    return c.json({
      merge_base_commit: { sha: mergeBase },
      total_commits: commits.length,
      commits: listed.map(({ id, parents }) => {
        const { message, by } = git.messages.get(id) ?? { message: "Change", by: "someone" };
        const commit = { message, author: { name: by, email: `${by}@example.invalid` } };
        return { sha: id, parents: parents.map((sha) => ({ sha })), commit };
      }),
      files: files?.slice(0, CAPS.compareFiles).map(fileShape),
    } satisfies Schema<"commit-comparison">);
  })
  .get("/git/trees/:sha", async (c) => {
    const repository = repositoryFor(c, "contents");
    const sha = c.req.param("sha");
    const { commit, folder } = repository.trees.get(sha) ?? {
      commit: (await repository.commitOf(sha)) ?? notFound(),
      folder: "",
    };
    const entries = await listFolder(repository, commit, folder, { recursive: !!c.req.query("recursive") });
    const tree = await Promise.all(
      entries.slice(0, CAPS.treeEntries).map(async (entry) => ({
        ...entry,
        mode:
          (await repository.git.mode(commit, folder ? `${folder}/${entry.path}` : entry.path)) ?? "040000",
      })),
    );
    return c.json({ sha, tree, truncated: tree.length < entries.length } satisfies Schema<"git-tree">);
  })
  .get("/contents/:path{.+}", async (c) => {
    const repository = repositoryFor(c, "contents");
    const path = c.req.param("path");
    const commit = (await repository.commitOf(c.req.query("ref") ?? "HEAD")) ?? notFound();
    const sha = (await repository.git.tree(commit)).get(path) ?? notFound();
    const file = encoded((await repository.git.blob(sha)) ?? notFound());
    const body = file.size > CAPS.contentBytes ? { encoding: "none", content: "" } : {};
    return c.json({ type: "file", path, sha, ...file, ...body } satisfies Schema<"content-file">);
  })
  .get("/git/blobs/:sha", async (c) => {
    const sha = c.req.param("sha");
    const content = (await repositoryFor(c, "contents").git.blob(sha)) ?? notFound();
    return c.json({ sha, ...encoded(content) } satisfies Schema<"blob">);
  })
  .get("/pulls", (c) => {
    const { state = "open", head } = c.req.query();
    const pulls = [...repositoryFor(c, "pull_requests").pulls.values()]
      .filter((pull) => !head || head === `${pull.source.owner}:${pull.branch}`)
      .map(simplePullShape);
    return c.json(paged(c, pulls.filter((pull) => state === "all" || pull.state === state).reverse()));
  })
  .get("/pulls/:number", async (c) => {
    const pull = pullFor(c);
    return c.json({
      ...pullShape(pull),
      changed_files: (await pullFiles(pull)).length,
    } satisfies Schema<"pull-request">);
  })
  .get("/pulls/:number/files", async (c) => {
    return c.json(paged(c, (await pullFiles(pullFor(c))).slice(0, CAPS.pullFiles)).map(fileShape));
  });
