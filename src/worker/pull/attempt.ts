import type { GitHubClient } from "../../github/client.ts";
import type { Ledger } from "../../records/ledger.ts";
import type { Services } from "../host.ts";
import type { PullAddress } from "../messages.ts";
import type { StoredValue } from "../stored.ts";
import type { Memory } from "./memory.ts";

/** One try at bringing a pull request's published verdict up to date. */
export interface Attempt extends Services {
  pull: PullAddress;
  github: GitHubClient;
  ledger: Ledger;
  memory: StoredValue<Memory>;
  /** Whether an event has arrived since it began, so that what it read may be out of date. */
  overtaken(): boolean;
}

/** `again` asks for another attempt, after a wait that grows. */
export type Ending = "settled" | "again";

/** How often to look again for something that a delivery named and the API does not show yet. */
export const MAX_MISSES = 4;
