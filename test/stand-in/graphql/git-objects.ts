import { may, type Visit } from "../access.ts";
import { listFolder, treeId } from "../git/folders.ts";
import { latestCheckRuns } from "../rest/writes.ts";
import type { CheckRun, Repository } from "../world/repository.ts";
import { connection, fail, forbidden, type Range } from "./connection.ts";
import { pullNode } from "./pull-nodes.ts";

const MAX_TEXT_BYTES = 512_000;

async function blobNode(repository: Repository, oid: string) {
  const content = await repository.git.blob(oid);
  if (!content) return null;
  const isBinary = content.subarray(0, 8000).includes(0);
  return {
    __typename: "Blob",
    oid,
    isBinary,
    byteSize: content.length,
    isTruncated: !isBinary && content.length > MAX_TEXT_BYTES,
    text: () => (isBinary ? null : content.toString("utf8", 0, MAX_TEXT_BYTES)),
  };
}

function treeNode(repository: Repository, commit: string, folder: string): object {
  return {
    __typename: "Tree",
    oid: treeId(repository, commit, folder),
    entries: async () =>
      (await listFolder(repository, commit, folder)).map(({ path: name, type, sha }) => ({
        name,
        type,
        oid: sha,
        mode: async () =>
          Number.parseInt(
            (await repository.git.mode(commit, folder ? `${folder}/${name}` : name)) ?? "40000",
            8,
          ),
        object: () =>
          type === "blob"
            ? blobNode(repository, sha)
            : treeNode(repository, commit, folder ? `${folder}/${name}` : name),
      })),
  };
}

const checkRunNode = (run: CheckRun) => ({
  databaseId: run.id,
  name: run.name,
  status: run.status.toUpperCase(),
  conclusion: run.conclusion?.toUpperCase() ?? null,
  externalId: run.externalId,
});

function loggedNode(
  repository: Repository,
  { id, parents, at }: { id: string; parents: string[]; at: string },
) {
  const { message = "Change", by = "someone" } = repository.git.messages.get(id) ?? {};
  const pulls = [...repository.pulls.values()].filter(
    ({ landed, head }) => landed.includes(id) || head === id,
  );
  return {
    oid: id,
    committedDate: at,
    messageHeadline: message.split("\n")[0],
    author: { name: by },
    parents: (range: Range) => connection(parents, range, (oid) => ({ oid })),
    associatedPullRequests: (range: Range) => connection(pulls, range, pullNode),
  };
}

export function commitNode(repository: Repository, oid: string) {
  return {
    __typename: "Commit",
    oid,
    async file({ path }: { path: string }) {
      const blob = (await repository.git.tree(oid)).get(path);
      return blob
        ? { object: () => blobNode(repository, blob) }
        : fail("NOT_FOUND", `Could not resolve file for path '${path}'.`);
    },
    history: async (range: Range & { path?: string; until?: string }) =>
      range.path === undefined
        ? connection(
            repository.git
              .log(oid)
              .filter(({ at }) => !range.until || Date.parse(at) <= Date.parse(range.until)),
            range,
            (commit) => loggedNode(repository, commit),
          )
        : connection(await repository.git.history(oid, range.path), range, (revision) => ({
            oid: revision.commit,
            committedDate: revision.committedAt,
          })),
    checkSuites(range: Range & { filterBy?: { appId?: number } }, visit: Visit) {
      if (!may(visit, repository, "checks")) forbidden();
      const runs = latestCheckRuns(repository, oid);
      const apps = [...new Set(runs.map(({ app }) => app.id))].filter(
        (id) => id === (range.filterBy?.appId ?? id),
      );
      return connection(apps, range, (id) => ({
        checkRuns: (inner: Range) =>
          connection(
            runs.filter(({ app }) => app.id === id),
            inner,
            checkRunNode,
          ),
      }));
    },
  };
}

export function refNode(repository: Repository, name: string) {
  const tip = repository.branches.get(name);
  return tip ? { name, target: commitNode(repository, tip) } : null;
}

/** What `COMMIT` or `COMMIT:PATH` names. */
export async function objectNode(repository: Repository, expression: string) {
  const [name = "", ...rest] = expression.split(":");
  const commit = await repository.commitOf(name);
  if (!commit || rest.length === 0) return commit && commitNode(repository, commit);
  const path = rest.join(":");
  const tree = await repository.git.tree(commit);
  const blob = tree.get(path);
  if (blob) return blobNode(repository, blob);
  const isFolder = path === "" || [...tree.keys()].some((each) => each.startsWith(`${path}/`));
  return isFolder ? treeNode(repository, commit, path) : null;
}
