import { type CheckContext, code, parseUrl, plainHost, type Signoff } from "../../../../engine/pack-api.ts";
import type { Upstream } from "./recipe-rules.ts";

export const MAX_RECIPE_LINKS = 20;

export type RecipeLink = { url: string; label: string } & (
  | { kind: "pull"; number: number }
  /** `page` is a path below one of the folders, without its extension. */
  | { kind: "page"; page: string; folders: string[] }
);

const IN_REPOSITORY = /^(?:pull\/(?<number>\d{1,9})(?!\w)|blob\/(?:main|master)\/(?<file>.+))/;

function withoutExtension(page: string): string {
  return page.replace(/(?:\/|\.(?:html|json|ya?ml|mdx?))$/, "");
}

function after(prefix: string, address: string): string | null {
  return address.toLowerCase().startsWith(`${prefix.toLowerCase()}/`)
    ? address.slice(prefix.length + 1)
    : null;
}

function recipeLink(url: string, { repository, pages }: Upstream): RecipeLink[] {
  const parsed = parseUrl(url);
  if (!parsed) return [];
  const address = plainHost(parsed) + parsed.pathname;
  const { number, file } = IN_REPOSITORY.exec(after(`github.com/${repository}`, address) ?? "")?.groups ?? {};
  if (number) return [{ kind: "pull", number: Number(number), url, label: code(`${repository}#${number}`) }];
  const label = code(address);
  if (file) {
    const folder = file.slice(0, Math.max(0, file.lastIndexOf("/")));
    const page = withoutExtension(file.slice(file.lastIndexOf("/") + 1));
    return [{ kind: "page", page, folders: [folder], url, label }];
  }
  return Object.entries(pages).flatMap(([site, folders]) => {
    const page = after(site, address);
    return page ? [{ kind: "page", page: withoutExtension(page), folders, url, label }] : [];
  });
}

/** The sign-offs' links to an engine's recipes: pull requests, published pages, and files on the default branch. */
export function recipeLinks(signoffs: Signoff[], upstream: Upstream): RecipeLink[] {
  const links = signoffs.flatMap(({ links }) => links).flatMap(({ url }) => recipeLink(url, upstream));
  return [...new Map(links.map((link) => [link.label, link])).values()].slice(0, MAX_RECIPE_LINKS);
}

/** The sign-offs' other links, apart from those into the repository itself, such as the sweep's. */
export function unknownLinks({ signoffs, pull }: CheckContext, upstreams: Upstream[]): string[] {
  const own = `${pull.serverUrl}/${pull.repository}`;
  const addresses = signoffs
    .flatMap(({ links }) => links)
    .filter(({ url }) => after(own, url) === null && upstreams.every((each) => !recipeLink(url, each)[0]))
    .flatMap(({ url }) => parseUrl(url) ?? [])
    .map((url) => code(plainHost(url) + url.pathname));
  return [...new Set(addresses)];
}
