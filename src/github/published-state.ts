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
  /** In small letters. */
  conclusion: string | null;
  externalId: string | null;
}

const MARKER = /^<!-- (?<checkName>[\w ./-]{1,100}) (?<kind>verdict=|superseded|guide|reply-to=)/;

/** The hidden marker that each of our comments opens with. */
export function markerOf(body: string): { checkName: string; kind: string } | undefined {
  const { checkName, kind } = MARKER.exec(body)?.groups ?? {};
  return checkName && kind ? { checkName, kind } : undefined;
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
