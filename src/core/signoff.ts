import type { Post } from "./evidence/facts.ts";
import type { Finding } from "./outcome.ts";

export interface SignoffLink {
  url: string;
  /** The policy's id of the item that it stands on, if any. */
  item: string | null;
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
  /** How it departs from its template. */
  templateFindings: Finding[];
}

/** A template item, with how it was answered and the checks that verify it. */
export interface ItemReport {
  checklist: string;
  text: string;
  /** Null where no sign-off answers it. */
  ticked: boolean | null;
  /** Empty for an item that is attested only. */
  checks: string[];
}

export interface SignoffSearch {
  signoffs: Signoff[];
  /** What a person should know about a post that did not count. */
  hints: string[];
  items: ItemReport[];
  /** The day on which the template in force was committed. */
  templateDate: string | null;
}
