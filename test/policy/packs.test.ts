import { expect, test, vi } from "vitest";
import { evaluate } from "../../src/engine/evaluate.ts";
import { conclude, defineCheck, defineField, definePack, z } from "../../src/pack-basics.ts";
import { lazyInferencex, withBuiltInPacks } from "../../src/packs/built-in.ts";
import { policyJsonSchema } from "../../src/policy/json-schema.ts";
import { loadPolicy } from "../../src/policy/load.ts";
import { namesOf } from "../../src/policy/pack-set.ts";
import { checkTable } from "../../src/testing/index.ts";
import { scenarioEvidence } from "../support/scenario.ts";
import { SMALL_POLICY, smallGate } from "../support/small-gate.ts";

const check = (id: string, run = async () => conclude([], "Fine.")) =>
  defineCheck({ meta: { id, title: id }, options: z.strictObject({}), run });

test("the names given for the InferenceX pack are those that it has", async () => {
  const { check: ids, ...others } = namesOf(await lazyInferencex.load());
  expect(lazyInferencex.names).toEqual({ check: ids.toSorted(), ...others });
});

test("only a policy that needs the InferenceX pack loads it", async () => {
  const load = vi.spyOn(lazyInferencex, "load");
  const packs = withBuiltInPacks();
  await loadPolicy("extends: starter", packs);
  expect(load).not.toHaveBeenCalled();
  await loadPolicy("extends: inferencex", packs);
  expect(load).toHaveBeenCalledOnce();
});

test.each([
  [{ checks: [check("link")] }, "the check `link` of the pack `mine`: the pack `general` has that name"],
  [{ checks: [check("evals")] }, "the check `evals` of the pack `mine`: the pack `inferencex` has"],
  [{ checks: [check("template")] }, "the pack `signoff` has"],
  [{ checks: [check("all")] }, "signoff-bot itself has"],
  [{ checks: [check("a"), check("a")] }, "the pack `mine` has"],
  [{ policies: { starter: "" } }, "the policy `starter` of the pack `mine`"],
  [{ fields: [defineField("mode", z.string())] }, "the field `mode` of the pack `mine`"],
  [{ checks: [check("Big")] }, "The pack `mine` is not what `definePack` takes: `checks.0.meta.id`"],
  [{ checks: [{ ...check("a"), options: {} }] }, "`checks.0.options`: expected a schema"],
  [{ check: [] }, "The pack `mine` is not what"],
])("a faulty pack %# is refused by name", (fields, message) => {
  expect(() => withBuiltInPacks([{ name: "mine", ...fields }])).toThrow(message);
});

test.each([
  ["nothing", undefined],
  ["a bare list", []],
  ["a level that does not exist", conclude([{ level: "error", message: "Broken." }], "")],
  ["no findings", { applicable: true, summary: "Fine." }],
])("a check that gives %s blocks", async (_name, outcome) => {
  const packs = withBuiltInPacks([{ name: "mine", checks: [check("odd", async () => outcome)] }]);
  const policy = await loadPolicy(`${SMALL_POLICY}  odd: {}\n`, packs);
  const { checks } = await evaluate(scenarioEvidence(smallGate()), { packs, policy, only: ["odd"] });
  expect(checks).toMatchObject([{ id: "odd", cause: "unreadable", blocks: true }]);
});

const limits = defineField("limits", z.strictObject({ files: z.int() }));
const limited = check("limited", async ({ files, policy }) =>
  conclude(files.length > limits.read(policy).files ? [{ level: "fail", message: "Too many." }] : [], "Few."),
);
const pack = definePack({
  name: "limits",
  checks: [limited],
  fields: [limits],
  policies: { tiny: `${SMALL_POLICY}  limited: {}\nlimits: { files: 1 }\n` },
});

checkTable(limited, { test, packs: [pack], policy: "extends: tiny", head: { a: "1", b: "2" } }, [
  { name: "a pack's policy and field", status: "fail", says: "Too many." },
  { name: "the field is replaced", policy: "extends: tiny\nlimits: { files: 2 }", status: "pass" },
]);

test("a pack's field is checked, and the JSON Schema has it and the pack's checks", async () => {
  const packs = withBuiltInPacks([pack]);
  await expect(loadPolicy("extends: tiny\nlimits: { fils: 2 }", packs)).rejects.toThrow(
    "Did you mean `files`?",
  );
  expect(policyJsonSchema(packs)).toMatchObject({
    properties: { limits: {}, checks: { properties: { limited: {} } } },
  });
});

test.each([
  [{ status: "fail" }, "Expected status fail, but it is pass"],
  [{ status: "pass", blocks: true }, "Expected blocks true"],
  [{ status: "pass", says: "Other" }, "Expected the check to say Other"],
  [{ status: "pass", at: "a:1" }, "Expected a finding at a:1"],
])("checkTable fails a row that expects %j", async (row, message) => {
  const runs = [];
  checkTable(check("fine"), { test: (_name, run) => runs.push(run) }, [{ name: "row", ...row }]);
  await expect(runs[0]()).rejects.toThrow(message);
});
