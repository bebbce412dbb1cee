import { DEFAULT_API_URL } from "../github/api-url.ts";
import { GitHubApp } from "../github/app.ts";
import { messageOf } from "../text/describe-error.ts";
import { parseUrl } from "../text/urls.ts";

export interface Variables {
  GITHUB_APP_ID?: string;
  GITHUB_PRIVATE_KEY?: string;
  GITHUB_WEBHOOK_SECRET?: string;
  GITHUB_API_URL?: string;
  /** Where this Worker is reached, for links to the dashboard. */
  PUBLIC_URL?: string;
}

export interface Settings {
  appId: number;
  privateKey: string;
  webhookSecret: string;
  apiUrl: string;
  publicUrl: string | null;
}

/** The deployment is not set up. The message names variables, never their values. */
export class SettingsError extends Error {
  override readonly name = "SettingsError";
}

const SECRETS = ["GITHUB_APP_ID", "GITHUB_PRIVATE_KEY", "GITHUB_WEBHOOK_SECRET"] as const;

export function readSettings(variables: Variables): Settings {
  const missing = SECRETS.filter((name) => !String(variables[name] ?? "").trim());
  if (missing.length > 0) {
    const advice = "Run `signoff setup`, or `wrangler secret put NAME`.";
    throw new SettingsError(`Missing secret: ${missing.join(", ")}. ${advice}`);
  }
  const appId = Number(variables.GITHUB_APP_ID);
  if (!Number.isSafeInteger(appId) || appId <= 0) {
    throw new SettingsError("GITHUB_APP_ID must be the App's numeric id, not its client id or name.");
  }
  return {
    appId,
    privateKey: String(variables.GITHUB_PRIVATE_KEY),
    webhookSecret: String(variables.GITHUB_WEBHOOK_SECRET),
    apiUrl: readUrl(variables, "GITHUB_API_URL") ?? DEFAULT_API_URL,
    publicUrl: readUrl(variables, "PUBLIC_URL"),
  };
}

function readUrl(variables: Variables, name: "GITHUB_API_URL" | "PUBLIC_URL"): string | null {
  const url = variables[name]?.trim();
  if (!url) return null;
  if (!/^https?:$/.test(parseUrl(url)?.protocol ?? "")) {
    throw new SettingsError(`${name} must be a URL that starts with https://.`);
  }
  return url.replace(/\/$/, "");
}

export function appFor(settings: Settings, now: () => number): GitHubApp {
  try {
    return new GitHubApp({ ...settings, now });
  } catch (error) {
    throw new SettingsError(messageOf(error));
  }
}
