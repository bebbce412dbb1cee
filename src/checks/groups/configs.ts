import { appendOnly } from "../../inferencex/append-only.ts";
import { changelog } from "../../inferencex/changelog.ts";
import { consistency } from "../../inferencex/consistency.ts";
import { deprecations } from "../../inferencex/deprecations.ts";
import { description } from "../../inferencex/description.ts";
import { engineOrder } from "../../inferencex/engine-order.ts";
import { images } from "../../inferencex/images.ts";
import type { Check } from "../check.ts";
import { deprecationTable } from "../deprecation-table.ts";

export const checks: Check[] = [
  deprecationTable,
  deprecations,
  images,
  engineOrder,
  changelog,
  appendOnly,
  description,
  consistency,
];
