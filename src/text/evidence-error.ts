/** `awaited` may mend itself and is tried again; `unreadable` needs a person. */
export type Unavailability = "awaited" | "unreadable";

interface Details {
  path?: string;
  line?: number;
  /** The commit that `path` is in, if not the head. */
  commit?: string;
  /** The earliest time worth trying again, as a rate limit sets it. */
  retryAt?: string;
}

/** Evidence that cannot be had or understood. A check that lets it through becomes `unverified`. */
export class EvidenceError extends Error {
  override readonly name = "EvidenceError";
  readonly kind: Unavailability;
  readonly details: Details;

  constructor(kind: Unavailability, message: string, details: Details = {}) {
    super(message);
    this.kind = kind;
    this.details = details;
  }
}
