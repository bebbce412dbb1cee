import { expect, test } from "vitest";
import { plainValue, repeatedKeys } from "../../src/text/yaml-node.ts";
import { MAX_YAML_CHARACTERS, MAX_YAML_DEPTH, parseYaml } from "../../src/text/yaml-parse.ts";
import { splitYaml } from "../../src/text/yaml-split.ts";

const source = (text: string) => ({ path: "a.yaml", text });
const nested = (depth: number) => `a: ${"[".repeat(depth)}${"]".repeat(depth)}`;
const multiplying = Array.from({ length: 30 }, (_, at) => `k${at + 1}: &k${at + 1} [*k${at}, *k${at}]`);

test.each([
  ["a file over the limit", `a: ${"x".repeat(MAX_YAML_CHARACTERS)}`, /over 4 MB/],
  ["nesting over the limit", nested(MAX_YAML_DEPTH + 1), /nests deeper/],
  ["brackets that would overflow the stack", nested(20_000), /nests deeper/],
  ["lists that would overflow the stack", `a:\n  ${"- ".repeat(20_000)}x`, /nests deeper/],
  ["keys that would overflow the stack", `a:\n  ${"b: ".repeat(20_000)}x`, /nests deeper/],
  ["brackets that only seem closed", `a: ${'["]", '.repeat(20_000)}`, /nests deeper/],
  ["aliases that multiply", ["k0: &k0 x", ...multiplying].join("\n"), /aliases that stand for/],
  ["an alias inside its own anchor", "a: &a [*a]", /no anchor/],
  ["a conflict marker", "a: 1\n<<<<<<< ours\nb: 2\n", /conflict marker/],
  ["two documents", "a: 1\n---\nb: 2\n", /not valid/],
])("%s is refused, whole or split", (_, text, message) => {
  const refusal = expect.objectContaining({ kind: "unreadable", message: expect.stringMatching(message) });
  expect(() => parseYaml(source(text))).toThrow(refusal);
  expect(() => splitYaml(source(text)).blocks.map((block) => block.value())).toThrow(refusal);
});

test("nesting at the limit is read", () => {
  expect(parseYaml(source(nested(MAX_YAML_DEPTH))).kind).toBe("map");
});

test("a merge key gives way to the map's own keys", () => {
  const root = parseYaml(source("a: &a { x: 1, y: 1 }\nb: { x: 2, <<: *a }"));
  expect(plainValue(root)).toMatchObject({ b: { x: 2, y: 1 } });
});

test("a repeated key is noted, and its last value counts", () => {
  const root = parseYaml(source("a:\n  x: 1\n  x: 2"));
  expect([plainValue(root), repeatedKeys(root)]).toEqual([{ a: { x: 2 } }, [{ key: "x", line: 3 }]]);
});
