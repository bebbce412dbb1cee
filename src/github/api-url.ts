export const DEFAULT_API_URL = "https://api.github.com";

/** The web host that goes with an API: github.com's, a data-residency host's, or an Enterprise Server's. */
export function serverUrlOf(apiUrl: string): string {
  const url = new URL(apiUrl);
  if (!url.pathname.startsWith("/api/")) url.hostname = url.hostname.replace(/^api\./, "");
  return url.origin;
}

export function apiUrlOf(serverUrl: string): string {
  const { protocol, host, origin } = new URL(serverUrl);
  const name = host.replace(/^www\./, "");
  return name === "github.com" || name.endsWith(".ghe.com") ? `${protocol}//api.${name}` : `${origin}/api/v3`;
}

/** Enterprise Server has REST at `/api/v3` and GraphQL at `/api/graphql`. */
export function graphqlUrlOf(apiUrl: string): string {
  return `${apiUrl.replace(/\/v3$/, "")}/graphql`;
}
