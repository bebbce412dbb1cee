import type { EmitterWebhookEventName } from "@octokit/webhooks";
import { NO_FACTS, noteDelivery } from "../../github/read/kept-facts.ts";
import { expectationsIn } from "../expectations.ts";
import type { PullAddress, Reason, Signal, Wake } from "../messages.ts";
import type { RunNews } from "../watch.ts";
import { actIn } from "./act.ts";
import * as payloads from "./payloads.ts";

export interface Delivery {
  id: string;
  event: string;
  payload: unknown;
}

export type Work = { wake: Wake } | { signal: Signal };

interface Arrival extends Delivery {
  action: string;
  appId: number;
  installationId: number;
  reason: Reason;
}

/** A push's delivery lists no more commits than this. */
const MAX_LISTED_COMMITS = 2048;
/** A list of paths this long may have been cut off too, and is not worth passing on. */
const MAX_LISTED_PATHS = 3000;

function addressOf(
  { installationId }: Arrival,
  repository: { id: number; full_name: string },
  number: number,
): PullAddress {
  return { installationId, repositoryId: repository.id, repository: repository.full_name, number };
}

function wakeFor(arrival: Arrival, pull: PullAddress): Wake {
  const facts = noteDelivery(NO_FACTS, arrival.event, arrival.payload);
  const expected = expectationsIn(arrival.event, arrival.payload);
  const [postId] = Object.keys(facts.editors);
  const text = payloads.editSchema.safeParse(arrival.payload).data?.changes.body.from;
  const act = actIn(arrival.event, arrival.payload);
  return {
    ...arrival.reason,
    pull,
    facts,
    expected,
    act,
    ...(postId && text && { earlier: { postId, text } }),
  };
}

function onPull(arrival: Arrival): Work | null {
  const { repository, pull_request: pull } = payloads.pullEventSchema.parse(arrival.payload);
  if (pull.state !== "open" && arrival.action !== "closed") return null;
  return { wake: wakeFor(arrival, addressOf(arrival, repository, pull.number)) };
}

function onComment(arrival: Arrival): Work | null {
  const { repository, issue, comment, sender } = payloads.commentEventSchema.parse(arrival.payload);
  const ours = comment.performed_via_github_app?.id === arrival.appId && sender.login.endsWith("[bot]");
  if (!issue.pull_request || issue.state !== "open" || (ours && sender.login === comment.user?.login)) {
    return null;
  }
  return { wake: wakeFor(arrival, addressOf(arrival, repository, issue.number)) };
}

function onGroup(arrival: Arrival): Work | null {
  const { repository, merge_group: group } = payloads.groupEventSchema.parse(arrival.payload);
  // The payload has no field for the pull request; the queue's branch is named after it.
  const number = /\/pr-(?<number>\d+)-[0-9a-f]+$/.exec(group.head_ref)?.groups?.number;
  if (!number) return null;
  const pull = addressOf(arrival, repository, Number(number));
  const queued = arrival.action === "checks_requested";
  return { wake: { ...arrival.reason, pull, group: { commit: group.head_sha, queued } } };
}

function pushedPaths({ commits, forced }: payloads.PushEvent): string[] | null {
  if (forced || commits.length === 0 || commits.length >= MAX_LISTED_COMMITS) return null;
  if (commits.some(({ added, modified, removed }) => !added || !modified || !removed)) return null;
  const paths = new Set(commits.flatMap((commit) => Object.values(commit).flat()));
  return paths.size < MAX_LISTED_PATHS ? [...paths] : null;
}

function onPush({ payload, reason, installationId }: Arrival): Work | null {
  const event = payloads.pushEventSchema.parse(payload);
  const branch = /^refs\/heads\/(?<name>.+)$/.exec(event.ref)?.groups?.name;
  if (!branch || event.created || event.deleted) return null;
  const { before, after, repository } = event;
  const isDefault = branch === repository.default_branch;
  const push = {
    repositoryId: repository.id,
    repository: repository.full_name,
    branch,
    isDefault,
    before,
    after,
    paths: pushedPaths(event),
  };
  return { signal: { ...reason, quiet: true, installationId, kind: "push", ...push } };
}

function onRun({ payload, action, reason, installationId }: Arrival): Work {
  const { repository, workflow_run: found } = payloads.runEventSchema.parse(payload);
  const workflow = found.path.replace(/@.*/, "").split("/").at(-1) ?? "";
  const { id, head_sha: commit, display_title: title, event, run_attempt: attempt } = found;
  const run = { id, workflow, commit, title, event, attempt, completed: action === "completed" };
  return { signal: { ...reason, installationId, kind: "run", repositoryId: repository.id, run } };
}

function onRerun({ payload, reason, installationId, appId }: Arrival): Work | null {
  const { repository, head_sha: commit, app } = payloads.checkEventSchema.parse(payload);
  if (app?.id !== appId) return null;
  return {
    signal: { ...reason, rerun: true, installationId, kind: "check", repositoryId: repository.id, commit },
  };
}

/** A result from another CI, which belongs to no workflow. Only pull requests that read such results wake. */
function ciNews(
  { reason, installationId }: Arrival,
  repositoryId: number,
  commit: string,
  result: RunNews["result"],
): Work {
  const run = { id: "", workflow: "", commit, title: "", attempt: 1, completed: false, result };
  return { signal: { ...reason, installationId, kind: "run", repositoryId, run } };
}

function onCheckRun(arrival: Arrival): Work | null {
  if (!["created", "completed"].includes(arrival.action)) return onRerun(arrival);
  const {
    repository,
    head_sha: commit,
    app,
    name,
    conclusion,
  } = payloads.checkEventSchema.parse(arrival.payload);
  // A workflow's jobs can be hundreds, and its run has deliveries of its own.
  const isNews = app?.id !== arrival.appId && app?.slug !== "github-actions";
  return isNews ? ciNews(arrival, repository.id, commit, { name, conclusion }) : null;
}

function onStatus(arrival: Arrival): Work {
  const { repository, sha, context: name, state } = payloads.statusEventSchema.parse(arrival.payload);
  return ciNews(arrival, repository.id, sha, { name, conclusion: state === "pending" ? null : state });
}

function onInstallation({ action, reason, installationId }: Arrival): Work {
  const kind = action === "deleted" || action === "suspend" ? "removed" : "reconcile";
  return { signal: { ...reason, quiet: true, installationId, kind } };
}

type EventName = Exclude<EmitterWebhookEventName, `${string}.${string}`>;
type ActionOf<Event extends string, Name = EmitterWebhookEventName> = Name extends `${Event}.${infer Action}`
  ? Action
  : never;

interface Reader<Action = string> {
  /** An event that has no actions is listed with the empty one. */
  actions: readonly (Action | "")[];
  read(arrival: Arrival): Work | null;
}

const POST_ACTIONS = ["created", "edited", "deleted"] as const;

const READERS: Record<string, Reader> = {
  pull_request: {
    actions: [
      "opened",
      "reopened",
      "synchronize",
      "edited",
      "closed",
      "ready_for_review",
      "converted_to_draft",
      "labeled",
      "unlabeled",
      "stacked",
    ],
    read: onPull,
  },
  pull_request_review: { actions: ["submitted", "edited", "dismissed"], read: onPull },
  pull_request_review_comment: { actions: POST_ACTIONS, read: onPull },
  issue_comment: { actions: POST_ACTIONS, read: onComment },
  merge_group: { actions: ["checks_requested", "destroyed"], read: onGroup },
  push: { actions: [""], read: onPush },
  workflow_run: { actions: ["requested", "in_progress", "completed"], read: onRun },
  check_run: { actions: ["created", "completed", "rerequested", "requested_action"], read: onCheckRun },
  status: { actions: [""], read: onStatus },
  check_suite: { actions: ["rerequested"], read: onRerun },
  installation: {
    actions: ["created", "deleted", "suspend", "unsuspend", "new_permissions_accepted"],
    read: onInstallation,
  },
  installation_repositories: { actions: ["added", "removed"], read: onInstallation },
} satisfies { [Event in EventName]?: Reader<ActionOf<Event>> };

export function mayNeedWork(event: string): boolean {
  return Object.hasOwn(READERS, event);
}

/** What a delivery asks of us, if anything. Throws a `ZodError` if it lacks what its event must have. */
export function workFor(delivery: Delivery, appId: number): Work | null {
  const { action } = payloads.envelopeSchema.parse(delivery.payload);
  const reader = mayNeedWork(delivery.event) ? READERS[delivery.event] : undefined;
  if (!reader?.actions.includes(action)) return null;
  const installationId = payloads.installationSchema.parse(delivery.payload).installation.id;
  const reason = { cause: action ? `${delivery.event}.${action}` : delivery.event, delivery: delivery.id };
  return reader.read({ ...delivery, action, appId, installationId, reason });
}
