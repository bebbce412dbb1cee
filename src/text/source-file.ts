/** A text file at one commit. */
export interface SourceFile {
  commit: string;
  path: string;
  /** The key for caching what is parsed from `text`. */
  blob: string;
  /** Without a byte-order mark, and with LF line ends. */
  text: string;
}

/** Removes a byte-order mark, and makes every line end LF. */
export function normalizeText(text: string): string {
  const body = text.startsWith("\uFEFF") ? text.slice(1) : text;
  // A plain search is many times quicker than the pattern, and most files have no CR.
  return body.includes("\r") ? body.replace(/\r\n?/g, "\n") : body;
}
