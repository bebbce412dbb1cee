import fc from "fast-check";
import { expect, test } from "vitest";
import { parseWithLibrary } from "../../src/text/yaml-parse.ts";
import { parseSimpleYaml } from "../../src/text/yaml-simple.ts";
import { propertyRuns } from "../support/property.ts";

const SIMPLE = [
  "a: &x\n  p: &y [1]\n  q: &e\nb:\n  <<: *x\n  p: *y\nc: { <<: [*x, { r: *e }] }\nd:\n- *x\n- &z\n  s: 1\n- *z\n",
  "# A recipe\nbase:\n  name: lynx # why\n\n  args:\n    size: 2.50\n    on: true\n  none:\nlast: ~\n",
  "rows:\n- { tp: 8, list: [1, -2, 1e3], 'a b': \"c\" }\n-   x: 1\n    y:\n      - - z\n        - w\nx: []\n",
  "- \"a \\\"b\\\" \\u00e9\\n\"\n- 'it''s'\n- --flag a#b c:d\n- http://example.invalid/a?b=[c]\n- 007\n",
  '{"method":"mtp","count":3,"sizes":[1,2,],"deep":{"a":null}}',
  '  a: 1\n  a: Null\n  "b": FALSE\n # note\n  -c: +.5\n  d e: 语言',
];

/** In order, since maps are equal whatever the order of their keys. */
const spelled = (node) =>
  JSON.stringify(node, (_, value) => {
    if (value instanceof Map) return [...value];
    return typeof value === "number" ? `${value} ${1 / value}` : value;
  });
const byLibrary = (text: string) => spelled(parseWithLibrary({ path: "a.yaml", text }, 7));

test.each(SIMPLE)("%j is read as the library reads it", (text) => {
  expect(spelled(parseSimpleYaml(text, 7))).toBe(byLibrary(text));
});

test.each([
  ["an alias without an anchor", "a: *x"],
  ["two merge keys", "<<: { a: 1 }\n<<: { b: 1 }"],
  ["a plain value below its anchor", "- &x\n#c\n 1\n- 2"],
  ["a tag", "a: !!str 1"],
  ["a block of text", "a: |\n  b"],
  ["text over two lines", "a: b\n  c"],
  ["a hexadecimal number", "a: 0x10"],
  ["an escape that JSON lacks", 'a: "\\x41"'],
  ["a tab", "a:\tb"],
  ["a key that is too long", `${"k".repeat(1100)}: 1`],
  ["a wrong indentation", "a:\n    b: 1\n  c: 2"],
  ["nothing", "# only a comment\n"],
])("%s is left to the library", (_, text) => {
  expect(parseSimpleYaml(text, 1)).toBeNull();
});

test("whatever is read of a damaged text is what the library reads", () => {
  const piece = fc.constantFrom(
    ...[
      "",
      " ",
      "  ",
      "\n",
      "\n  ",
      "\n- ",
      "- ",
      ": ",
      " #",
      "k: ",
      "---",
      "<<",
      "&x ",
      "*x",
      ".inf",
      "\u00a0",
    ],
    ..."-?:,[]{}#&*!|>'\"%@`\\~.0eox\t",
  );
  const edits = fc.array(fc.tuple(fc.nat(120), fc.nat(3), piece), { minLength: 1, maxLength: 3 });
  let read = 0;
  const agrees = fc.property(fc.constantFrom(...SIMPLE), edits, (whole, changes) => {
    const text = changes.reduce((old, [at, cut, put]) => old.slice(0, at) + put + old.slice(at + cut), whole);
    const node = parseSimpleYaml(text, 7);
    if (node) read++;
    return node === null || spelled(node) === byLibrary(text);
  });
  fc.assert(agrees, { ...propertyRuns, numRuns: propertyRuns.numRuns * 25 });
  expect(read).toBeGreaterThan(propertyRuns.numRuns);
});
