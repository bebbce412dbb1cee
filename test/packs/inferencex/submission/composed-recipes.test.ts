import { expect, test } from "vitest";
import { agentic, fixed, master, recipe, TODAY, todayEntry, todayRow, yaml } from "../fixtures.ts";
import { drafts, served } from "../launches.ts";
import { launchesIn, openSubmission } from "./open.ts";

type Files = Record<string, string>;

const BLOCKS = "inferencex-e2e/configs/srt-recipes";
const FIXED_BLOCK = `${BLOCKS}/fixed-sequence-single.yaml`;
const RUNNERS = "inferencex-e2e/configs/runners.yaml";

async function settingsIn(files: Files) {
  const [launch] = await launchesIn(TODAY.policy, files);
  return launch.settings.map(({ role, name, value }) => `${role} ${name}=${value}`);
}

const onCluster = { runner: "cluster:h200-lab" };
const cluster = { [RUNNERS]: yaml({ clusters: { "h200-lab": { env: { A: "cluster" } } } }) };
const blockEnv = { [FIXED_BLOCK]: yaml({ roles: { agg: { env: { A: "block" } } } }) };

test.each([
  ["cluster", served({}, onCluster)],
  ["block", { ...served({}, onCluster), ...blockEnv }],
  ["role", { ...served({ env: { A: "role" } }, onCluster), ...blockEnv }],
  ["top", served({ env: { A: "role" }, base: { environment: { A: "top" } } }, onCluster)],
])("a variable's value comes from the %s", async (layer, files) => {
  const settings = await settingsIn({ ...cluster, ...files });
  expect(settings.filter((each) => each.startsWith("aggregate A="))).toEqual([`aggregate A=${layer}`]);
});

test("a shared setting is placed in its block, and only the scenario's block counts", async () => {
  const other = { [`${BLOCKS}/agentic.yaml`]: yaml({ environment: { B: 1 } }) };
  const [launch] = await launchesIn(TODAY.policy, { ...served({}), ...blockEnv, ...other });
  expect(launch.settings.filter(({ kind }) => kind === "environment")).toMatchObject([
    { name: "A", path: FIXED_BLOCK, line: 4 },
  ]);
  expect(launch.files).toEqual([TODAY.recipe, FIXED_BLOCK]);
});

test("the launcher turns the chat template on only for a speculative fixed-length point", async () => {
  const args = { "speculative-config": drafts() };
  const isOn = async (files: Files) => (await settingsIn(files)).includes("client USE_CHAT_TEMPLATE=true");
  expect(await isOn(served({ args }))).toBe(true);
  expect(await isOn(served({}))).toBe(false);
  expect(await isOn(served({ args }, { scenarios: agentic([todayRow()]) }))).toBe(false);
});

test("a service completes the block's service of its name, and is read as the server", async () => {
  const video = {
    "video-generation": [{ "search-space": [{ gpus: 4, "conc-list": [1], "srt-recipe": "serve.yaml" }] }],
  };
  const settings = await settingsIn({
    [TODAY.master]: master({ lynx: todayEntry({ scenarios: video }) }),
    [`${BLOCKS}/video.yaml`]: yaml({
      services: [{ name: "painter", command: ["vllm", "serve"], env: { A: 1 } }],
    }),
    [TODAY.recipe]: yaml({ services: [{ name: "painter", args: ["--port", "{port}", "--frames", "16"] }] }),
  });
  expect(settings).toEqual(
    expect.arrayContaining(["aggregate frames=16", "aggregate port=null", "aggregate A=1"]),
  );
});

test("vLLM's switches choose between overrides of the same size", async () => {
  const override = (args: object) => ({ roles: { agg: { gpus: 8, args } } });
  const overrides = {
    override_plain: override({ "enable-expert-parallel": false }),
    override_experts: override({ "enable-expert-parallel": true, "data-parallel-size": 8 }),
  };
  const selectors = async (row: object) => {
    const launches = await launchesIn(
      TODAY.policy,
      served({ overrides }, { scenarios: fixed([todayRow(row)]) }),
    );
    return launches.map(({ recipe }) => recipe?.selector);
  };
  expect(await selectors({})).toEqual(["override_plain"]);
  expect(await selectors({ ep: 8, "dp-attn": true })).toEqual(["override_experts"]);
});

test("a client's script is found below the folder that containers see", async () => {
  const benchmark = { type: "custom", command: "bash /infmax-workspace/benchmarks/measure.sh" };
  const script = "inferencex-e2e/benchmarks/measure.sh";
  const files = {
    ...served({ base: { benchmark } }),
    [script]: "run_benchmark_serving --use-chat-template\n",
  };
  const [launch] = await launchesIn(TODAY.policy, files);
  expect(launch.files).toContain(script);
});

test.each([
  ["a role", served({ base: { roles: { agg: { args: {} }, encode: { args: { seed: 1 } } } } }), /has a role/],
  [
    "a scenario",
    served({}, { scenarios: { speech: [{ "search-space": [todayRow()] }] } }),
    /scenario `speech`/,
  ],
])("%s that the policy does not know leaves a gap", async (_name, files, message) => {
  const [launch] = await launchesIn(TODAY.policy, files);
  expect(launch.gaps).toMatchObject([{ kind: "unresolved", message: expect.stringMatching(message) }]);
});

test("YAML beside the setup scripts is no recipe", async () => {
  const path = `${TODAY.multiNodeRecipes}/configs/cache.yaml`;
  const base = { [TODAY.master]: master({ lynx: todayEntry() }), [TODAY.recipe]: recipe() };
  const submission = await openSubmission(TODAY.policy, { base, head: { [path]: "chunk_size: 256\n" } });
  expect(submission).toMatchObject({ looseFiles: [], sharedFiles: [path] });
});
