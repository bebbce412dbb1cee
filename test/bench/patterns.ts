import { pattern } from "../../src/core/fields.ts";
import { globMatcher } from "../../src/text/globs.ts";
import type { Figures } from "./measure.ts";

const LENGTHS = [30, 200, 2000, 65_536, 4 * 2 ** 20];
/** Each text is its unit repeated, and then a character that spoils the match. */
const PATTERNS: [source: string, unit: string][] = [
  [String.raw`^([\w-]+/?)+$`, "a"],
  [String.raw`^(?!x)([\w-]+/?)+$`, "a"],
  [String.raw`\b(a|aa)+\b$`, "a"],
  [String.raw`(\w+\s?)+\1$`, "a "],
  [".*.*.*.*=", "a"],
  [String.raw`\s+$`, " "],
  ["(?<=a.*)b", "a"],
  ["(?=(a+)+b)", "a"],
  [`${"(a?){30}".repeat(30)}b`, "a"],
  ["[ab]*a[ab]{900}c", "ab"],
  ["((a{99}){99}){99}b", "a"],
  [
    Array.from({ length: 160 }, (_, index) => `[^${String.fromCharCode(0x100 + index)}]*`)
      .join("")
      .concat("b"),
    "é",
  ],
];
const GLOBS: [glob: string, unit: string][] = [
  ["**/*-*-*-*-*-*.yaml", "-"],
  ["**/a/**/a/**/a/**/a/**/b", "a/"],
  ["+(a|aa|b*)c", "a"],
];

/** The CPU time of one search, compiling included, on texts that are made to be slow. */
export function benchPatterns(): Figures {
  const searches = [
    ...PATTERNS.map(([source, unit]) => [source, unit, (text) => pattern.parse(source).test(text)] as const),
    ...GLOBS.map(([glob, unit]) => [glob, unit, (text) => globMatcher([glob])(text)] as const),
  ];
  const figures: Figures = {};
  for (const [source, unit, search] of searches) {
    const results = LENGTHS.map((length) => {
      const text = `${unit.repeat(length / unit.length)}?`;
      const started = process.cpuUsage();
      let refused = "";
      try {
        search(text);
      } catch (error) {
        if (error.kind !== "unreadable") throw error;
        refused = " (refused)";
      }
      const { user, system } = process.cpuUsage(started);
      return `${Math.round((user + system) / 1000)}${refused}`;
    });
    figures[source.slice(0, 30)] = `${results.join(", ")} ms`;
  }
  return { Lengths: LENGTHS.join(", "), ...figures };
}
