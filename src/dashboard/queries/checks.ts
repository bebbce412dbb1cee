import { suggestName } from "../../text/nearest.ts";
import { IN_LIST, idList, type Repository } from "./repositories.ts";

export interface NamedCheck {
  repositoryId: number;
  id: string;
  title: string;
}

/** The checks that have run in some repositories. People know them by their titles, and records by their ids. */
export class CheckNames {
  readonly all: readonly NamedCheck[];

  constructor(all: readonly NamedCheck[]) {
    this.all = all;
  }

  get titles(): string[] {
    return [...new Set(this.all.map(({ title }) => title))].sort();
  }

  titleOf(id: string, repositoryId?: number): string {
    const named = this.all.filter((check) => check.id === id);
    const found = named.find((check) => check.repositoryId === repositoryId) ?? named[0];
    return found?.title ?? (id === "all" ? "All checks" : id);
  }

  suggest(typed: string): string {
    return suggestName(typed, this.titles);
  }

  /** By id, by title, or as a comment spells it: "Check 2 (Sweep)". */
  idsOf(typed: string): string[] {
    const names = [typed, typed.replace(/^check \d+ \((.+)\)$/i, "$1")].map((name) => name.toLowerCase());
    const found = [...this.all, { id: "all", title: this.titleOf("all") }].filter(({ id, title }) =>
      [id, title].some((name) => names.includes(name.toLowerCase())),
    );
    return [...new Set(found.map(({ id }) => id))];
  }
}

export async function readCheckNames(
  db: D1Database,
  repositories: readonly Repository[],
): Promise<CheckNames> {
  const query = db.prepare(`SELECT repository_id AS repositoryId, id, title FROM checks
    WHERE repository_id ${IN_LIST}`);
  return new CheckNames((await query.bind(idList(repositories)).all<NamedCheck>()).results);
}
