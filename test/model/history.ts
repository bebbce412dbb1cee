// What can happen to a pull request, as plain data. The model and the product are both given this.

export type Role = "none" | "read" | "triage" | "write" | "maintain" | "admin";

/** Each is named for the part that they play at the start. `member` is in the team, and in no other way an owner. */
export const ROLES_AT_START = {
  author: "write",
  owner: "write",
  coowner: "write",
  member: "write",
  writer: "write",
  maintainer: "maintain",
  admin: "admin",
  triager: "triage",
  visitor: "read",
} as const;
export const BOT = "updater[bot]";
export type Person = keyof typeof ROLES_AT_START | typeof BOT;

export const TEAM = "example/reviewers";
export const TEAM_AT_START: Person[] = ["member", "coowner"];

/** The lines of CODEOWNERS, in order: `*` or a folder, and its owners. */
export const OWNERS = {
  "one owner": [["*", ["owner"]]],
  "either of two": [["*", ["owner", "coowner"]]],
  "by folder": [
    ["*", ["writer"]],
    ["config/", ["owner"]],
    ["lib/", ["coowner"]],
  ],
  "a team": [
    ["config/", [TEAM]],
    ["lib/", ["owner", TEAM]],
  ],
  "lib has none": [
    ["*", ["owner"]],
    ["lib/", []],
  ],
  "the author too": [
    ["*", ["author", "owner"]],
    ["lib/", ["author"]],
  ],
} satisfies Record<string, [string, string[]][]>;

/** How the repository is set up. Whatever is left out has the manual's default. */
export interface Setup {
  author?: Person;
  fork?: boolean;
  /** By default `codeowner` settles who signs. */
  signers?: "any writer" | "one of the team" | "two of the team" | "owners and one of the team";
  anyOwner?: boolean;
  ownersNeedNoAccess?: boolean;
  authorMaySign?: boolean;
  approvingReview?: boolean;
  untickedFails?: boolean;
  onlyAdminsOverride?: boolean;
  overrideOwn?: boolean;
  /** Only the `unit` jobs must be green, and not the whole run. */
  namedJobs?: boolean;
  anyCommit?: boolean;
  /** Adds a check that answers what the file `probe.txt` tells it to. */
  probe?: "plain" | "advisory" | "judgement blocks";
}

/**
 * `tests` and `changelog` are verified by the checks of those names, and `risk` by the probe if there is one.
 * `docs` is optional, `script` is asked only when bin/ changes, `precision` may stay empty with any reason, and
 * the template gains `licence` later.
 */
export const ITEMS = ["tests", "changelog", "risk", "docs", "script", "precision", "licence"] as const;
export type Item = (typeof ITEMS)[number];

/** The last three kinds of mark are empty or struck boxes: with the phrase, with other words, or with none. */
export type Mark = "ticked" | "left out" | "turned round" | "n/a" | "other words" | "empty";

export type Text =
  /** Items that it does not name are ticked. `wording` picks among the ways to write the same marks. */
  | { is: "checklist"; marks: Partial<Record<Item, Mark>>; wording?: number; noOpener?: boolean }
  | { is: "confirm" }
  | { is: "override"; check: string }
  | { is: "remark" };

/** A `review` neither approves nor requests changes. */
export type PostKind =
  "comment" | "inline" | "inline in an approval" | "approval" | "review" | "request for changes";

export type Conclusion = "success" | "failure" | "cancelled" | "neutral" | "skipped";
export type Jobs = Record<string, Conclusion>;

/** Values by spot. A spot is `PATH#PART`, and null takes it away. Edits to two spots never conflict. */
export type Edits = Record<string, string | null>;

/** `scratch` is not guarded. */
export type Branch = "main" | "stable" | "scratch";

export type Event =
  /** `oldPage`: the reviewer's page still showed the head before this one. */
  | { type: "post"; post: string; by: Person; kind: PostKind; text: Text; oldPage?: boolean }
  /** `erases`: the editor also takes the earlier texts out of the post's history. */
  | { type: "edit"; post: string; by: Person; text: Text; erases?: boolean }
  /** `byPush`: the branch's rules dismiss it, and not a person. */
  | { type: "dismiss"; post: string; byPush?: boolean }
  | { type: "delete"; post: string; by: Person }
  /** `movesReviews`: GitHub then shows the earlier reviews with the new commit, as it may after a force push. */
  | {
      type: "push";
      commit: string;
      by: Person;
      how: "commit" | "amend" | "merge" | "rebase";
      edits: Edits;
      movesReviews?: boolean;
    }
  | { type: "commit to the target"; commit: string; edits: Edits }
  | { type: "rewind the target" }
  | { type: "retarget"; branch: Branch }
  /** A pull request that targets `scratch` becomes the upper layer of a stack on `main`, or stops being one. */
  | { type: "stack" | "unstack" }
  | { type: "role"; person: Person; role: Role }
  | { type: "join or leave the team"; person: Person }
  | { type: "new login"; person: "member" }
  /** A run with no jobs failed to start. */
  | { type: "run"; run: string; jobs: Jobs; going?: boolean }
  | { type: "rerun"; run: string; jobs: Jobs; going?: boolean }
  | { type: "finish"; run: string };

export interface History {
  setup: Setup;
  owners: keyof typeof OWNERS;
  /** What the pull request changes when it opens. */
  opening: Edits;
  events: Event[];
}

export const OWNERS_SPOT = ".github/CODEOWNERS#lines";
export const TEMPLATE_SPOT = ".github/review.md#licence";
export const PROBE_SPOT = "probe.txt#answer";

export const pathOf = (spot: string) => spot.slice(0, spot.indexOf("#"));

export const inWords = (value: unknown) =>
  JSON.stringify(value)
    .replace(/"(\w+)":/g, "$1: ")
    .replaceAll(",", ", ");

export const describeEvent = ({ type, ...fields }: Event) => `${type} ${inWords(fields)}`;
