export interface OwnComment {
  id: string;
  body: string;
  /** What we last wrote there, which differs from `body` once someone else has edited it. */
  written: string;
}

export interface OwnCheckRun {
  id: string;
  name: string;
  completed: boolean;
  externalId: string | null;
}

/** What we have published on a pull request so far. */
export interface PublishedState {
  head: string;
  open: boolean;
  draft: boolean;
  /** Oldest first. */
  comments: OwnComment[];
  /** On the head; undefined where they could not be read along with the pull request. */
  checkRuns: OwnCheckRun[] | undefined;
}
