import type { Check } from "../check.ts";
import { codeowner } from "../codeowner.ts";
import { signers } from "../signers.ts";
import { template } from "../template.ts";

export const checks: Check[] = [template, codeowner, signers];
