import { createPrivateKey } from "node:crypto";
import { createAppAuth } from "@octokit/auth-app";
import * as z from "zod";
import { type Connection, type Credentials, GitHubClient } from "./client.ts";
import { time } from "./fields.ts";

const RENEW_EARLY_MS = 2 * 60_000;
/** Octokit takes off 30 s more, which makes the minute that GitHub advises against clock drift. */
const BACKDATE_SECONDS = 30;

export interface AppOptions extends Connection {
  appId: number | string;
  /** PEM, as PKCS#1 or PKCS#8. */
  privateKey: string;
}

interface Token {
  token: string;
  expiresAt: string;
}

const installationTokenSchema = z
  .object({ token: z.string(), expires_at: time })
  .transform(({ token, expires_at }) => ({ token, expiresAt: expires_at }));

/** GitHub hands out PKCS#1, which WebCrypto cannot import. */
function asPkcs8(pem: string): string {
  try {
    return String(createPrivateKey(pem.replaceAll("\\n", "\n")).export({ type: "pkcs8", format: "pem" }));
  } catch {
    throw new Error("GITHUB_PRIVATE_KEY is not a private key in PEM form.");
  }
}

/** Holds a finished token only: a Worker request must not wait on a promise that another one started. */
function renewing(mint: () => Promise<Token>, now: () => number): Credentials {
  let held: Token | null = null;
  return {
    async token(): Promise<string> {
      if (!held || Date.parse(held.expiresAt) - now() < RENEW_EARLY_MS) held = await mint();
      return held.token;
    },
    expire(): void {
      held = null;
    },
  };
}

/** The App's identity. Keep one for as long as possible, since it caches tokens. */
export class GitHubApp {
  readonly client: GitHubClient;
  readonly #options: AppOptions;
  readonly #installations = new Map<number, GitHubClient>();

  constructor(options: AppOptions) {
    const { appId, now = Date.now } = options;
    if (!/^\d+$/.test(String(appId).trim())) throw new Error("GITHUB_APP_ID is not the App's numeric id.");
    const privateKey = asPkcs8(options.privateKey);
    const signJwt = (): Promise<Token> => {
      const timeDifference = Math.floor((now() - Date.now()) / 1000) - BACKDATE_SECONDS;
      return createAppAuth({ appId: Number(appId), privateKey, timeDifference })({ type: "app" });
    };
    this.#options = options;
    this.client = new GitHubClient(renewing(signJwt, now), options);
  }

  installation(id: number): GitHubClient {
    const client = this.#installations.get(id) ?? this.#connect(id);
    this.#installations.set(id, client);
    return client;
  }

  #connect(id: number): GitHubClient {
    const { appId, now = Date.now } = this.#options;
    const mint = (): Promise<Token> =>
      this.client.rest(
        "POST /app/installations/{installation_id}/access_tokens",
        { installation_id: id },
        installationTokenSchema,
      );
    return new GitHubClient({ ...renewing(mint, now), appId: Number(appId) }, this.#options);
  }
}
