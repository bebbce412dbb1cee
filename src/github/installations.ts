import * as z from "zod";
import type { GitHubClient } from "./client.ts";

const installationSchema = z.object({
  id: z.number(),
  account: z.object({ login: z.string().optional() }).nullable(),
  target_type: z.string().optional(),
  permissions: z.record(z.string(), z.string()),
  events: z.array(z.string()),
  suspended_at: z.string().nullish(),
});
export type Installation = z.infer<typeof installationSchema>;

export function listInstallations(app: GitHubClient): Promise<Installation[]> {
  return app.list("GET /app/installations", {}, z.array(installationSchema));
}

export interface InstalledRepository {
  id: number;
  /** `owner/name`. */
  repository: string;
}

const MAX_REPOSITORIES = 20_000;

const repositoriesSchema = z
  .object({ repositories: z.array(z.object({ id: z.number(), full_name: z.string() })) })
  .transform(({ repositories }) => repositories.map(({ id, full_name }) => ({ id, repository: full_name })));

export function installationRepositories(github: GitHubClient): Promise<InstalledRepository[]> {
  return github.list("GET /installation/repositories", {}, repositoriesSchema, MAX_REPOSITORIES);
}
