import type { Child } from "hono/jsx";
import type { Scope } from "../access/scope.ts";
import type { Query } from "../filters.ts";
import { ICON_PATH, STYLES_PATH, withQuery } from "../paths.ts";
import type { CheckNames } from "../queries/checks.ts";
import { Document } from "../view/document.tsx";
import { formatCount } from "../view/format.ts";
import type { Html } from "../view/html.ts";

/** What every page that covers several repositories is drawn in. */
export interface Frame<Filter> extends Query<Filter> {
  login: string | null;
  now: string;
  scope: Scope;
  checks: CheckNames;
  /** Pull requests whose latest records are not in the figures yet. */
  uncounted: number;
}

interface Props {
  title: string;
  login: string | null;
  /** The path of the section that the page is in. */
  section?: string;
  /** Stays chosen from one section to the other. */
  repository?: string;
  children: Child;
}

export interface Tab {
  label: string;
  count?: number;
  href: string;
  current: boolean;
}

const SECTIONS = { "/": "Overview", "/records": "Records", "/signers": "Signers", "/items": "Items" };

export function Tabs({ name, tabs, look }: { name: string; tabs: Tab[]; look?: string }): Html {
  return (
    <nav class={look} aria-label={name}>
      {tabs.map(({ label, count, href, current }) => (
        <a href={href} aria-current={current ? "page" : undefined}>
          {label}
          {count !== undefined && <span class="count"> {formatCount(count)}</span>}
        </a>
      ))}
    </nav>
  );
}

export function Layout({ title, login, section, repository, children }: Props): Html {
  const head = (
    <>
      <link rel="stylesheet" href={STYLES_PATH} />
      <link rel="icon" href={ICON_PATH} />
    </>
  );
  const tabs = Object.entries(SECTIONS).map(([path, label]) => ({
    label,
    href: withQuery(path, { repository }),
    current: path === section,
  }));
  return (
    <Document title={title} head={head}>
      <a class="skip screen-only" href="#content">
        Skip to the content
      </a>
      <header class="top screen-only">
        <div>
          <span class="brand">
            <img src={ICON_PATH} width="24" height="24" alt="" /> signoff-bot
          </span>
          <Tabs name="Sections" tabs={tabs} />
          {login && (
            <form class="inline" method="post" action="/auth/sign-out">
              <span class="muted">{login}</span>
              <button type="submit">Sign out</button>
            </form>
          )}
        </div>
      </header>
      <main id="content">{children}</main>
    </Document>
  );
}
