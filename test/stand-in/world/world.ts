import { generateKeyPairSync } from "node:crypto";
import { Published } from "../published.ts";
import { DeliveryLog } from "./delivery-log.ts";
import { Quota } from "./quota.ts";
import type { Repository } from "./repository.ts";

export type Permissions = Record<string, "read" | "write">;

export interface Caller {
  kind: "app" | "installation" | "actions" | "user" | "anonymous";
  login: string;
  expiresAt?: number;
  /** All that a fine-grained token was given. */
  permissions?: Permissions;
}

export interface WorldOptions {
  /** Milliseconds since 1970. */
  now?: () => number;
  /** The App's webhook. */
  webhook?: (request: Request) => Promise<Response> | Response;
}

let keys: { publicKey: string; privateKey: string } | undefined;

function appKeys() {
  keys ??= generateKeyPairSync("rsa", {
    modulusLength: 2048,
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
  });
  return keys;
}

/** All that GitHub knows: one App with one installation, and the repositories, teams and tokens around it. */
export class World extends DeliveryLog {
  readonly app = {
    id: 4242,
    slug: "signoff-bot",
    webhookSecret: "stand-in-webhook-secret",
    clientId: "Iv1.stand-in",
    clientSecret: "stand-in-client-secret",
    ...appKeys(),
  };
  readonly published = new Published();
  readonly installationId = 77;
  readonly botLogin = `${this.app.slug}[bot]`;
  /** Port 9 discards, so nothing answers here unless it is reached through the stand-in's own `fetch`. */
  serverUrl = "http://127.0.0.1:9";
  permissions: Permissions = {
    actions: "read",
    checks: "write",
    contents: "read",
    issues: "read",
    members: "read",
    merge_queues: "read",
    metadata: "read",
    pull_requests: "write",
    statuses: "write",
  };
  events = [
    "check_run",
    "check_suite",
    "issue_comment",
    "merge_group",
    "pull_request",
    "pull_request_review",
    "pull_request_review_comment",
    "push",
    "status",
    "workflow_run",
  ];
  /** By `owner/name` in small letters. */
  readonly repositories = new Map<string, Repository>();
  /** Logins by `org/slug`. */
  readonly teams = new Map<string, string[]>();
  /** Published images, as `host/name:tag` or `host/name@digest`. */
  readonly images = new Set<string>();
  readonly tokens = new Map<string, Caller>();
  /** Requests and GraphQL fields that the stand-in does not serve. */
  readonly unknownRoutes: string[] = [];
  /** Whether GraphQL's `viewerDidAuthor` is ever true for a bot. GitHub does not say. */
  botsAreViewers = true;
  /** Whether an Actions token may update a check run that another job's token made. GitHub does not say. */
  jobsShareCheckRuns = true;
  /** Whether lists of labels, events, posts, files, members and pull requests begin with a null. */
  nullNodes = false;
  /** A larger query gets RESOURCE_LIMITS_EXCEEDED. Its size is the nodes that it asks for, plus 50 for each top field. */
  maxQuerySize = Number.POSITIVE_INFINITY;
  /** A read of a repository, or a list in a query that has `pageInfo`, gets 502 if it asks for a larger page. */
  maxPageSize = Number.POSITIVE_INFINITY;
  /** An older Enterprise Server fails every query that names `PullRequest.stack`. */
  knowsStacks = true;
  readonly quota = new Quota();
  /** Who is signed in to the web pages. */
  browserUser = "maintainer";
  /** One-time codes of the sign-in and manifest flows, with the request that each was given for. */
  readonly codes = new Map<string, Record<string, string>>();
  readonly now: () => number;
  #lastId = 1000;
  #lastStamp = 0;

  constructor({ now = Date.now, webhook }: WorldOptions) {
    super(webhook);
    this.now = now;
  }

  get apiUrl() {
    return `${this.serverUrl}/api/v3`;
  }

  /** GitHub ignores the letter case of a team's name. */
  membersOf(team: string) {
    return [...this.teams].find(([name]) => name.toLowerCase() === team.toLowerCase())?.[1];
  }

  nextId() {
    return ++this.#lastId;
  }

  /** The time in whole seconds, as GitHub gives it. A person's act is at least a second after the last. */
  stamp({ act = true } = {}) {
    this.#lastStamp = Math.max(Math.floor(this.now() / 1000), this.#lastStamp + (act ? 1 : 0));
    return new Date(this.#lastStamp * 1000).toISOString().replace(".000", "");
  }

  issueToken(prefix: string, caller: Caller) {
    const token = `${prefix}_stand_in_${this.nextId()}`;
    this.tokens.set(token, caller);
    return token;
  }

  userToken(login: string) {
    return this.issueToken("ghu", { kind: "user", login });
  }

  actionsToken() {
    return this.issueToken("ghs", { kind: "actions", login: "github-actions[bot]" });
  }
}
