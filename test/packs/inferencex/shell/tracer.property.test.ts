import { execFileSync, spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { alternatives, display, isKnown } from "../../../../src/packs/inferencex/shell/text.ts";
import { EvidenceError } from "../../../../src/text/evidence-error.ts";
import { propertyRuns } from "../../../support/property.ts";
import { decidedScripts, LINE_ENDS, laidOut, NAMES, undecidedScripts } from "./scripts.ts";
import { traced } from "./traced.ts";

const WORDS = NAMES.map((name) => `"$${name}"`).join(" ");
// macOS ships bash 3, which lacks some of the expansions.
const hasBash = spawnSync("bash", ["--norc", "-c", "((BASH_VERSINFO >= 5))"]).status === 0;

function valuesInBash(code: string) {
  const program = `set -f\n${code}\nprintf '%s\\n' ${WORDS}`;
  return execFileSync("bash", ["--norc", "-c", program], {
    encoding: "utf8",
    env: { PATH: process.env.PATH },
  })
    .split("\n")
    .slice(0, -1);
}

async function values(code: string) {
  return (await traced(`${code}\nshow ${WORDS}`)).commands.at(-1).words.slice(1);
}

test.runIf(hasBash)("where all is known, the values are bash's", async () => {
  await fc.assert(
    fc.asyncProperty(decidedScripts.map(laidOut), async (code) => {
      expect((await values(code)).map(display)).toEqual(valuesInBash(code));
    }),
    propertyRuns,
  );
});

test.runIf(hasBash)("where branches are undecided, bash's value is never ruled out", async () => {
  await fc.assert(
    fc.asyncProperty(undecidedScripts.map(laidOut), fc.nat(3), async (code, bits) => {
      const real = valuesInBash(`probe() { (($1 & ${bits})); }\n${code}`);
      const ruledOut = (await values(code))
        .map(alternatives)
        .filter((choices, at) => choices.every((choice) => isKnown(choice) && choice.text !== real[at]));
      expect(
        ruledOut.map((choices) => choices.map(display)),
        `bash has ${real}`,
      ).toEqual([]);
    }),
    propertyRuns,
  );
});

test("comments, indentation and line ends change no value", async () => {
  const layout = fc.array(fc.constantFrom(...LINE_ENDS), { minLength: 1 });
  const choicesIn = async (code: string) =>
    (await values(code)).map((value) => alternatives(value).map(({ text }) => text));
  await fc.assert(
    fc.asyncProperty(undecidedScripts, layout, async (script, lineEnds) => {
      expect(await choicesIn(laidOut(script, lineEnds))).toEqual(await choicesIn(laidOut(script)));
    }),
    propertyRuns,
  );
});

test("a damaged script is followed or refused, and nothing else is thrown", async () => {
  const junk = fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    fc.constantFrom(
      ..."'\"`\\(){}[]|&<\n",
      "$(",
      "${",
      "$((",
      "<<E\n",
      "eval ",
      "break ",
      "return ",
      "declare -A ",
    ),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(5), junk), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(undecidedScripts.map(laidOut), edits, async (whole, chosen) => {
      const code = chosen.reduce(
        (text, [at, cut, put]) =>
          text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut),
        whole,
      );
      const outcome = await traced(code).then(
        () => "followed",
        (error) => (error instanceof EvidenceError ? error.kind : error.stack),
      );
      expect(["followed", "unreadable"]).toContain(outcome);
    }),
    propertyRuns,
  );
});
