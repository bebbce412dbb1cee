import { checkTable } from "../../../support/check-table.ts";
import { given, imageBump, LAYOUTS, SWEPT, sweep, sweepJobs, sweptChange } from "../sweep/swept-change.ts";

const says = (body: string) => ({ posts: [{ body }] });
const runs = given(sweep(), sweep(101, sweepJobs("skipped")));

checkTable(
  "reuse",
  { ...sweptChange(LAYOUTS.august), ...runs },
  [
    { name: "bare", ...says("/reuse-sweep-run"), status: "pass" },
    { name: "with the sweep's id", ...says("/reuse-sweep-run 100"), status: "pass" },
    {
      name: "with the id of a run that skipped everything",
      ...says("/reuse-sweep-run 101"),
      status: "warn",
      says: "the green sweep's id, 100",
    },
    { name: "with a word for an id", ...says("/reuse-sweep-run please"), status: "unverified" },
    { name: "not posted yet", status: "unverified", cause: "awaited", blocks: false },
    {
      name: "in a review, where the workflow does not look",
      posts: [{ body: "/reuse-sweep-run", kind: "review" }],
      status: "unverified",
    },
    { name: "from a reader", posts: [{ body: "/reuse-sweep-run", author: "visitor" }], status: "unverified" },
    { name: "the later command", ...says("/use 100"), status: "unverified" },
    { name: "no points", head: { "README.md": "Hello" }, status: "not-applicable" },
  ],
  "reuse, august",
);

const today = sweptChange(LAYOUTS.today);

checkTable(
  "reuse",
  { ...today, ...runs },
  [
    { name: "the short command", ...says("/use 100"), status: "pass" },
    {
      name: "an earlier green sweep, of another image",
      head: imageBump(LAYOUTS.today, { image: "vllm/vllm-openai:v1.2.0" }),
      ...given(sweep(99, sweepJobs(), { commit: SWEPT }), sweep()),
      ...says("/use 99"),
      status: "warn",
      says: "before this pull request changed what it swept",
    },
    {
      name: "an earlier one of the same change",
      ...given(sweep(99, sweepJobs(), { commit: SWEPT }), sweep()),
      ...says("/use 99"),
      status: "pass",
    },
    { name: "the older one", ...says("/reuse-sweep-run"), status: "pass" },
    { name: "the short command without an id", ...says("/use"), status: "warn" },
    { name: "not posted", status: "warn", blocks: false, says: "`/use <id>`" },
    {
      name: "no changelog entry",
      head: { [LAYOUTS.today.master]: today.head[LAYOUTS.today.master] },
      status: "not-applicable",
    },
  ],
  "reuse, today",
);
