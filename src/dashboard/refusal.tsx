import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { GitHubError } from "../github/github-error.ts";
import { describeError } from "../text/describe-error.ts";
import { readState } from "./access/sign-in.ts";
import type { DashboardContext } from "./env.ts";
import { Layout } from "./pages/layout.tsx";
import { withQuery } from "./paths.ts";
import { wantsJson } from "./routes.tsx";
import type { Html } from "./view/html.ts";
import { Prose } from "./view/text.tsx";

const TITLES: Record<number, string> = {
  400: "Check the address",
  401: "Sign in",
  404: "Not found",
  503: "Not available",
};

interface Props {
  login: string | null;
  status: number;
  message: string;
  /** Where to go after signing in. */
  next: string;
}

function MessagePage({ login, status, message, next }: Props): Html {
  const title = TITLES[status] ?? "That did not work";
  return (
    <Layout title={title} login={login}>
      <section class="card notice">
        <h1>{title}</h1>
        <p>
          <Prose text={message} />
        </p>
        {status === 401 ? (
          <a class="button primary" href={withQuery("/auth/sign-in", { next })}>
            Sign in with GitHub
          </a>
        ) : (
          <a class="button" href="/">
            Go to the overview
          </a>
        )}
      </section>
    </Layout>
  );
}

function explain(error: Error): [status: ContentfulStatusCode, message: string] {
  if (error instanceof HTTPException) return [error.status, error.message || "The request was refused."];
  if (error instanceof GitHubError) {
    // GitHub's own message would name the repository, which this person may not be allowed to know of.
    return error.status === 401
      ? [401, "GitHub does not accept your token. It may have expired."]
      : [502, "GitHub could not say what you may read. Try again in a minute."];
  }
  console.error(JSON.stringify({ event: "page.failed", error: describeError(error) }));
  return [500, "The records could not be read. The Worker's log has the cause."];
}

export function refuse(error: Error, context: DashboardContext): Response | Promise<Response> {
  const [status, message] = explain(error);
  if (status === 401) context.header("www-authenticate", "Bearer");
  if (wantsJson(context)) return context.json({ error: message }, status);
  const { pathname, search } = new URL(context.req.url);
  const next = pathname.startsWith("/auth/") ? readState(context.req.query("state")).next : pathname + search;
  const login = status === 401 ? null : (context.var.viewer?.login ?? null);
  return context.html(<MessagePage login={login} status={status} message={message} next={next} />, status);
}
