import { setting } from "../../inferencex/setting.ts";
import { changedTogether } from "../changed-together.ts";
import type { Check } from "../check.ts";
import { freshness } from "../freshness.ts";
import { link } from "../link.ts";

export const checks: Check[] = [freshness, link, changedTogether, setting];
