import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import {
  MAX_CODEOWNERS_BYTES,
  parseCodeowners,
  readCodeowners,
} from "../../../src/core/evidence/codeowners.ts";
import { snapshotAt } from "../../../src/core/evidence/snapshot.ts";
import { propertyRuns } from "../../support/property.ts";
import { BASE, scenarioEvidence } from "../../support/scenario.ts";

const parse = (text: string) => parseCodeowners({ path: "CODEOWNERS", text });
const matches = (pattern: string, path: string) => parse(`${pattern} @ann`).ruleFor(path) !== null;
const read = (base) => readCodeowners(snapshotAt(scenarioEvidence({ base }), BASE));

test.each([
  ["*", ["a", ".github/a/b"], []],
  ["*.js", ["a.js", "src/.b.js"], ["a.json", "a.JS"]],
  ["logs", ["logs", "app/logs/today"], ["logs.txt"]],
  ["logs/", ["logs/a", "app/logs/a/b"], ["logs"]],
  ["/logs/", ["logs/a/b"], ["app/logs/a"]],
  ["docs/*", ["docs/a"], ["docs", "docs/a/b", "app/docs/a"]],
  ["docs/**", ["docs/a/b"], ["docs"]],
  ["app/**/test", ["app/test", "app/a/b/test/c"], ["lib/app/test"]],
  ["v?", ["v1", "v😀"], ["v", "v12"]],
  ["a\\*", ["a*"], ["ab"]],
  ["my\\ notes/", ["my notes/a"], ["my/a"]],
  ["/pages/[id]/^top", ["pages/[id]/^top"], ["pages/i/top"]],
  [`${"*a".repeat(30)}b`, [], ["a".repeat(200)]],
])("%s", (pattern, matched, unmatched) => {
  expect([...matched, ...unmatched].filter((path) => matches(pattern, path))).toEqual(matched);
});

test("the last valid line wins, and comments name nobody", () => {
  const codeowners = parse("* @ann\n/src/ @bob @org/qa # ask @eve\n/src/ bob\n!/src/a @eve\n/src/vendor/");
  expect(codeowners).toMatchObject({ skippedLines: [3, 4], owners: ["@ann", "@bob", "@org/qa"] });
  expect(["a", "src/a", "src/vendor/a"].map(codeowners.ruleFor)).toEqual([
    { owners: ["@ann"], line: 1, isCatchAll: true },
    { owners: ["@bob", "@org/qa"], line: 2, isCatchAll: false },
    { owners: [], line: 5, isCatchAll: false },
  ]);
});

test("reads the first of GitHub's places, as Windows saves it", async () => {
  const codeowners = await read({ CODEOWNERS: "* @bob", ".github/CODEOWNERS": "\uFEFF*\t@ann \r\n" });
  expect(codeowners?.ruleFor("a")?.owners).toEqual(["@ann"]);
  expect(await read({})).toBeNull();
});

test("refuses a file that GitHub would not load", async () => {
  await expect(read({ CODEOWNERS: "#".repeat(MAX_CODEOWNERS_BYTES + 1) })).rejects.toThrow("over 3 MB");
});

test("an anchored pattern agrees with a glob library", () => {
  const joined = (...names: string[]) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 }).map((all) => all.join("/"));
  fc.assert(
    fc.property(joined("a", "b*", "*a", "?", "*", "**"), joined("a", "b", "ba", "aa"), (folders, path) => {
      const glob = `${folders}/a`;
      expect(matches(`/${glob}`, path)).toBe(picomatch([glob, `${glob}/**`])(path));
    }),
    propertyRuns,
  );
});

test("no line above a rule changes what it matches", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (junk) => {
      expect(parse(`${junk}\n/src/ @ann`).ruleFor("src/a")?.owners).toEqual(["@ann"]);
    }),
    propertyRuns,
  );
});
