import { createHash } from "node:crypto";
import type { Evidence } from "../core/evidence/evidence.ts";
import type { Change, FileBlob, Post, Pull, Role } from "../core/evidence/facts.ts";
import { evidenceFrom } from "../core/evidence/questions.ts";
import { EvidenceError } from "../text/evidence-error.ts";

/** Texts by path. Null is a file that is not there. */
export type Files = Record<string, string | null>;

export const BASE = "b".repeat(40);
export const HEAD = "c".repeat(40);
export const RULES = "a".repeat(40);
export const NOW = "2026-12-01T12:00:00.000Z";

/** A pull request held in memory. */
export interface Scenario {
  /** YAML, such as `extends: inferencex`. Without it, the policy is read from the files. */
  policy?: string;
  /** The files at the merge base. */
  base?: Files;
  /** What the pull request changes; null removes a file. */
  head?: Files;
  /** What the target branch has changed since the merge base. */
  rules?: Files;
  /** Earlier heads by commit id, each as its changes to `base`. */
  commits?: Record<string, Files>;
  /** New path to old path. */
  renames?: Record<string, string>;
  now?: string;
  pull?: Partial<Pull>;
  /** Judged as a sign-off by `owner`, against the head. */
  signoff?: string;
  posts?: Partial<Post>[];
  roles?: Record<string, Role>;
  teams?: Record<string, string[]>;
  /** Any other answers. A question that nothing answers is `awaited`. */
  evidence?: Partial<Evidence>;
}

const blobId = (text: string): string => createHash("sha1").update(text).digest("hex");

export function post(fields: Partial<Post>, index = 0): Post {
  return {
    id: `post-${index}`,
    kind: "comment",
    author: "owner",
    authorIsBot: false,
    body: "",
    url: `https://github.com/example/bench/pull/7#issuecomment-${index}`,
    createdAt: new Date(Date.parse(NOW) - 3_600_000 + index * 1000).toISOString(),
    editedAt: null,
    editors: [],
    reviewState: null,
    commit: HEAD,
    ...fields,
  };
}

/** Answers a check's questions from a scenario, with no network and no clock. */
export function scenarioEvidence(scenario: Scenario): Evidence {
  const { base = {}, renames = {}, now = NOW } = scenario;
  const changes: Record<string, Files | undefined> = {
    [BASE]: {},
    [HEAD]: scenario.head ?? {},
    [RULES]: scenario.rules ?? {},
    ...scenario.commits,
  };
  const filesAt = (commit: string): Map<string, string> => {
    if (!changes[commit]) throw new EvidenceError("unreadable", `No commit ${commit}.`);
    return new Map(
      Object.entries({ ...base, ...changes[commit] }).filter(
        (entry): entry is [string, string] => entry[1] !== null,
      ),
    );
  };
  const snapshots = new Map<string, Map<string, string>>();
  const at = (commit: string): Map<string, string> =>
    snapshots.get(commit) ?? snapshots.set(commit, filesAt(commit)).get(commit) ?? new Map();
  const declared =
    scenario.signoff === undefined
      ? []
      : [
          {
            body: scenario.signoff,
            kind: "review" as const,
            reviewState: "approved" as const,
            createdAt: now,
            declaredSignoff: true,
          },
        ];
  return {
    ...evidenceFrom(async (question) => {
      throw new EvidenceError("awaited", `The scenario does not answer ${question}.`);
    }),
    now: async () => now,
    pull: async () => ({
      repository: "example/bench",
      serverUrl: "https://github.com",
      number: 7,
      title: "",
      body: "",
      author: "author",
      state: "open",
      draft: false,
      labels: [],
      baseRef: "main",
      headRef: "topic",
      headRepository: "example/bench",
      head: HEAD,
      mergeBase: BASE,
      rulesCommit: RULES,
      policyCommit: RULES,
      retargetedAt: null,
      ...scenario.pull,
    }),
    async change(commit): Promise<Change> {
      const [before, after] = [at(BASE), at(commit)];
      const renamedFrom = new Set(Object.values(renames));
      const files = [...new Set([...before.keys(), ...after.keys()])]
        .filter((path) => before.get(path) !== after.get(path) && !renamedFrom.has(path))
        .map((path) => {
          const text = after.get(path);
          if (text === undefined) return { path, status: "removed" as const };
          const blob = blobId(text);
          if (renames[path]) return { path, status: "renamed" as const, previousPath: renames[path], blob };
          return { path, status: before.has(path) ? ("modified" as const) : ("added" as const), blob };
        });
      return { mergeBase: BASE, files };
    },
    commits: async () => [{ id: HEAD, parents: [BASE] }],
    posts: async () => [...(scenario.posts ?? []), ...declared].map(post),
    pushers: async () => [scenario.pull?.author ?? "author"],
    modes: async (commit, paths) => paths.map((path) => (at(commit).has(path) ? "100644" : null)),
    labelEvents: async () => [],
    async file(commit, path): Promise<FileBlob | null> {
      const text = at(commit).get(path);
      return text === undefined ? null : { id: blobId(text), text };
    },
    tree: async (commit, folder) =>
      [...at(commit)]
        .filter(([path]) => !folder || path.startsWith(`${folder.replace(/\/$/, "")}/`))
        .map(([path, text]) => ({ path, blob: blobId(text) })),
    history: async (commit, path) =>
      at(commit).has(path) ? [{ commit, committedAt: "2026-01-05T00:00:00.000Z" }] : [],
    role: async (login) => scenario.roles?.[login] ?? (login === "owner" ? "write" : "read"),
    membership: async (team, login) => {
      const members = scenario.teams?.[team];
      if (!members) return "hidden";
      return members.includes(login) ? "member" : "not-member";
    },
    ...scenario.evidence,
  };
}
