import { checkTable } from "../../../support/check-table.ts";
import { TODAY } from "../fixtures.ts";
import { served } from "../launches.ts";
import { OVERVIEW, OVERVIEW_PATH, publishing } from "../sweep/results.ts";

const adding = (fields: Record<string, unknown>) => ({ head: served({}, fields) });
const showing = (page: string) => ({ evidence: publishing({ pages: { [OVERVIEW_PATH]: page } }) });

checkTable("overview", { policy: TODAY.policy, ...adding({}), ...showing(OVERVIEW) }, [
  { name: "listed, in another number format", ...adding({ model: "vendor/Lynx-70B-NVFP4" }), status: "pass" },
  {
    name: "listed only with Dynamo",
    ...adding({ model: "example/Heron-3.5", framework: "sglang" }),
    status: "pass",
  },
  {
    name: "listed only for another engine",
    ...adding({ framework: "dynamo-sglang", runner: "cluster:gb300-lab" }),
    status: "warn",
    says: "does not list `example/Lynx-70B` with `sglang` (GB300)",
  },
  {
    name: "a later version",
    ...adding({ model: "example/Heron-3.51", framework: "sglang" }),
    status: "warn",
  },
  {
    name: "only its family",
    ...adding({ model: "example/Lynx-70B-0901" }),
    status: "unverified",
    blocks: false,
  },
  { name: "another vendor's hardware", ...adding({ runner: "mi355x" }), status: "not-applicable" },
  { name: "another engine", ...adding({ framework: "trt" }), status: "not-applicable" },
  {
    name: "a page in another form",
    ...showing("# Recipes\n\n- Lynx-70B"),
    status: "unverified",
    says: "A maintainer",
    blocks: false,
  },
  {
    name: "a page that is gone",
    evidence: publishing(),
    status: "unverified",
    says: "answered 404",
    blocks: false,
  },
]);
