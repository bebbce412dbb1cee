// Each of these must fail to compile. If one passes, the types no longer hold the stand-in to anything.
import type { Reply, RequestBody, Schema } from "./shapes.ts";
import type { Repository } from "./world/repository.ts";

// @ts-expect-error: a field that GitHub does not have
({ head_commit_sha: "1" }) satisfies Schema<"workflow-run">;
// @ts-expect-error: a value of another type, further down
({ jobs: [{ run_attempt: "1" }] }) satisfies Reply<"actions/list-jobs-for-workflow-run">;
// @ts-expect-error: a value that GitHub does not take
({ conclusion: "passed" }) satisfies RequestBody<"checks/update">;

declare const repository: Repository;
// @ts-expect-error: an action that the event does not have
repository.emit("issue_comment", "ada", { action: "submitted" });
