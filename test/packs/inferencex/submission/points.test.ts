import { describe, expect, test } from "vitest";
import { flatMapInBatches } from "../../../../src/packs/inferencex/in-batches.ts";
import type { Files } from "../../../support/scenario.ts";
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
  todayRow,
} from "../fixtures.ts";
import { SPLIT_RECIPE, split } from "../launches.ts";
import { openSubmission } from "./open.ts";

/** Each affected point as "key scenario tp: causes". */
async function affected(policy: string, base: Files, head: Files) {
  const { points } = await openSubmission(policy, { base, head });
  return points.map(
    ({ entry, scenario, workers, causes }) =>
      `${entry.key} ${scenario.name} tp${workers[0].tp}: ${causes.map(({ kind }) => kind).join()}`,
  );
}

const edited = script({ flags: "--seed 1" });

describe("August", () => {
  const MTP = AUGUST.script.replace(".sh", "_mtp.sh");
  const COMMON = "benchmarks/single_node/common.sh";
  const lynx = (fields = {}, rows = [row(), row({ tp: 4, "spec-decoding": "mtp" })]) =>
    master({
      lynx: entry({ scenarios: { ...fixed(rows), ...agentic() }, ...fields }),
      heron: entry({ "model-prefix": "heron" }),
    });
  const base = {
    [AUGUST.master]: lynx(),
    [AUGUST.script]: script(),
    [MTP]: script({ before: "# Like lynx_fp8_h200.sh" }),
    [AUGUST.agenticScript]: script({ before: "source ../common.sh" }),
    [COMMON]: "A=1\n",
  };
  const all = (cause: string) =>
    ["8k1k tp8", "8k1k tp4", "agentic tp8"].map((point) => `lynx ${point}: ${cause}`);

  test.each<[string, Files, string[]]>([
    [
      "an image affects every row",
      { [AUGUST.master]: lynx({ image: "vllm/vllm-openai:v2" }) },
      all("entry-field"),
    ],
    ["a row affects itself", { [AUGUST.master]: lynx({}, [row({ tp: 2 })]) }, ["lynx 8k1k tp2: row"]],
    ["a comment affects nothing", { [AUGUST.master]: `# Ours\n${lynx()}# End\n` }, []],
    [
      "a changelog entry reruns its keys",
      { [AUGUST.changelog]: changelog({ "config-keys": ["ly*"] }) },
      all("rerun"),
    ],
    ["a script affects the rows that run it", { [AUGUST.script]: edited }, ["lynx 8k1k tp8: script"]],
    ["so does a speculative script", { [MTP]: edited }, ["lynx 8k1k tp4: script"]],
    ["and an agentic one", { [AUGUST.agenticScript]: edited }, ["lynx agentic tp8: script"]],
    ["and one that is removed", { [MTP]: null }, ["lynx 8k1k tp4: script"]],
    [
      "and a new one that takes precedence",
      { [AUGUST.script.replace(".sh", "_vllm.sh")]: edited },
      ["lynx 8k1k tp8: script"],
    ],
    ["a sourced file affects its callers", { [COMMON]: "A=2\n" }, ["lynx agentic tp8: helper"]],
  ])("%s", async (_name, head, expected) => {
    expect(await affected(AUGUST.policy, base, head)).toEqual(expected);
  });

  test("a script affects the rows whose script wraps it", async () => {
    const wrapped = { ...base, [MTP]: 'exec bash "$(dirname "$0")/lynx_fp8_h200.sh"\n' };
    expect(await affected(AUGUST.policy, wrapped, { [AUGUST.script]: edited })).toEqual([
      "lynx 8k1k tp8: script",
      "lynx 8k1k tp4: helper",
    ]);
  });

  test("a recipe affects the rows that name it", async () => {
    expect(await affected(AUGUST.policy, split({ name: "one" }), { [SPLIT_RECIPE]: "name: two\n" })).toEqual([
      "lynx 8k1k tp4: recipe",
    ]);
  });

  test("a point has its entry's facts and its place", async () => {
    const scenarios = fixed([{ tp: 8, "conc-start": 4, "conc-end": 24 }]);
    const head = {
      [AUGUST.master]: master({
        lynx: entry({ runner: "cluster:gb200-a", framework: "dynamo-vllm", scenarios }),
      }),
    };
    expect((await openSubmission(AUGUST.policy, { head })).points).toMatchObject([
      {
        entry: { hardware: "gb200", engine: "vllm" },
        concurrencies: [4, 8, 16, 24],
        line: 14,
        causes: [{ kind: "new-entry", path: AUGUST.master, line: 1 }],
      },
    ]);
  });

  test("a script that no row reaches is loose, unless it is archived", async () => {
    const path = "benchmarks/single_node/agentic/otter_fp4_b200_sglang_mtp.sh";
    const head = { [path]: edited, [path.replace("agentic", "deprecated")]: edited };
    expect((await openSubmission(AUGUST.policy, { base, head })).looseFiles).toMatchObject([
      { path, prefix: "otter", precision: "fp4", hardware: "b200", engine: "sglang", agentic: true },
    ]);
  });
});

describe("today", () => {
  const rows = [
    todayRow({ tp: 4, "srt-recipe": "serve.yaml:override_small" }),
    todayRow({ tp: 8, "srt-recipe": "serve.yaml:override_large" }),
  ];
  const variants = ({ seed = 1, small = "small" }) =>
    recipe({
      args: { seed },
      overrides: { override_small: { name: small }, override_large: { name: "large" } },
    });
  const base = {
    [TODAY.master]: master({
      lynx: todayEntry({ scenarios: fixed(rows) }),
      other: todayEntry({ "srt-recipe-dir": "lynx/vllm/b200-fp8" }),
    }),
    [TODAY.recipe]: variants({}),
  };
  const both = ["lynx 8k1k tp4: recipe", "lynx 8k1k tp8: recipe"];

  test.each<[string, string | null, string[]]>([
    ["the base affects every row of its folder", variants({ seed: 2 }), both],
    ["an override affects the rows that select it", variants({ small: "tiny" }), ["lynx 8k1k tp4: recipe"]],
    ["a removed recipe affects its rows", null, both],
    ["so does one with a conflict marker", `<<<<<<< ours\n${variants({})}`, both],
  ])("%s", async (_name, text, expected) => {
    expect(await affected(TODAY.policy, base, { [TODAY.recipe]: text })).toEqual(expected);
  });
});

describe.each([AUGUST, TODAY])("a bad master config under $policy", ({ policy, master: path }) => {
  const good = master({ lynx: entry() });
  const next = good.split("\n").length;

  test.each([
    ["a conflict marker", `${good}<<<<<<< ours\n`, next],
    ["an entry that does not parse", `${good}heron:\n  image: a: b\n`, next + 1],
    ["an entry without fields", `${good}heron:\n`, next],
    ["a list", "- lynx\n", 1],
  ])("%s is a problem at its line, and no removal", async (_name, text, line) => {
    const { problems, removedPoints } = await openSubmission(policy, {
      base: { [path]: good },
      head: { [path]: text },
    });
    expect(problems).toMatchObject([{ level: "unreadable", path, line }]);
    expect(removedPoints).toEqual([]);
  });

  test("of a repeated key the last counts, with a warning", async () => {
    const head = { [path]: good + master({ lynx: entry({ image: "other" }) }) };
    const { problems, points } = await openSubmission(policy, { base: { [path]: good }, head });
    expect(problems).toMatchObject([{ level: "warn", line: next }]);
    expect(points[0].entry.image).toBe("other");
  });
});

test("work in batches loses no item and keeps their order", async () => {
  const items = Array.from({ length: 450 }, (_, index) => index);
  const twice = (item: number) => [item, -item];
  expect(await flatMapInBatches(items, async (item) => twice(item))).toEqual(items.flatMap(twice));
});
