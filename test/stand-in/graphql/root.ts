import { canSee, granted, may, type Visit } from "../access.ts";
import type { Repository } from "../world/repository.ts";
import { connection, fail, forbidden, type Range } from "./connection.ts";
import { commitNode, objectNode, refNode } from "./git-objects.ts";
import { editNode, postNode, pullNode } from "./pull-nodes.ts";

const matchesQuery = (login: string, query = "") => login.toLowerCase().includes(query.toLowerCase());

function repositoryNode(repository: Repository, visit: Visit) {
  const needs = (permission: string) => may(visit, repository, permission) || forbidden();
  return {
    databaseId: repository.id,
    nameWithOwner: repository.name,
    url: repository.url,
    isPrivate: repository.private,
    visibility: repository.private ? "PRIVATE" : "PUBLIC",
    defaultBranchRef: () => needs("contents") && refNode(repository, repository.defaultBranch),
    ref: ({ qualifiedName }: { qualifiedName: string }) =>
      refNode(repository, qualifiedName.replace("refs/heads/", "")),
    object: ({ expression }: { expression: string }) =>
      needs("contents") && objectNode(repository, expression),
    collaborators(range: Range & { query?: string }) {
      needs("metadata");
      const people = [...repository.roles].filter(
        ([login, role]) => role !== "none" && matchesQuery(login, range.query),
      );
      return {
        ...connection(people, range, ([login]) => ({ __typename: "User", login })),
        edges: connection(people, range, ([, role]) => ({ permission: role.toUpperCase() })).nodes,
      };
    },
    pullRequest({ number }: { number: number }) {
      needs("pull_requests");
      const pull = repository.pulls.get(number);
      return pull
        ? pullNode(pull)
        : fail("NOT_FOUND", `Could not resolve to a PullRequest with the number of ${number}.`);
    },
    issueOrPullRequest({ number }: { number: number }) {
      if (repository.pulls.has(number)) return { __typename: "PullRequest" };
      needs("issues");
      return repository.issues.has(number)
        ? { __typename: "Issue" }
        : fail("NOT_FOUND", `Could not resolve to an issue or pull request with the number of ${number}.`);
    },
    pullRequests(range: Range & { states?: string[]; headRefName?: string; baseRefName?: string }) {
      needs("pull_requests");
      const pulls = [...repository.pulls.values()]
        .filter(({ state }) => range.states?.includes(state.toUpperCase()) ?? true)
        .filter(
          ({ branch, base }) =>
            branch === (range.headRefName ?? branch) && base === (range.baseRefName ?? base),
        );
      return connection(pulls, range, pullNode);
    },
    mergeQueue({ branch = repository.defaultBranch }: { branch?: string }) {
      const entries = repository.queue.filter(({ pull }) => pull.base === branch && pull.state === "open");
      return {
        entries: (range: Range) =>
          connection(entries, range, (entry) => ({
            position: entries.indexOf(entry) + 1,
            headCommit: commitNode(repository, entry.commit),
            pullRequest: pullNode(entry.pull),
          })),
      };
    },
  };
}

function teamNode(name: string, visit: Visit) {
  if (!granted(visit, "members")) forbidden();
  const logins = visit.world.membersOf(name);
  return logins
    ? {
        members: (range: Range & { query?: string }) =>
          connection(
            logins.filter((login) => matchesQuery(login, range.query)),
            range,
            (login) => ({ login }),
          ),
      }
    : null;
}

export const root = {
  repository({ owner, name }: { owner: string; name: string }, visit: Visit) {
    const repository = visit.world.repositories.get(`${owner}/${name}`.toLowerCase());
    if (repository && canSee(visit, repository)) return repositoryNode(repository, visit);
    return fail("NOT_FOUND", `Could not resolve to a Repository with the name '${owner}/${name}'.`);
  },
  organization: ({ login }: { login: string }, visit: Visit) => ({
    team: ({ slug }: { slug: string }) => teamNode(`${login}/${slug}`, visit),
  }),
  node({ id }: { id: string }, visit: Visit) {
    const visible = [...visit.world.repositories.values()].filter((each) => canSee(visit, each));
    for (const pull of visible.flatMap(({ pulls }) => [...pulls.values()])) {
      if (id === `node-${pull.id}`) return pullNode(pull);
      const post = pull.posts.find((each) => id === `node-${each.id}`);
      if (post) return postNode(post);
      const [, textId, index] = /^edit-(\d+)-(\d+)$/.exec(id) ?? [];
      const text = [pull, ...pull.posts].find((each) => String(each.id) === textId);
      const revision = text?.revisions[Number(index)];
      if (text && revision) return editNode(text, revision);
    }
    return fail("NOT_FOUND", `Could not resolve to a node with the global id of '${id}'.`);
  },
};
