import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { html } from "hono/html";

function formPage(action: string, manifest: object): string {
  return String(html`<!doctype html>
<html lang="en">
  <title>Create the GitHub App</title>
  <form method="post" action="${action}">
    <p>GitHub will show the App's name and ask you to confirm it.</p>
    <input type="hidden" name="manifest" value="${JSON.stringify(manifest)}" />
    <button autofocus>Continue to GitHub</button>
  </form>
</html>`);
}

/**
 * GitHub takes a manifest only as a form that the person's browser posts. This serves that form on loopback,
 * and gives the one-time code with which GitHub sends the browser back.
 */
export async function codeFromBrowser(newAppUrl: string, manifest: object): Promise<string> {
  const state = randomUUID();
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const form = formPage(`${newAppUrl}?state=${state}`, { ...manifest, redirect_url: `${origin}/created` });
  console.log(
    `Open this page in a browser on this machine to create the App:\n\n  ${origin}/?state=${state}\n`,
  );

  return new Promise((resolve) => {
    server.on("request", (request, response) => {
      const query = new URLSearchParams(request.url?.split("?")[1]);
      const code = query.get("code");
      response.setHeader("content-type", "text/html; charset=utf-8");
      if (query.get("state") !== state)
        return response.writeHead(403).end("Use the link that `signoff setup` printed.");
      if (!code) return response.end(form);
      resolve(code);
      return response.end("The App is created. Go back to the terminal.", () =>
        server.close().closeAllConnections(),
      );
    });
  });
}
