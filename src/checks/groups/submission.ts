import { acceptanceLength } from "../../inferencex/acceptance-length.ts";
import { architecture } from "../../inferencex/architecture.ts";
import { chatTemplate } from "../../inferencex/chat-template.ts";
import type { Check } from "../check.ts";

export const checks: Check[] = [architecture, chatTemplate, acceptanceLength];
