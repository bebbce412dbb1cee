import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { EvidenceError } from "../../src/text/evidence-error.ts";
import { entriesAt, itemsAt, plainValue } from "../../src/text/yaml-node.ts";
import { parseYaml } from "../../src/text/yaml-parse.ts";
import { differingBlocks, splitYaml } from "../../src/text/yaml-split.ts";
import { propertyRuns } from "../support/property.ts";

const source = (text: string) => ({ path: "a.yaml", text });
const inParts = (text: string) => splitYaml(source(text)).blocks.map((block) => [block.key, block.value()]);

function asWhole(text: string) {
  const root = parseYaml(source(text));
  return [...entriesAt(root), ...itemsAt(root).map((item) => [null, item])];
}

function outcome(read: (text: string) => unknown, text: string) {
  try {
    return read(text);
  } catch (error) {
    if (error instanceof EvidenceError) return error.kind;
    throw error;
  }
}

const key = fc.constantFrom("a", "b", "lynx-fp8.v2", "two words", "1", "null", "-");
const scalar = fc.oneof(
  fc.constantFrom(null, true, 1.5, "", "a: b", "- c", "x\ny: z\n", "kept\n\n\n", "# no\n", "&a *a", "---"),
  fc.lorem({ maxCount: 12 }),
);
const { collection } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, tie("collection")),
  collection: fc.oneof(
    fc.array(tie("value"), { maxLength: 4 }),
    fc.dictionary(key, tie("value"), { maxKeys: 4 }),
  ),
}));
const style = fc.record({
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(0, 30),
  collectionStyle: fc.constantFrom("any", "any", "any", "flow"),
  defaultStringType: fc.constantFrom("PLAIN", "QUOTE_DOUBLE", "BLOCK_LITERAL"),
  defaultKeyType: fc.constant("PLAIN"),
});
const documents = fc.tuple(collection, style).map(([value, options]) => stringify(value, options));

test("split parsing equals whole parsing, lines included", () => {
  fc.assert(
    fc.property(documents, (text) => {
      expect(inParts(text)).toEqual(asWhole(text));
    }),
    propertyRuns,
  );
});

test("both ways read or refuse any mix of lines alike", () => {
  const line = fc.constantFrom(
    ...[
      "a: 1",
      "b:",
      "a:",
      "c: |",
      "c: |+",
      "- x",
      "-",
      "- k: 1",
      "  k: 2",
      "  - y",
      "  text",
      "",
      "# note",
      "  # note",
    ],
    ...[
      "d: &n [1]",
      "e: *n",
      "<<: *n",
      'f: "open',
      '  shut"',
      "g: [1,",
      "  2]",
      "]",
      "---",
      "...",
      "\tk: 1",
      "'h': 1",
    ],
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), (lines) => {
      const text = `${lines.join("\n")}\n`;
      expect(outcome(inParts, text)).toEqual(outcome(asWhole, text));
    }),
    { ...propertyRuns, numRuns: propertyRuns.numRuns * 10 },
  );
});

test("a damaged file is read or refused, and nothing else is thrown", () => {
  fc.assert(
    fc.property(documents, fc.nat(), fc.string({ unit: "binary", maxLength: 5 }), (whole, place, junk) => {
      const at = place % whole.length;
      expect(() => outcome(inParts, whole.slice(0, at) + junk + whole.slice(at + 1))).not.toThrow();
    }),
    propertyRuns,
  );
});

test("another layout makes no block differ", () => {
  fc.assert(
    fc.property(collection, style, style, (value, one, other) => {
      const texts = [one, other].map((each) => stringify(value, each));
      // The library adds a line end to some strings when it folds them.
      fc.pre(texts.every((text) => JSON.stringify(parse(text)) === JSON.stringify(value)));
      const [before, after] = texts.map((text) => splitYaml(source(text)).blocks);
      expect(differingBlocks(before, after)).toEqual({ removed: [], added: [] });
    }),
    propertyRuns,
  );
});

test("a broken block is refused even where a repeat of its key hides it", () => {
  expect(outcome(inParts, "a: [\na: 1\n")).toBe("unreadable");
});

test("a broken block spares the others, and is refused with its line in the file", () => {
  const [good, broken] = splitYaml(source("a: 1\nb:\n  c: d: e\n")).blocks;
  expect(plainValue(good.value())).toBe(1);
  expect(broken.value).toThrow(expect.objectContaining({ details: expect.objectContaining({ line: 3 }) }));
});
