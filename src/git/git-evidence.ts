import type { Evidence } from "../core/evidence/evidence.ts";
import type { Change, Post, Pull } from "../core/evidence/facts.ts";
import { EvidenceError } from "../text/evidence-error.ts";
import type { Clone } from "./clone.ts";

export interface LocalChange {
  base: string;
  head: string;
  /** Where the rules and the policy are read; by default, `base`. */
  rules?: string;
  /** The review time, ISO 8601 in UTC. */
  at: string;
  /** What a clone cannot tell, such as the number and the title. */
  pull?: Partial<Pull>;
  signoff?: { signer: string; body: string };
  /** Logins that approved the head, each in a review with no text. */
  approvedBy?: readonly string[];
  /** Evidence that stands in for the network, such as clones of upstream repositories. */
  outside?: Partial<Evidence>;
}

function offline(what: string): () => Promise<never> {
  return () =>
    Promise.reject(new EvidenceError("awaited", `A local run cannot look up ${what}.`, { offline: true }));
}

/** The branch that a ref names; null for a commit id or an expression, and then the branch counts as guarded. */
function branchOf(ref: string): string | null {
  const name = ref.replace(/^refs\/heads\/|^(?:refs\/remotes\/)?(?:origin|upstream)\//, "");
  return /^[0-9a-f]{4,}$|^refs\/|HEAD$|[~^@]/.test(name) ? null : name;
}

function givenReviews({ signoff, approvedBy = [], at }: LocalChange, head: string): Post[] {
  const review = (id: string, author: string, body: string): Post => ({
    id,
    kind: "review",
    author,
    authorIsBot: false,
    body,
    url: null,
    createdAt: at,
    editedAt: null,
    editors: [],
    reviewState: "approved",
    commit: head,
  });
  return [
    ...approvedBy.map((login, index) => review(`local-approval-${index + 1}`, login, "")),
    ...(signoff ? [{ ...review("local", signoff.signer, signoff.body), declaredSignoff: true }] : []),
  ];
}

/** Evidence from a local clone, with no network. */
export async function gitEvidence(clone: Clone, change: LocalChange): Promise<Evidence> {
  const [base, head, rules, origin] = await Promise.all([
    clone.resolve(change.base),
    clone.resolve(change.head),
    clone.resolve(change.rules ?? change.base),
    change.pull?.repository === undefined ? clone.origin() : null,
  ]);
  const mergeBase = await clone.mergeBase(base, head);
  const pull: Pull = {
    repository: null,
    serverUrl: "https://github.com",
    ...origin,
    number: null,
    author: null,
    state: "open",
    draft: false,
    baseRef: branchOf(change.base),
    headRef: null,
    headRepository: null,
    head,
    mergeBase,
    rulesCommit: rules,
    policyCommit: rules,
    retargetedAt: null,
    ...change.pull,
    title: change.pull?.title ?? "",
    body: change.pull?.body ?? "",
    labels: change.pull?.labels ?? [],
    notGiven: (["title", "body", "labels"] as const).filter((field) => change.pull?.[field] === undefined),
  };
  return {
    now: async () => change.at,
    pull: async () => pull,
    async change(commit, target = base): Promise<Change> {
      const from = commit === head && target === base ? mergeBase : await clone.mergeBase(target, commit);
      return { mergeBase: from, files: await clone.changedFiles(from, commit) };
    },
    commits: () => clone.commits(base, head),
    commitMessages: () => clone.commitMessages(base, head),
    posts: async () => givenReviews(change, head),
    // A clone does not know who pushed. Whoever names the author vouches for that.
    pushers: async () => (pull.author === null ? [] : [pull.author]),
    labelEvents:
      pull.labels.length > 0
        ? async () => pull.labels.map((label) => ({ label, added: true, at: change.at, declared: true }))
        : offline("labels or workflow runs"),
    file: (commit, path) => clone.file(commit, path),
    modes: (commit, paths) => clone.modes(commit, paths),
    tree: (commit, folder) => clone.tree(commit, folder),
    history: (commit, path) => clone.history(commit, path),
    descriptionEdits: offline("the description's history"),
    role: offline("permissions"),
    membership: offline("teams"),
    run: offline("workflow runs"),
    runsOn: offline("workflow runs"),
    dispatchedRuns: offline("workflow runs"),
    jobs: offline("workflow runs"),
    checkRuns: offline("CI results"),
    commitStatuses: offline("CI results"),
    artifacts: offline("artifacts"),
    artifactFiles: offline("artifacts"),
    sharedFile: offline("other repositories"),
    sharedHistory: offline("other repositories"),
    linkedPull: offline("other pull requests"),
    issueKind: async () => "unknown",
    upstreamFile: offline("other repositories"),
    upstreamTree: offline("other repositories"),
    imageExists: offline("image registries"),
    publishedRows: offline("published results"),
    publishedPage: offline("web pages"),
    ...change.outside,
  };
}
