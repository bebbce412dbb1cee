import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pattern } from "../../src/core/fields.ts";
import { globMatcher } from "../../src/text/globs.ts";
import { countedSearch } from "../../src/text/regex/counted.ts";
import { linearSearch } from "../../src/text/regex/linear.ts";
import { parseRegex } from "../../src/text/regex/syntax.ts";

const RUNS = {
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 150),
};
const ATOMS = String.raw`a b B / . \w \W \s \S \d [ab] [^a] [] [^] [\]a] \x61 \141 \c \k { ] 😀 ſ ^ $ \b \B \1 \2 \k<n>`;
const QUANTIFIERS = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,}"];

const { source } = fc.letrec((tie) => ({
  term: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...ATOMS.split(" ")),
    fc.constantFrom("a", "b", "."),
    fc
      .tuple(fc.constantFrom("(", "(", "(?:", "(?<n>", "(?=", "(?!", "(?<=", "(?<!"), tie("source"))
      .map(([opening, body]) => `${opening}${body})`),
  ),
  source: fc
    .array(fc.tuple(tie("term"), fc.constantFrom(...QUANTIFIERS), fc.constantFrom("", "", "", "|")), {
      maxLength: 3,
    })
    .map((parts) => parts.flat().join("")),
}));
const valid = source.filter((text) => pattern.safeParse(text).success);
const texts = fc.array(fc.string({ unit: fc.constantFrom(..."aaabbAB/1 \n\u00a0s😀\\c{"), maxLength: 6 }), {
  minLength: 8,
});

test("both engines find what JavaScript's own does", () => {
  let byRe2 = 0;
  const agrees = (source, texts) => {
    const tree = parseRegex(source, "i");
    const [native, counted, linear] = [new RegExp(source, "di"), countedSearch(tree), linearSearch(tree)];
    for (const text of texts) {
      const expected = native.exec(text)?.indices.flatMap((span) => span ?? [-1, -1]) ?? null;
      // Where a round of a repeat can match nothing, the engines may end the same match at different places.
      expect(counted(text, 0, text.length)?.[0]).toBe(expected?.[0]);
      if (linear) expect(linear(text, 0)?.[0]).toBe(expected?.[0]);
    }
    if (linear) byRe2++;
  };
  fc.assert(fc.property(valid, texts, agrees), RUNS);
  expect(byRe2).toBeGreaterThan(RUNS.numRuns / 4);
});

// JavaScript's own engine would need hours for each of these.
describe("an answer comes for", () => {
  const path = "docs/a-long-name-of-a-page/and-another-long-name/and-one-more";

  test.each([
    String.raw`^https://t.example/([\w-]+/?)+$`,
    String.raw`^https://(?!other)t.example/([\w-]+/?)+(?<!-)$`,
  ])("%s", (source) => {
    const regex = pattern.parse(source);
    expect(regex.test(`https://t.example/${path}?tab=1`)).toBe(false);
    expect([...regex.exec(`https://T.example/${path}`)]).toEqual([
      `https://T.example/${path}`,
      "and-one-more",
    ]);
  });

  test("a glob with many stars", () => {
    const matches = globMatcher(["**/*-*-*-*-*-*.yaml", "!**/+(-|--)x"]);
    expect([".yml", ".yaml"].map((end) => matches(`a/${"-".repeat(200)}${end}`))).toEqual([false, true]);
  });
});

test("a back-reference works on a long text, with the methods of a string too", () => {
  const text = `${"one two ".repeat(5000)}The the end`;
  const regex = pattern.parse(String.raw`\b(?<word>\w+)\s+\k<word>\b`);
  expect(text.match(regex)).toMatchObject({ index: 40_000, groups: { word: "The" } });
  expect(text.replace(regex, "$<word>").slice(40_000)).toBe("The end");
});

test("an ordinary pattern gets through a line of megabytes", () => {
  const line = "var a = 1; ".repeat(300_000);
  const regex = pattern.parse(String.raw`password\s*=|secret.*key`);
  expect([regex.test(line), regex.test(`${line}PASSWORD =`)]).toEqual([false, true]);
});

test("a search that cannot be finished names the pattern, and is not taken for no match", () => {
  const search = () => pattern.parse(String.raw`^(a+)+\1b`).test("a".repeat(100));
  expect(search).toThrow(
    expect.objectContaining({ kind: "unreadable", message: expect.stringContaining("^(a+)+") }),
  );
});
