import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Comparison, explain, type Reader } from "./compare.ts";

async function compare(reader: Reader, firstSeed: number, count: number) {
  const comparison = new Comparison();
  for (let seed = firstSeed; seed < firstSeed + count; seed++)
    if (!(await comparison.agrees(seed, reader))) expect.fail(await explain(seed, reader));
  return comparison;
}

test("the product agrees with the model, on histories that reach every verdict and most rules", async () => {
  const { verdicts, rules } = await compare("direct", 1, 500);
  expect(Object.keys(verdicts)).toHaveLength(4);
  const deciding = Object.values(rules).filter(({ decided }) => decided > 0);
  expect(deciding.length).toBeGreaterThan(0.7 * Object.keys(rules).length);
});

test("it agrees when it reads them through the API", async () => {
  expect(Object.keys((await compare("api", 1001, 30)).verdicts)).toContain("APPROVED");
});

test.each(["history.ts", "state.ts", "model.ts"])("%s imports nothing but the model's own files", (file) => {
  const source = readFileSync(new URL(file, import.meta.url), "utf8");
  expect(source).not.toMatch(/from "(?!\.\/(history|state)\.ts")/);
});
