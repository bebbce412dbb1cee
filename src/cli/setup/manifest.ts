import { CALLBACK_PATH } from "../../dashboard/paths.ts";

/** The least that the App needs. docs/deploying.md says what each is for. */
export const PERMISSIONS = {
  actions: "read",
  checks: "write",
  contents: "read",
  issues: "read",
  members: "read",
  merge_queues: "read",
  metadata: "read",
  pull_requests: "write",
  statuses: "read",
} as const;

export const EVENTS = [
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

export function webhookUrlOf(workerUrl: string): string {
  return `${workerUrl}/webhook`;
}

export function manifestFor(name: string, workerUrl: string): object {
  return {
    name,
    description: "Verifies the claims in a code owner's sign-off checklist.",
    url: workerUrl,
    hook_attributes: { url: webhookUrlOf(workerUrl), active: true },
    callback_urls: [workerUrl + CALLBACK_PATH],
    public: false,
    default_permissions: PERMISSIONS,
    default_events: EVENTS,
  };
}
