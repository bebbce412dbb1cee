export interface Repository {
  id: number;
  /** `owner/name`, as last recorded. */
  name: string;
}

export async function allRepositories(db: D1Database, limit: number): Promise<Repository[]> {
  const query = db.prepare("SELECT id, name FROM repositories ORDER BY name LIMIT ?");
  return (await query.bind(limit).all<Repository>()).results;
}

/** The latest holder of the name first. */
export async function repositoriesNamed(db: D1Database, name: string): Promise<Repository[]> {
  const query = db.prepare("SELECT id, name FROM repositories WHERE name = ? ORDER BY named_at DESC");
  return (await query.bind(name).all<Repository>()).results;
}

/** A list goes in as one JSON parameter, since a statement may have only 100. */
export const IN_LIST = "IN (SELECT value FROM json_each(?))";

/** The parameter of an `IN_LIST` of repositories. */
export function idList(repositories: readonly Repository[]): string {
  return JSON.stringify(repositories.map(({ id }) => id));
}
