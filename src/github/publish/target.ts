import type { GitHubClient } from "../client.ts";
import type { PullRef } from "../names.ts";
import type { RecentWrites } from "./recent-writes.ts";

/** The pull request that we write to. */
export interface Target {
  github: GitHubClient;
  pull: PullRef;
  writes: RecentWrites;
}
