import type { Check } from "./check.ts";
import { checks as configs } from "./groups/configs.ts";
import { checks as general } from "./groups/general.ts";
import { checks as patches } from "./groups/patches.ts";
import { checks as runs } from "./groups/runs.ts";
import { checks as signoff } from "./groups/signoff.ts";
import { checks as submission } from "./groups/submission.ts";

export const CHECKS: ReadonlyMap<string, Check> = new Map(
  [...signoff, ...patches, ...submission, ...configs, ...runs, ...general].map((check) => [
    check.meta.id,
    check,
  ]),
);
