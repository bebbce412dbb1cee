import { HTTPException } from "hono/http-exception";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { type GitHubClient, tokenClient } from "../../github/client.ts";
import { onRefusal } from "../../github/github-error.ts";
import { ownerAndRepo } from "../../github/names.ts";
import { sha256 } from "../../records/digest.ts";
import type { DashboardContext, Viewer } from "../env.ts";
import type { Repository } from "../queries/repositories.ts";
import { oauthApp, readSession } from "./sign-in.ts";

/** Access that GitHub withdraws lasts this much longer here. */
const ACCESS_MS = 60_000;

const decisions = new LRUCache<string, { allowed: boolean; until: number }>({ max: 20_000 });

const repositorySchema = z.object({ id: z.number(), full_name: z.string(), private: z.boolean() });

const CONTENTS = `query Contents($owner: String!, $repo: String!) {
  repository(owner: $owner, name: $repo) { defaultBranchRef { target { oid } } pullRequests(first: 1) { totalCount } }
}`;
const contentsSchema = z.object({ repository: z.object({ defaultBranchRef: z.object({}).nullable() }) });

async function reads(github: GitHubClient, { id, name }: Repository): Promise<boolean> {
  const found = await github.rest("GET /repos/{owner}/{repo}", ownerAndRepo(name), repositorySchema);
  // A name can pass to another repository.
  if (found.id !== id) return false;
  if (!found.private) return true;
  // Records hold files and posts, and a token may have been given only the repository's metadata.
  const { repository } = await github.graphql(CONTENTS, ownerAndRepo(found.full_name), contentsSchema);
  return repository.defaultBranchRef !== null;
}

/** The holder of a bearer token or of a session, who may read here what their own token reads on GitHub. */
export async function gitHubViewer(context: DashboardContext): Promise<Viewer> {
  oauthApp(context);
  const bearer = /^(?:Bearer|token) (?<token>[!-~]+)$/i.exec(context.req.header("authorization") ?? "")
    ?.groups?.token;
  const session = bearer ? { login: null, token: bearer } : await readSession(context);
  if (!session)
    throw new HTTPException(401, { message: "Sign in to see the repositories that you can read on GitHub." });

  const github = tokenClient(session.token, { apiUrl: context.env.GITHUB_API_URL });
  const holder = sha256(session.token);
  const now = Date.parse(context.var.now);
  return {
    login: session.login,
    async canRead(repository): Promise<boolean> {
      const { id } = repository;
      const known = decisions.get(`${holder} ${id}`);
      if (known && known.until > now) return known.allowed;
      const allowed = await reads(github, repository).catch(onRefusal([403, 404, 451], false));
      decisions.set(`${holder} ${id}`, { allowed, until: now + ACCESS_MS });
      return allowed;
    },
  };
}
