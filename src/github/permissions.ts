import type { EmitterWebhookEventName } from "@octokit/webhooks";

/** What the App asks for. docs/deploying.md says what each is for. */
export const PERMISSIONS = {
  actions: "read",
  checks: "write",
  contents: "read",
  issues: "read",
  members: "read",
  merge_queues: "read",
  metadata: "read",
  pull_requests: "write",
  statuses: "write",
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
] as const satisfies EmitterWebhookEventName[];

/** An App from an earlier release lacks these, and works without them. Each says what it gives. */
export const ADDED_LATER: Record<string, string> = {
  "statuses: write": "lets a ruleset name the App as its check's source, and a policy read commit statuses",
  status: "wakes a pull request that waits for a commit status",
};

/** In the form `checks: write`. */
export function missingPermissions(grants: {
  permissions: Record<string, string>;
  target_type?: string;
}): string[] {
  return (
    Object.entries(PERMISSIONS)
      .filter(([name, level]) => ![level, "write"].includes(grants.permissions[name] ?? ""))
      // A person's account has no teams, and so no such permission.
      .filter(([name]) => name !== "members" || grants.target_type !== "User")
      .map(([name, level]) => `${name}: ${level}`)
  );
}
