import type { Post } from "./evidence/facts.ts";
import type { Finding, Place } from "./outcome.ts";

export interface SignoffLink {
  url: string;
  /** The policy's id of the item that it stands on, if any. */
  item: string | null;
}

/** One item of a template, as one post answers it. */
export interface FilledBox {
  /** Counts from 1, nested items included. */
  number: number;
  text: string;
  /** Its Markdown in the template, and where that is. */
  source: string;
  place: Place;
  /** The policy's ids for it, and those of the checks that verify it. */
  ids: string[];
  checks: string[];
  /** A `reversed` item is ticked, but reworded to say something else. */
  state: "ticked" | "unticked" | "struck" | "reversed" | "missing";
  /** It must be ticked or excused. */
  required: boolean;
  /** What the policy accepts as an excuse. */
  unticked: "explain" | "warn" | "fail";
  /** What the writer says about it: on it, under it or in a note. */
  words: string;
  saysNotApplicable: boolean;
  /** In a description, whose edit ticked it; null if that cannot be determined. */
  tickedBy?: string | null;
}

/** A post in which a person filled in a template. */
export interface Signoff {
  post: Post;
  signer: string;
  /** The policy's id of the checklist. */
  checklist: string;
  /** The links that the signer added; the template's own are left out. */
  links: SignoffLink[];
  /** All the signer's own words: on items and in the notes. */
  words: string;
  /** By the policy's item id. */
  answers: Record<string, { ticked: boolean; words: string }>;
  /** What follows `Signed:`, unless that is still the template's placeholder. */
  signedAs: string | null;
  /** How it differs from its template. Empty boxes are not among these: the engine judges those. */
  templateFindings: Finding[];
  /** One for each item of the template that it was judged by. */
  boxes: FilledBox[];
  /** It attests nothing, and so can never approve. */
  ticksNothing: boolean;
}

/** Why an empty box does not block. */
export type Excuse = "marked-not-applicable" | "checks-not-applicable" | "any-reason";

/** What one post says about one item. */
export interface ItemAnswer {
  /** In a description, whoever ticked the box; null if that cannot be determined. */
  signer: string | null;
  postId: string;
  /** An `empty` box is not required, or is not decided yet. */
  state: "ticked" | "excused" | "declined" | "empty" | "missing";
  words: string;
  excuse?: Excuse;
}

/** A template item, with how it was answered and the checks that verify it. */
export interface ItemReport {
  checklist: string;
  text: string;
  /** Null where no post answers it; false if anyone declines it. */
  ticked: boolean | null;
  /** Empty for an item that is attested only. */
  checks: string[];
  /** Records of release 0.1.0 have neither of these two. */
  number?: number;
  answers?: ItemAnswer[];
}

/** What a person should know about something that did not count. */
export interface Hint {
  /**
   * A checklist was withdrawn (`dismissed`, `edited`, `deleted`, `changes-requested`), was `replaced` by a newer
   * one, is a `near-miss`, or is `not-allowed` from that person. An ordinary approval is `stale`. The rest are not about a checklist.
   */
  kind:
    | "dismissed"
    | "edited"
    | "deleted"
    | "changes-requested"
    | "replaced"
    | "stale"
    | "near-miss"
    | "not-allowed"
    | "no-signer"
    | "override"
    | "exemption";
  message: string;
  /** Whose post it is. */
  login?: string;
  /** The policy's id of the checklist. */
  checklist?: string;
  post?: { id: string; url: string | null; at: string; commit: string | null };
  /** Who withdrew it and when, where that is known. */
  by?: string;
  at?: string;
}

export interface SignoffSearch {
  signoffs: Signoff[];
  /** Other checklists of people who may sign. They attest nothing, but what they decline blocks. */
  objections: Signoff[];
  /** Why what someone said is not known. These hold the verdict. */
  unknowns: Finding[];
  hints: Hint[];
  /** The day on which the template in force was committed. */
  templateDate: string | null;
}

export const WAITS_FOR_SIGNOFF: Finding = { level: "awaited", message: "It waits for a sign-off." };
