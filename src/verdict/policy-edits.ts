import type { PullContext } from "../checks/context.ts";
import type { CheckResult } from "./evaluation.ts";

export async function reviewPolicyEdits(_context: PullContext): Promise<CheckResult[]> {
  return [];
}
