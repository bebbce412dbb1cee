import type { Repository } from "./repository.ts";

/** What REST calls a deleted account. GraphQL gives null. */
export const GHOST = "ghost";

export const isBot = (login: string) => login.endsWith("[bot]");

export interface Revision {
  by: string;
  at: string;
  /** Null once a writer has erased it from the history. */
  body: string | null;
}

/** A text with an author, which anyone with write access may edit. */
export class Editable {
  readonly repository: Repository;
  readonly id: number;
  author: string;
  readonly createdAt: string;
  body: string;
  /** Oldest first, from the original text on. */
  readonly revisions: Revision[];

  constructor(repository: Repository, author: string | null, body: string) {
    this.repository = repository;
    this.id = repository.world.nextId();
    this.author = author ?? GHOST;
    this.createdAt = repository.world.stamp({ act: !isBot(this.author) });
    this.body = body;
    this.revisions = [{ by: this.author, at: this.createdAt, body }];
  }

  get lastEdit() {
    return this.revisions.length > 1 ? this.revisions.at(-1) : undefined;
  }

  protected revise(by: string, body: string) {
    const changes = { body: { from: this.body } };
    this.body = body;
    this.revisions.push({ by, at: this.repository.world.stamp({ act: !isBot(by) }), body });
    return changes;
  }
}
