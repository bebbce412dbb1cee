import type { Finding, Notice } from "../core/outcome.ts";
import type { Mode } from "../core/policy-schema.ts";
import type { Hint, ItemReport } from "../core/signoff.ts";

export const VERDICTS = ["APPROVED", "REJECTED", "PENDING", "NOT REQUIRED"] as const;
export type Verdict = (typeof VERDICTS)[number];

export type Status = "pass" | "fail" | "warn" | "unverified" | "not-applicable" | "overridden";

export type Cause = "judgement" | "awaited" | "unreadable";

/** A maintainer's acceptance of a check, or of the whole gate. */
export interface Override {
  /** A check's id, or `all`. */
  check: string;
  by: string;
  reason: string;
  at: string;
  postId: string;
  url: string | null;
}

/** A ticked box of the description. */
export interface Claim {
  text: string;
  /** Whose edit ticked it; null if that cannot be determined. */
  by: string | null;
}

export interface CheckResult {
  id: string;
  title: string;
  number?: number;
  status: Status;
  /** Why it is `unverified`. */
  cause?: Cause;
  blocks: boolean;
  /** It holds the verdict at PENDING. */
  awaited: boolean;
  /** It did not run, for want of a sign-off. */
  needsSignoff?: boolean;
  /** When its result may change with no event to say so. */
  recheckAt?: string;
  summary: string;
  findings: Finding[];
  /** The claims that it shows to be false. */
  claims?: Claim[];
  url?: string;
  notices?: Notice[];
  override?: Override;
}

export interface SignoffSummary {
  checklist: string;
  signer: string;
  postId: string;
  url: string | null;
  at: string;
  commit: string | null;
}

/** The result of `evaluate`. It is plain JSON, and the same evidence always gives the same one. */
export interface Evaluation {
  verdict: Verdict;
  /** One sentence that says why. */
  summary: string;
  repository: string | null;
  serverUrl: string;
  pr: number | null;
  head: string;
  rulesCommit: string;
  at: string;
  mode: Mode;
  checkName: string;
  /** False where the repository has no policy: nothing is to be published. */
  configured: boolean;
  /** Only some checks ran, so it is never APPROVED and never published. */
  partial: boolean;
  signoffs: SignoffSummary[];
  checks: CheckResult[];
  items: ItemReport[];
  templateDate: string | null;
  overrides: Override[];
  /** What people should know about posts that did not count. */
  hints: string[];
  /** The same as data, and also the sign-offs that a newer one replaced. Records of 0.1.0 lack it. */
  hintDetails?: Hint[];
  /** When to evaluate again even if no event arrives. */
  recheckAt: string | null;
}
