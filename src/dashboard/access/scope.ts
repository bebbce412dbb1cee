import { HTTPException } from "hono/http-exception";
import pLimit from "p-limit";
import { sameLogin } from "../../text/phrases.ts";
import type { DashboardContext } from "../env.ts";
import { allRepositories, type Repository, repositoriesNamed } from "../queries/repositories.ts";

/** Each costs a viewer one call to GitHub a minute. Past it, a page must name its repository. */
const MAX_REPOSITORIES = 500;
const CONCURRENT_CALLS = 6;

export interface Scope {
  /** What the viewer can choose from. */
  readable: Repository[];
  /** What the page covers. */
  chosen: Repository[];
}

/** What is hidden looks the same as what does not exist. */
export function notFound(): HTTPException {
  return new HTTPException(404, {
    message: "There is no such record, or you cannot read its repository on GitHub.",
  });
}

async function readableOf(context: DashboardContext, repositories: Repository[]): Promise<Repository[]> {
  const limit = pLimit(CONCURRENT_CALLS);
  const allowed = await Promise.all(
    repositories.map((each) => limit(() => context.var.viewer.canRead(each))),
  );
  return repositories.filter((_, index) => allowed[index]);
}

export async function readableRepository(context: DashboardContext, name: string): Promise<Repository> {
  const [repository] = await readableOf(context, await repositoriesNamed(context.env.DB, name));
  if (!repository) throw notFound();
  return repository;
}

/** The repository that is named, or else all that the viewer can read. */
export async function scopeOf(context: DashboardContext, name: string | undefined): Promise<Scope> {
  const all = await allRepositories(context.env.DB, MAX_REPOSITORIES + 1);
  const tooMany = all.length > MAX_REPOSITORIES;
  if (tooMany && !name) {
    const message = `There are over ${MAX_REPOSITORIES} repositories. Add ?repository=OWNER/NAME to the address.`;
    throw new HTTPException(400, { message });
  }
  const readable =
    tooMany && name ? [await readableRepository(context, name)] : await readableOf(context, all);
  const chosen = readable.filter((repository) => !name || sameLogin(repository.name, name));
  if (name && chosen.length === 0) throw notFound();
  return { readable, chosen };
}
