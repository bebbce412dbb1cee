import { z } from "zod";
import type { GitHubClient } from "../github/client.ts";
import { oid } from "../github/fields.ts";
import { ownerAndRepo } from "../github/names.ts";
import { POLICY_PATH } from "../policy/schema.ts";

const QUERY = `query PolicyBlob($owner: String!, $repo: String!) {
  repository(owner: $owner, name: $repo) { object(expression: "HEAD:${POLICY_PATH}") { oid } }
}`;

const replySchema = z.object({ repository: z.object({ object: oid.nullable() }) });

/** The id of the policy file on the default branch; null where the repository has none. */
export async function readPolicyBlob(github: GitHubClient, repository: string): Promise<string | null> {
  return (await github.graphql(QUERY, ownerAndRepo(repository), replySchema)).repository.object;
}
