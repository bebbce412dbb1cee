import { withQuery } from "../paths.ts";
import type { Html } from "../view/html.ts";
import { Prose } from "../view/text.tsx";
import { Layout } from "./layout.tsx";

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

export function MessagePage({ login, status, message, next }: Props): Html {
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
