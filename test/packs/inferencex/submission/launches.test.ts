import { describe, expect, test } from "vitest";
import type { Launch } from "../../../../src/packs/inferencex/submission/model.ts";
import { settingsNamed } from "../../../../src/packs/inferencex/submission/settings.ts";
import { AUGUST, fixed, row, TODAY, todayRow } from "../fixtures.ts";
import { scripted, served, split } from "../launches.ts";
import { launchesIn, openSubmission } from "./open.ts";

/** Each value as "value@line", with `?` for an unknown one and `~` before an uncertain one. */
const values = (launch: Launch, name: string) =>
  settingsNamed(launch, name, ["aggregate"])
    .map(({ value, line, certain }) => `${certain ? "" : "~"}${value ?? "?"}@${line}`)
    .sort();

describe("scripts", () => {
  // `before` starts on line 2, and the server follows it.
  test.each([
    ["a literal", "", "--seed 1", "seed", ["1@3"]],
    ["a bare flag, in either spelling", "", "--enforce_eager", "enforce-eager", ["true@3"]],
    ["a continued line", "", "\\\n  --seed=1", "seed", ["1@4"]],
    ["the last of two", "", "--seed 1 --seed 2", "seed", ["2@3"]],
    ["a variable, where it is assigned", "SEED=1", '--seed "$SEED"', "seed", ["1@2"]],
    ["a default", 'SEED="${SEED:-1}"', '--seed "$SEED"', "seed", ["1@2"]],
    ["an array", "MORE=(--port 1)\nMORE+=(--seed 1)", '"${MORE[@]}"', "seed", ["1@3"]],
    ["a string of options", 'MORE="--port 1 --seed 1"', "$MORE", "seed", ["1@2"]],
    ["a function", "pick() { SEED=1; }\npick", "--seed $SEED", "seed", ["1@2"]],
    [
      "a branch that the row decides",
      'if [ "$TP" -eq 4 ]; then S=1\nelse S=2; fi',
      "--seed $S",
      "seed",
      ["2@3"],
    ],
    ["a case", 'case "$PRECISION" in fp4) S=1;;\nfp8) S=2;; esac', "--seed $S", "seed", ["2@3"]],
    ["an undecided branch", "if probe; then S=1\nelse S=2; fi", "--seed $S", "seed", ["~1@2", "~2@3"]],
    ["an eval branch", '[ "$EVAL_ONLY" = true ] && MORE="--seed 1"', "$MORE", "seed", []],
    ["a program's output", "", '--seed "$(probe)"', "seed", ["?@3"]],
    ["a default that the runner may override", "", '--port "${PORT:-8000}"', "port", ["~8000@3", "~?@3"]],
    ["JSON", "", `--plan '{"a":{"b_c":1}}'`, "plan.a.b-c", ["1@3"]],
    ["JSON with a variable", "N=1", '--plan "{\\"n\\": $N}"', "plan.n", ["1@2"]],
    ["JSON from printf", `N=1\nPLAN=$(printf '{"n":%d}' "$N")`, '--plan "$PLAN"', "plan.n", ["1@2"]],
    ["the known part of JSON", "", '--plan "{\\"m\\": $(probe), \\"n\\": 1}"', "plan.*", ["1@3", "?@3"]],
    [
      "a file that the script writes",
      "cat > more.yaml <<EOF\nplan:\n  n: 1\nEOF",
      "--config more.yaml",
      "plan.n",
      ["1@4"],
    ],
    ["one that is named like a log", "echo 'seed: 1' >more.out", "--config more.out", "seed", ["1@2"]],
    ["an exported variable", "export SEED=1", "", "SEED", ["1@2"]],
    ["one that is not exported", "SEED=1", "", "SEED", []],
    ["one that is unset again", "export SEED=1; unset SEED", "", "SEED", []],
  ])("%s", async (_name, before, flags, name, expected) => {
    const [launch] = await launchesIn(AUGUST.policy, scripted({ before, flags }));
    expect(values(launch, name)).toEqual(expected);
  });

  test("a value from the row has the row's place", async () => {
    const [launch] = await launchesIn(AUGUST.policy, scripted({}));
    expect(settingsNamed(launch, "tensor-parallel-size")).toMatchObject([
      { value: "8", path: AUGUST.master, line: 14 },
    ]);
  });

  test("rows with the same value each give it their own place", async () => {
    const head = scripted(
      { before: 'SIZE="$TP"', flags: "--size $SIZE" },
      { scenarios: fixed([row(), row({ ep: 2 })]) },
    );
    const submission = await openSubmission(AUGUST.policy, { head });
    const launches = await Promise.all(submission.points.map((point) => submission.head.launchesOf(point)));
    const lines = submission.points.map(({ line }) => line);
    expect(new Set(lines).size).toBe(2);
    expect(launches.map(([launch]) => settingsNamed(launch, "size"))).toMatchObject(
      lines.map((line) => [{ value: "8", path: AUGUST.master, line }]),
    );
  });

  test("code from a row that cannot be read is reported at the row", async () => {
    const head = scripted({ before: 'eval "$MODEL"' }, { model: "eval $MODEL" });
    const [{ gaps }] = await launchesIn(AUGUST.policy, head);
    expect(gaps).toMatchObject([{ kind: "unreadable", path: AUGUST.master, line: 3 }]);
  });

  test("a value from a sourced file has that file's place", async () => {
    const path = "benchmarks/single_node/common.sh";
    const files = scripted({ before: 'source "$(dirname "$0")/../common.sh"', flags: "--seed $SEED" });
    const [launch] = await launchesIn(AUGUST.policy, { ...files, [path]: "\nSEED=1\n" });
    expect(settingsNamed(launch, "seed")).toMatchObject([{ value: "1", path, line: 2 }]);
    expect(launch.files).toEqual([AUGUST.script, path]);
  });

  test("each concurrency has its own settings", async () => {
    const launches = await launchesIn(AUGUST.policy, scripted({ flags: "--max-num-seqs $((CONC * 2))" }));
    expect(
      launches.map((launch) => [launch.concurrencies, settingsNamed(launch, "max-num-seqs")[0].value]),
    ).toEqual([
      [[4], "8"],
      [[8], "16"],
    ]);
  });

  test.each([
    ["bad syntax", { before: "fi" }, { kind: "unreadable", line: 2 }],
    [
      "a conflict",
      { before: "<<<<<<< ours\nA=1\n=======\nA=2\n>>>>>>> theirs" },
      { kind: "unreadable", line: 2 },
    ],
    ["a server that is not known", { server: "./serve" }, { kind: "unresolved" }],
  ])("%s is a gap", async (_name, parts, gap) => {
    const [launch] = await launchesIn(AUGUST.policy, scripted(parts));
    expect(launch.gaps).toMatchObject([{ path: AUGUST.script, ...gap }]);
  });
});

test("August's recipes give each role its own settings and the shared variables, which win", async () => {
  const backend = {
    decode_environment: { A: 2, B: 3 },
    vllm_config: { prefill: { seed: 1 }, decode: { seed: 2 } },
  };
  const [launch] = await launchesIn(AUGUST.policy, split({ environment: { A: 1 }, backend }));
  expect(launch.settings.map(({ role, name, value }) => `${role} ${name}=${value}`)).toEqual(
    expect.arrayContaining(["prefill seed=1", "prefill A=1", "decode seed=2", "decode A=1", "decode B=3"]),
  );
});

describe("today's recipes", () => {
  const text = `base:
  roles:
    agg:
      args: &shared
        seed: 1
        plan: '{"n": 1}'
override_c4:
  roles: { agg: { args: { tensor-parallel-size: 8, seed: 2 } } }
  benchmark: { env: { CONC: "4" } }
override_bare:
  roles: { agg: { args: { tensor-parallel-size: 4, seed: null } } }
zip_override_wide:
  roles: { agg: { args: { tensor-parallel-size: [8], seed: [3, 4] } } }
  benchmark: { env: { CONC: ["8", "16"] } }
override_merged:
  roles: { agg: { args: { <<: *shared, tensor-parallel-size: 2 } } }
`;
  const launches = (fields: Record<string, unknown>, contents: string | null = text) =>
    launchesIn(TODAY.policy, {
      ...served({}, { scenarios: fixed([todayRow(fields)]) }),
      [TODAY.recipe]: contents,
    });

  test.each([
    ["base", "seed", ["1@5"]],
    ["override_c4", "seed", ["2@8"]],
    ["override_c4", "plan.n", ["1@6"]],
    ["override_bare", "seed", []],
    ["override_merged", "seed", ["1@5"]],
    ["zip_override_wide[1]", "seed", ["4@13"]],
    ["zip_override_wide[1]", "tensor-parallel-size", ["8@13"]],
  ])("%s has its %s", async (selector, name, expected) => {
    const found = await launches({ "srt-recipe": `serve.yaml:${selector}` });
    expect(found.map((launch) => values(launch, name))).toEqual([expected]);
  });

  test("without a selector, each concurrency takes the override that fits, or is a gap", async () => {
    expect(await launches({ "conc-list": [4, 16, 32] })).toMatchObject([
      { concurrencies: [4], recipe: { selector: "override_c4" }, gaps: [] },
      { concurrencies: [16], recipe: { selector: "zip_override_wide[1]" }, gaps: [] },
      { concurrencies: [32], gaps: [{ kind: "missing" }] },
    ]);
  });

  test("a list that two keys share through an alias gives a setting to each", async () => {
    const aliased = "base: {}\nzip_override_a: { roles: { agg: { args: { seed: &n [1, 2], rank: *n } } } }\n";
    const [launch] = await launches({ "srt-recipe": "serve.yaml:zip_override_a[1]" }, aliased);
    expect([values(launch, "seed"), values(launch, "rank")]).toEqual([["2@2"], ["2@2"]]);
  });

  test("a row that counts GPUs takes the override with as many", async () => {
    const sized =
      "base: {}\noverride_a: { roles: { agg: { gpus: 1 } } }\noverride_b: { roles: { agg: { gpus: 2 } } }\n";
    expect(await launches({ tp: undefined, gpus: 2 }, sized)).toMatchObject([
      { recipe: { selector: "override_b" } },
    ]);
  });

  test.each([
    ["a wrong selector", ":override_c5", text, { kind: "missing", path: TODAY.master }],
    ["an index out of range", ":zip_override_wide[2]", text, { kind: "missing", path: TODAY.master }],
    ["no file", "", null, { kind: "missing", path: TODAY.master }],
    ["an empty file", "", "", { kind: "unresolved", path: TODAY.recipe }],
    ["bad YAML", "", "base:\n  name: a: b\n", { kind: "unreadable", path: TODAY.recipe, line: 2 }],
    [
      "a conflict marker",
      "",
      "base: {}\n>>>>>>> theirs\n",
      { kind: "unreadable", path: TODAY.recipe, line: 2 },
    ],
  ])("%s is a gap", async (_name, selector, contents, gap) => {
    expect(await launches({ "srt-recipe": `serve.yaml${selector}` }, contents)).toMatchObject([
      { gaps: [gap] },
    ]);
  });
});
