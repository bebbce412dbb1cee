import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { Html } from "./html.ts";

export function Document({ title, head, children }: { title: string; head: Child; children: Child }): Html {
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <meta name="color-scheme" content="light dark" />
          <title>{`${title} · signoff-bot`}</title>
          {head}
        </head>
        <body>{children}</body>
      </html>
    </>
  );
}
