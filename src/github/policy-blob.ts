import * as z from "zod";
import { POLICY_PATH } from "../core/policy-schema.ts";
import type { GitHubClient } from "./client.ts";
import { oid } from "./fields.ts";
import { ownerAndRepo } from "./names.ts";

const QUERY = `query PolicyBlob($owner: String!, $repo: String!) {
  repository(owner: $owner, name: $repo) { object(expression: "HEAD:${POLICY_PATH}") { oid } }
}`;

const replySchema = z.object({ repository: z.object({ object: oid.nullable() }) });

/** The id of the policy file on the default branch; null where the repository has none. */
export async function readPolicyBlob(github: GitHubClient, repository: string): Promise<string | null> {
  return (await github.graphql(QUERY, ownerAndRepo(repository), replySchema)).repository.object;
}
