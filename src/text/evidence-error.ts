/** `awaited` may pass by itself and is tried again; `unreadable` needs a person. */
export type Unavailability = "awaited" | "unreadable";

interface Details {
  path?: string;
  line?: number;
  /** The commit that `path` is in, if not the head. */
  commit?: string;
  /** The earliest time worth trying again, as a rate limit sets it. */
  retryAt?: string;
  /** It was asked of a local clone, which can never know. */
  offline?: boolean;
}

const BRAND: unique symbol = Symbol.for("signoff-bot.EvidenceError");

/** Evidence that cannot be had or understood. A check that lets it through becomes `unverified`. */
export class EvidenceError extends Error {
  override readonly name = "EvidenceError";
  readonly [BRAND] = true;
  readonly kind: Unavailability;
  readonly details: Details;

  constructor(kind: Unavailability, message: string, details: Details = {}) {
    super(message);
    this.kind = kind;
    this.details = details;
  }

  /** A pack may bring its own copy of this class, from another installation of the package. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass inherits this method, and keeps the usual test.
    if (this !== EvidenceError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return value instanceof Error && BRAND in value;
  }
}

/** Whether an error says that some evidence is unreadable, so that trying again will not help. */
export function isUnreadable(error: unknown): error is EvidenceError & { kind: "unreadable" } {
  return error instanceof EvidenceError && error.kind === "unreadable";
}

/** For `catch`: gives an `EvidenceError` as a value, and throws any other error again. */
export function keepEvidenceError(error: unknown): EvidenceError {
  if (error instanceof EvidenceError) return error;
  throw error;
}
