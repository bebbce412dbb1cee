import { expect, test } from "vitest";
import { checkTable } from "../../../support/check-table.ts";
import { evaluateScenario, RULES } from "../../../support/scenario.ts";
import { catalogue, notice } from "../catalogue/sample.ts";
import {
  AUGUST,
  agentic,
  changelog,
  entry,
  fixed,
  master,
  recipe,
  row,
  script,
  TODAY,
  todayEntry,
} from "../fixtures.ts";

const BUMP = { image: "vllm/vllm-openai:v2.0.0" };
const configs = (fields = {}) => ({ [AUGUST.master]: master({ lynx: entry(fields) }) });
const models = (cells = {}) => ({ "MODELS.md": catalogue(cells) });
const ending = (what: string, around = {}) => models({ notice: notice(what, around) });
const both = { scenarios: { ...fixed(), ...agentic() } };
const plainArm = { head: configs({ scenarios: agentic() }), rules: ending("Agentic coding, non-MTP") };
const august = {
  policy: AUGUST.policy,
  now: "2026-08-04T00:00:00.000Z",
  base: {
    ...configs(),
    ...ending("Single-turn 8k1k"),
    [AUGUST.script]: script(),
    [AUGUST.agenticScript]: script(),
  },
};
const twoLengths = {
  "fixed-seq-len": [...fixed([row()], 1024)["fixed-seq-len"], ...fixed()["fixed-seq-len"]],
};

checkTable(
  "deprecations",
  august,
  [
    {
      name: "a new image after the last day",
      head: configs(BUMP),
      status: "fail",
      at: `${AUGUST.master}:2`,
      says: "`lynx` single-turn 8k1k ended on 2026-08-03",
    },
    {
      name: "the last minute of the last day",
      head: configs(BUMP),
      now: "2026-08-03T23:59:00.000Z",
      status: "pass",
      says: "is 2026-08-03",
    },
    {
      name: "the script alone",
      head: { [AUGUST.script]: script({ flags: "--fast" }) },
      status: "fail",
      at: `${AUGUST.script}:3`,
    },
    {
      name: "the catalogue rewritten by the pull request",
      head: { ...configs(BUMP), ...models() },
      status: "fail",
    },
    {
      name: "another scenario of the same entry",
      base: configs(both),
      head: configs({ scenarios: { ...fixed(), ...agentic([row({ tp: 4 })]) } }),
      status: "pass",
    },
    { name: "a prefix that only starts alike", head: configs({ "model-prefix": "lynx.2" }), status: "pass" },
    {
      name: "an entry that is archived",
      head: { [AUGUST.master]: "", "configs/deprecated/old-master.yaml": master({ lynx: entry() }) },
      status: "not-applicable",
    },
    { name: "a script that is deleted", head: { [AUGUST.script]: null }, status: "pass" },
    {
      name: "a rerun",
      head: { [AUGUST.changelog]: changelog({ "config-keys": ["lynx"] }) },
      status: "warn",
      says: "runs it again",
    },
    {
      name: "a scenario that ended for every model",
      rules: models(),
      head: configs({ "model-prefix": "otter", scenarios: fixed([row()], 1024) }),
      status: "fail",
      says: "since 2026-07-17",
    },
    {
      name: "that scenario kept in the model's row",
      rules: models({ active: "Single-turn 1k1k" }),
      head: configs({ scenarios: fixed([row()], 1024) }),
      status: "warn",
      says: "Line 5",
    },
    {
      name: "a branch from before that scenario was dropped",
      base: configs({ scenarios: twoLengths }),
      rules: { ...models(), ...configs() },
      head: configs({ ...BUMP, scenarios: twoLengths }),
      status: "warn",
      says: "branch is behind",
    },
    {
      name: "a script that active rows use too",
      base: configs({ scenarios: twoLengths }),
      rules: models(),
      head: { [AUGUST.script]: script({ flags: "--fast" }) },
      status: "warn",
      says: "serves both",
    },
    {
      name: "a retired model in a scenario that its row omits",
      rules: models({ active: "— (retired 2026-07-18)" }),
      head: configs({ scenarios: agentic() }),
      status: "fail",
      says: "Drop that model",
    },
    {
      name: "a retired precision",
      rules: ending("All bf16 recipes"),
      head: configs({ precision: "bf16" }),
      status: "fail",
      says: "`lynx` bf16 ended",
    },
    { name: "another precision", rules: ending("All bf16 recipes"), head: configs(BUMP), status: "pass" },
    { name: "the plain arm", ...plainArm, status: "fail", says: "without speculative decoding" },
    {
      name: "the speculative arm",
      ...plainArm,
      head: configs({ scenarios: agentic([row({ "spec-decoding": "mtp" })]) }),
      status: "pass",
    },
    {
      name: "speculation in the script alone",
      ...plainArm,
      base: { [AUGUST.agenticScript]: script({ flags: `--speculative-config '{"method":"mtp"}'` }) },
      status: "pass",
    },
    {
      name: "a silent row whose script starts no known server",
      ...plainArm,
      base: { [AUGUST.agenticScript]: "./launch\n" },
      status: "unverified",
      cause: "judgement",
    },
    {
      name: "a suspended table",
      ...plainArm,
      rules: ending("Agentic coding, non-MTP", { below: "Status: not yet enacted." }),
      status: "pass",
    },
    {
      name: "a suspended table that the row contradicts",
      ...plainArm,
      rules: models({
        deprecated: "Agentic coding non-MTP arm",
        notice: notice("Agentic coding, non-MTP", { below: "Not yet enacted." }),
      }),
      status: "warn",
      says: "Line 19",
    },
    {
      name: "wording that needs a person",
      rules: models({ deprecated: "Single-turn 8k1k on H100" }),
      head: configs(BUMP),
      status: "unverified",
      cause: "judgement",
      says: "8k1k on H100",
    },
    {
      name: "a new script that no row reaches",
      rules: models({ active: "None" }),
      head: { [AUGUST.script.replace("h200", "b200")]: script() },
      status: "fail",
    },
    {
      name: "a recipe that no row reaches",
      head: { [`${AUGUST.recipes}/lynx/1k1k/a.yaml`]: "name: a\n" },
      status: "warn",
      says: "no active config uses",
    },
    {
      name: "no catalogue",
      rules: { "MODELS.md": null },
      head: configs(BUMP),
      status: "unverified",
      blocks: true,
      says: "no model catalogue at `MODELS.md`",
    },
    {
      name: "a catalogue without tables",
      rules: { "MODELS.md": "# Models" },
      head: configs(BUMP),
      status: "unverified",
      blocks: true,
      says: "no table of models",
    },
    {
      name: "a master config that does not parse",
      head: { [AUGUST.master]: "<<<<<<< HEAD\n" },
      status: "unverified",
      blocks: true,
    },
  ],
  "deprecations, in August's layout",
);

const CATALOGUE = "inferencex-e2e/docs/MODELS.md";
checkTable(
  "deprecations",
  {
    policy: TODAY.policy,
    base: { [TODAY.master]: master({ lynx: todayEntry() }), [TODAY.recipe]: recipe() },
    head: { [TODAY.recipe]: recipe({ args: { seed: 1 } }) },
  },
  [
    { name: "the recipe of an active scenario", base: { [CATALOGUE]: catalogue() }, status: "pass" },
    {
      name: "the recipe of a removed scenario",
      base: {
        [CATALOGUE]: catalogue({
          active: "Agentic coding",
          deprecated: "Single-turn 8k1k (removed 2026-11-02)",
        }),
      },
      status: "fail",
      at: `${TODAY.recipe}:4`,
    },
  ],
  "deprecations, in today's layout",
);

test("one retirement is one finding, which cites the catalogue", async () => {
  const scenarios = fixed([row(), row({ tp: 4 })]);
  const head = {
    [AUGUST.master]: master({ lynx: entry({ ...BUMP, scenarios }), second: entry() }),
    [AUGUST.script]: script({ flags: "--fast" }),
    [AUGUST.changelog]: changelog({ "config-keys": ["*"] }),
  };
  const { checks } = await evaluateScenario({ ...august, head }, ["deprecations"]);
  expect(checks[0].findings).toMatchObject([{ related: [{ path: "MODELS.md", line: 19, commit: RULES }] }]);
});

test("asks to be run again only for a date that bears on the change", async () => {
  const recheckFor = async (fields: object) =>
    (
      await evaluateScenario({ ...august, now: "2026-08-01T09:00:00.000Z", head: configs(fields) }, [
        "deprecations",
      ])
    ).recheckAt;
  expect(await recheckFor(BUMP)).toBe("2026-08-04T00:00:00.000Z");
  expect(await recheckFor({ scenarios: agentic() })).toBeNull();
});
