export const CALLBACK_PATH = "/auth/callback";

/** A pull request's page. `repository` is `owner/name`. */
export function pullPath(repository: string, pr: number): string {
  return `/pulls/${repository}/${pr}`;
}
