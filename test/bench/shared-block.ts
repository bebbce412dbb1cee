import { spawnSync } from "node:child_process";
import { evaluate } from "../../src/engine/evaluate.ts";
import { gitEvidence } from "../../src/git/git-evidence.ts";
import { catalogue } from "../packs/inferencex/catalogue/sample.ts";
import {
  agentic,
  changelog,
  master,
  recipe,
  TODAY,
  todayEntry,
  todayRow,
  yaml,
} from "../packs/inferencex/fixtures.ts";
import { loadPolicy } from "../support/all-packs.ts";
import { packs } from "../support/packs.ts";
import { NOW } from "../support/scenario.ts";
import { cpuOf } from "./cpu.ts";
import { type Figures, pathTo } from "./measure.ts";
import { cloneWith, smallestHeap } from "./memory.ts";
import { withClone } from "./on-a-clone.ts";

const CONFIGS = 300;
const CONCURRENCIES = [1, 2, 4, 8, 16, 32];
const BLOCK = "inferencex-e2e/configs/srt-recipes/agentic.yaml";

const numbered = (name: string, count: number, value: unknown) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${name}${index}`, value]));

/** About 110 lines, with an override for each concurrency. No two share a text, so no parse is reused. */
function recipeOf(tp: number, salt: string) {
  const overrides = CONCURRENCIES.map((conc) => [
    `override_c${conc}`,
    {
      roles: {
        agg: { gpus: tp, args: { "max-num-seqs": conc, "max-num-batched-tokens": 512 * conc, seed: salt } },
      },
      benchmark: { env: { CONC: String(conc) } },
    },
  ]);
  return recipe({
    args: { "tensor-parallel-size": tp, "kv-cache-dtype": "fp8", ...numbered("option-", 20, salt) },
    env: numbered("VLLM_SWITCH_", 15, "1"),
    overrides: Object.fromEntries(overrides),
  });
}

const block = (fields = {}) =>
  yaml({
    benchmark: {
      type: "custom",
      command: "bash /infmax-workspace/benchmarks/srt_agentic.sh",
      env: numbered("AIPERF_", 10, "1"),
    },
    ...fields,
  });

function todaysFiles(salt: string) {
  const names = Array.from({ length: CONFIGS }, (_, index) => `lynx-${salt}${index}`);
  const sizes = [4, 8];
  const rows = sizes.map((tp) => todayRow({ tp, "conc-list": CONCURRENCIES, "srt-recipe": `tp${tp}.yaml` }));
  const entries = names.map((name) => [
    name,
    todayEntry({ "srt-recipe-dir": name, scenarios: agentic(rows) }),
  ]);
  // As among real recipes, a few have a form that only the full YAML library reads.
  const written = (text: string, index: number) =>
    index % 25 === 0
      ? text.replace("base:\n", "base:\n  description: >-\n    Text over\n    two lines\n")
      : text;
  const recipes = names.flatMap((name, index) =>
    sizes.map((tp) => [
      TODAY.recipe.replace(/lynx.*/, `${name}/tp${tp}.yaml`),
      written(recipeOf(tp, name), index),
    ]),
  );
  return {
    ".github/CODEOWNERS": "* @owner\n",
    "inferencex-e2e/docs/MODELS.md": catalogue(),
    [TODAY.master]: master(Object.fromEntries(entries)),
    [TODAY.changelog]: changelog({ "config-keys": names.slice(0, 1) }),
    [BLOCK]: block(),
    ...Object.fromEntries(recipes),
  };
}

const CHANGES = {
  "A variable that no check reads": { environment: { NCCL_DEBUG: "WARN" } },
  "A setting that breaks a rule in every recipe": { roles: { agg: { args: { "stream-interval": 100 } } } },
  "Another client command, so that every recipe is read": { benchmark: { type: "custom", command: "true" } },
};

/** Today's layout with 300 configs and 600 recipes, and a change to the block that lies under all of them. */
export async function benchSharedBlock(): Promise<Figures> {
  const figures: Figures = {};
  const policy = loadPolicy(TODAY.policy);
  const change = { base: "HEAD~", head: "HEAD", at: NOW };
  let directory = "";
  for (const [index, [name, fields]] of Object.entries(CHANGES).entries()) {
    directory = cloneWith(`shared-block-${index}`, todaysFiles(`v${index}x`), { [BLOCK]: block(fields) });
    const { ms, result } = await withClone(directory, (clone) =>
      cpuOf(async () => evaluate(await gitEvidence(clone, change), { packs, policy })),
    );
    const named = result.checks.find(({ id }) => id === "shared-files")?.summary;
    if (!named?.includes(`${CONFIGS} configs`))
      throw new Error(`The change did not reach every config: ${named}`);
    figures[name] = `${Math.round(ms)} ms of CPU, in ${await smallestHeap(directory, change, "inferencex")}`;
  }
  const start = performance.now();
  const args = [pathTo("../../dist/main.js"), "validate", "--dry-run", "--policy", "inferencex"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: directory, encoding: "utf8" });
  if (!stdout.includes(`all ${CONFIGS * 2 * CONCURRENCIES.length} launches`)) throw new Error(stdout);
  figures["A dry run, whole process"] = `${Math.round(performance.now() - start)} ms`;
  return figures;
}
