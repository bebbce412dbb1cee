import { parseUrl, plainHost } from "../../text/urls.ts";
import type { Signoff } from "../signoff.ts";

export const MAX_LINKED_RUNS = 20;

export interface RunLink {
  id: string;
  /** Null where the link does not say, as on a dashboard. */
  repository: string | null;
}

const RUN_PATH = /^\/(?<repository>[^/]+\/[^/]+)\/actions\/runs\/(?<id>\d{1,20})(?!\w)/i;

function runsIn(address: string, serverUrl: string, parameters: readonly string[]): RunLink[] {
  const url = parseUrl(address);
  if (!url) return [];
  const onServer = plainHost(url) === new URL(serverUrl).host;
  const { id, repository } = (onServer && RUN_PATH.exec(url.pathname)?.groups) || {};
  if (id && repository) return [{ id, repository }];
  return [...url.searchParams]
    .filter(([name]) => parameters.some((each) => each.toLowerCase() === name.toLowerCase()))
    .flatMap(([, ids]) => ids.match(/\d{1,20}/g) ?? [])
    .map((each) => ({ id: each, repository: null }));
}

/** The runs that the sign-offs link, on GitHub or through a dashboard's query parameters. */
export function runLinks(signoffs: Signoff[], serverUrl: string, parameters: readonly string[]): RunLink[] {
  const links = signoffs
    .flatMap(({ links }) => links)
    .flatMap(({ url }) => runsIn(url, serverUrl, parameters));
  return [...new Map(links.map((link) => [`${link.repository?.toLowerCase()} ${link.id}`, link])).values()];
}
