import fc from "fast-check";
import { expect, test } from "vitest";
import { explanations } from "../../../src/signoff/checklist/explanations.ts";
import { MarkdownLimitError } from "../../../src/signoff/checklist/markdown.ts";
import { matchChecklist } from "../../../src/signoff/checklist/match-checklist.ts";
import { parseChecklist } from "../../../src/signoff/checklist/parse-checklist.ts";
import { propertyRuns } from "../../support/property.ts";
import { checklist, FILLED, ITEMS, withItem } from "../sample-checklist.ts";

const template = parseChecklist(checklist());
const vocabulary = { topics: ITEMS.map(() => []), required: ITEMS.map(() => true), phrases: [] };

/** The indexes of the items that are neither ticked nor marked N/A. */
function openItems(text: string) {
  const match = matchChecklist(template, parseChecklist(text));
  const said = explanations(template, match, vocabulary);
  return match.answers.flatMap(({ state }, index) =>
    state === "ticked" || (["unticked", "struck"].includes(state) && said[index].saysNotApplicable)
      ? []
      : [index],
  );
}

const reformatting = fc
  .subarray([
    (text) => text.replace(/- \[/g, "* ["),
    (text) => text.replaceAll("[x]", "[X ]"),
    (text) => text.replaceAll("Verified", "**verified**"),
    (text) => text.replaceAll(" that ", "  that\n"),
    (text) => text.replace(/\n(?=[-*] )/g, "\n\n"),
    (text) => text.replace(/$/gm, "  "),
    (text) => text.replace(/^/gm, " "),
    (text) => `<details>\n${text}\n</details>`,
    (text) => `Thanks!\n\n${text}`,
    (text) => text.replaceAll("\n", "\r\n"),
  ])
  .map((steps) => (text: string) => steps.reduce((result, step) => step(result), text));
const itemIndex = fc.nat(ITEMS.length - 1);

test("reformatting leaves every item ticked", () => {
  fc.assert(
    fc.property(reformatting, (reformat) => void expect(openItems(reformat(FILLED))).toEqual([])),
    propertyRuns,
  );
});

test("an item that is removed, unticked, hidden, denied or replaced is open, and no other is", () => {
  const damage = fc.constantFrom<(line: string, index: number) => string>(
    () => "",
    (line) => line.replace("[x]", "[ ]"),
    (line) => `<!-- ${line} -->`,
    (line) => line.replace("[x] ", "[x] Never "),
    (_, index) => `- [x] ${ITEMS[(index + 1) % ITEMS.length]}`,
  );
  fc.assert(
    fc.property(itemIndex, damage, reformatting, (index, harm, reformat) => {
      expect(openItems(reformat(withItem(index + 1, (line) => harm(line, index))))).toEqual([index]);
    }),
    propertyRuns,
  );
});

test("any text is read or refused, and attests nothing by chance", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 8 }),
    fc.constantFrom(
      "- [x] ",
      "\n",
      "\n\n",
      "> ",
      "```",
      "<!--",
      "-->",
      "~~",
      "[",
      "](",
      "    ",
      "<details>",
      "not ",
      "Verified that ",
      "item 2",
      "constructor ",
    ),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 80, size: "max" }), (pieces) => {
      try {
        expect(openItems(pieces.join(""))).toHaveLength(ITEMS.length);
      } catch (error) {
        if (!(error instanceof MarkdownLimitError)) throw error;
      }
    }),
    propertyRuns,
  );
});
