import { checkTable } from "../../../support/check-table.ts";
import { agentic, fixed, master, recipe, TODAY, todayEntry, todayRow, yaml } from "../fixtures.ts";

const BLOCK = "inferencex-e2e/configs/srt-recipes/agentic.yaml";
const RUNNERS = "inferencex-e2e/configs/runners.yaml";
const replay = todayEntry({ runner: "cluster:h200-lab", scenarios: agentic([todayRow()]) });
const block = (args: object) => ({ [BLOCK]: yaml({ roles: { agg: { args } } }) });
const cluster = (env: object, name = "h200-lab") => ({ [RUNNERS]: yaml({ clusters: { [name]: { env } } }) });
const base = {
  [TODAY.master]: master({ lynx: replay }),
  [TODAY.recipe]: recipe(),
  ...block({ seed: 1 }),
  ...cluster({}),
};
const named = { status: "unverified", cause: "judgement" } as const;

checkTable("shared-files", { policy: TODAY.policy, base }, [
  { name: "a recipe", head: { [TODAY.recipe]: recipe({ args: { seed: 2 } }) }, status: "not-applicable" },
  { name: "a block's comment", head: { [BLOCK]: `# For replay.\n${base[BLOCK]}` }, status: "pass" },
  {
    name: "a block's setting",
    head: block({ seed: 2 }),
    ...named,
    says: "`seed` under the recipes of 1 config",
  },
  { name: "a removed block", head: { [BLOCK]: null }, ...named, says: "`seed`" },
  { name: "a cluster's variable", head: cluster({ NCCL_DEBUG: "WARN" }), ...named, says: "`NCCL_DEBUG`" },
  {
    name: "the launcher",
    head: { "inferencex-e2e/infx/launch/jobs.py": "x = 1\n" },
    ...named,
    says: "jobs.py",
  },
  { name: "a file of no known purpose", head: { "inferencex-e2e/benchmarks/tuned.csv": "1\n" }, ...named },
  {
    name: "a block that does not parse",
    head: { [BLOCK]: "roles: {\n" },
    status: "unverified",
    cause: "unreadable",
  },
]);

const many = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`lynx-${index}`, replay]));
const OVERRIDING = TODAY.recipe.replace("serve", "other");
const overriding = { ...replay, scenarios: agentic([todayRow({ "srt-recipe": "other.yaml" })]) };

checkTable(
  "stream-interval",
  { policy: TODAY.policy, base, head: block({ "stream-interval": 100 }) },
  [
    {
      name: "a no-break space spoils a recipe's only argument",
      head: { [TODAY.recipe]: "roles:\n  agg:\n    args:\n      stream-interval:\u00a0100\n" },
      status: "unverified",
    },
    { name: "it reaches the recipe", status: "fail", at: `${BLOCK}:4` },
    {
      name: "the recipe overrides it",
      base: { ...base, [TODAY.recipe]: recipe({ args: { "stream-interval": 10 } }) },
      status: "pass",
    },
    {
      name: "it lies under another scenario",
      base: { ...base, [TODAY.master]: master({ lynx: todayEntry({ scenarios: fixed([todayRow()]) }) }) },
      status: "not-applicable",
    },
    {
      name: "it reaches many",
      base: { ...base, [TODAY.master]: master(many) },
      status: "fail",
      says: "10 rows",
    },
    {
      name: "it reaches only the last of many",
      base: {
        ...base,
        [OVERRIDING]: recipe({ args: { "stream-interval": 10 } }),
        [TODAY.master]: master({
          ...Object.fromEntries(Object.keys(many).map((key) => [key, overriding])),
          last: replay,
        }),
      },
      status: "fail",
      says: "`last`",
    },
  ],
  "a setting in a shared block",
);

checkTable(
  "architecture",
  { policy: TODAY.policy, base },
  [{ name: "fewer layers", head: block({ "hf-overrides": '{"num_hidden_layers": 2}' }), status: "fail" }],
  "an override in a shared block",
);
