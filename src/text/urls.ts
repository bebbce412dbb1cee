/** Null for text that is no absolute URL. */
export function parseUrl(text: string): URL | null {
  try {
    return new URL(text);
  } catch {
    return null;
  }
}

/** The host without `www.`, which serves the same pages. */
export function plainHost(url: URL): string {
  return url.host.replace(/^www\./, "");
}
