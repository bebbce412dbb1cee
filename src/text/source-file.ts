export interface SourceFile {
  commit: string;
  path: string;
  /** The key for caching what is parsed from `text`. */
  blob: string;
  /** Without a byte-order mark, and with LF line ends. */
  text: string;
}

export function normalizeText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}
