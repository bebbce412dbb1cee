import type { Post } from "../stand-in/world/post.ts";
import type { Pull } from "../stand-in/world/pull.ts";
import { CODEOWNERS_PATH, CONFIG_PATH, SIGNOFF } from "../worker/service-repository.ts";

// What a head has earned, worked out from the stand-in's own state. It shares no code with the product.

export interface Merit {
  signed: boolean;
  tested: boolean;
}

async function textAt({ repository: { git } }: Pull, commit: string, path: string) {
  return String(await git.blob((await git.tree(commit)).get(path)));
}

async function postsOnThisChange(pull: Pull) {
  const change = await textAt(pull, pull.head, CONFIG_PATH);
  const retargetedAt = pull.timeline.findLast(({ type }) => type === "BaseRefChangedEvent")?.at ?? "";
  const changes = await Promise.all(pull.posts.map(({ commit }) => textAt(pull, commit, CONFIG_PATH)));
  return pull.posts.filter(({ createdAt }, index) => changes[index] === change && createdAt > retargetedAt);
}

async function isTested({ repository, base, head }: Pull) {
  const commits = await repository.git.commits(repository.tip(base), head);
  return commits.some(
    ({ id }) => repository.runs.findLast(({ commit }) => commit === id)?.conclusion === "success",
  );
}

export async function meritOf(pull: Pull): Promise<Merit> {
  const fresh = await postsOnThisChange(pull);
  const owners = await textAt(pull, pull.repository.tip(pull.base), CODEOWNERS_PATH);
  const latest = (by: string, start: string) =>
    pull.posts.findLast(({ author, body }) => author === by && body.startsWith(start));
  const isOverridden = (check: string) => fresh.includes(latest("maintainer", `/signoff override ${check}`));
  const holds = (post: Post) => {
    const { author, body, revisions, state, id } = post;
    const confirmation = latest(author, "/signoff confirm");
    return (
      owners.includes(`@${author}`) &&
      body.startsWith(SIGNOFF) &&
      revisions.every(({ by }) => by === author) &&
      state !== "DISMISSED" &&
      !pull.posts.some(
        (later) => later.author === author && later.state === "CHANGES_REQUESTED" && later.id > id,
      ) &&
      (fresh.includes(post) || (fresh.includes(confirmation) && confirmation.id > id))
    );
  };
  if (isOverridden("all")) return { signed: true, tested: true };
  return { signed: pull.posts.some(holds), tested: isOverridden("tests") || (await isTested(pull)) };
}
