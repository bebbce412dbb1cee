import fc from "fast-check";
import { expect, test } from "vitest";
import { fitsWildcard } from "../../src/text/wildcard.ts";
import { propertyRuns } from "../support/property.ts";

test("only the star is special", () => {
  expect(fitsWildcard("test (*)", "test (linux/arm, 20)")).toBe(true);
  expect(fitsWildcard("a.c", "abc")).toBe(false);
  expect(fitsWildcard("ab*bc", "abc")).toBe(false);
});

test("it agrees with a regular expression", () => {
  const textOf = (...letters: string[]) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
  const agrees = fc.property(textOf("a", "b", "*"), textOf("a", "b"), (pattern, text) => {
    expect(fitsWildcard(pattern, text)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(text));
  });
  fc.assert(agrees, propertyRuns);
});
