import type { Check } from "../check.ts";
import { deprecationTable } from "../deprecation-table.ts";

export const checks: Check[] = [deprecationTable];
