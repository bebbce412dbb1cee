export const CALLBACK_PATH = "/auth/callback";
export const STYLES_PATH = "/assets/styles.css";
export const ICON_PATH = "/assets/icon.svg";

/** A pull request's page. `repository` is `owner/name`. */
export function pullPath(repository: string, pr: number): string {
  return `/pulls/${repository}/${pr}`;
}

export function withQuery(path: string, fields: Record<string, string | number | undefined>): string {
  const given = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(Object.fromEntries(given))}` : path;
}

export function signerPath(login: string): string {
  return `/signers/${encodeURIComponent(login)}`;
}

export function itemPath(id: number): string {
  return `/items/${id}`;
}
