import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cataloguePrefixes, readCatalogue } from "../../../../src/packs/inferencex/catalogue/read.ts";
import { EvidenceError } from "../../../../src/text/evidence-error.ts";
import { propertyRuns } from "../../../support/property.ts";
import { catalogue, MATRIX_HEADER, notice, SCENARIOS, table } from "./sample.ts";

const read = (text: string) => readCatalogue({ path: "MODELS.md", text });

/** What is said of the models, as "scope from status". */
const statements = (text: string) =>
  read(text)
    .retirements.filter(({ prefixes }) => prefixes !== null)
    .map(({ scenario, precision, withoutSpeculation, from, status }) =>
      [
        [scenario, precision, withoutSpeculation && "plain"].filter(Boolean).join("+") || "model",
        from ?? "now",
        status,
      ].join(" "),
    );

describe("a model's row", () => {
  test.each([
    [{}, []],
    [{ active: "— (retired 2026-07-18, [#2](https://example.com/2))" }, ["model 2026-07-18 binding"]],
    [
      { active: "None (fully retired 2026-10-29)", deprecated: "The first recipes went in July" },
      ["model 2026-10-29 binding"],
    ],
    [{ active: "-" }, ["model now binding"]],
    [{ active: "- Agentic coding<br>- Single-turn 8k1k" }, []],
    [
      { active: "Single-turn 8k1k (until 2026-08-06) — fully retired after 2026-08-06" },
      ["8192/1024 2026-08-07 binding", "model 2026-08-07 binding"],
    ],
    [{ active: "Single-turn 8k1k (until Aug. 6, 2026), Agentic coding" }, ["8192/1024 2026-08-07 binding"]],
    [
      { active: "Agentic coding (MTP only from 2026-08-03); fp8 only — bf16 recipes retired 2026-08-03" },
      ["agentic-coding+plain 2026-08-04 binding", "bf16 2026-08-04 binding"],
    ],
    [{ active: "Agentic coding (MTP-only pending — the non-MTP arm still runs)" }, []],
    [{ active: "Agentic coding (one engine added 2026-09-23, removed in #3, restored 2026-09-30)" }, []],
    [
      { deprecated: "Single-turn 1k1k; Single-turn 8k1k (removed 2026-08-04, #4) [^1]" },
      ["1024/1024 now binding", "8192/1024 2026-08-04 binding"],
    ],
    [{ deprecated: "all **bf16** recipes" }, ["bf16 now binding"]],
    [
      { deprecated: "Agentic coding, non-MTP arm (deprecated from day 0)" },
      ["agentic-coding+plain now binding"],
    ],
    [{ deprecated: "Agentic coding, including MTP and non-MTP points" }, ["agentic-coding now binding"]],
    [{ deprecated: "— (added after 1k1k had ended)" }, []],
    [{ deprecated: "~~Single-turn 8k1k~~" }, []],
    [{ deprecated: "Single-turn 8k1k on H100" }, ["8192/1024 now unclear"]],
    [{ deprecated: "The long prompts" }, ["model now unclear"]],
  ])("%j", (cells, expected) => expect(statements(catalogue(cells))).toEqual(expected));

  test("stands for each listed prefix, and each version in its name", () => {
    const text = catalogue({ name: "Lynx-2.5/2.6/2.7-Code", prefix: "`Lynx2.5`, `bobcat`" });
    expect(cataloguePrefixes({ path: "MODELS.md", text })).toEqual([
      "lynx2.5",
      "bobcat",
      "lynx2.6",
      "lynx2.7",
    ]);
  });

  test("leaves a version that has its own row to that row", () => {
    const rows = table(
      MATRIX_HEADER,
      ["Lynx-2.5/2.6", "`lynx2.5`", "None", ""],
      ["Lynx-2.6", "`lynx2.6`", "Agentic coding", ""],
    );
    expect(read(`${rows}\n\n${table(...SCENARIOS)}`).retirements.at(-1)?.prefixes).toEqual(["lynx2.5"]);
  });
});

describe("a notice", () => {
  const bullet =
    "- **Thursday, August 6, 2026** is the last day for **Single-turn 8k1k** on Lynx2 (`lynx`). Agentic coding began on July 27, 2026.";
  test.each([
    ["a bullet", bullet, ["8192/1024 2026-08-07 binding"]],
    [
      "a bullet that ends the model",
      `${bullet} It is **fully retired after August 6, 2026**.`,
      ["8192/1024 2026-08-07 binding", "model 2026-08-07 binding"],
    ],
    ["a table", notice("All **bf16** recipes, in every scenario"), ["bf16 2026-08-04 binding"]],
    [
      "a table under a dated heading alone",
      notice("Agentic coding", { above: "These end." }),
      ["agentic-coding 2026-08-04 binding"],
    ],
    [
      "a row with a date of its own",
      notice("Agentic coding (until 2026-09-01)"),
      ["agentic-coding 2026-09-02 binding"],
    ],
    [
      "a row from day 0",
      notice("Agentic coding, non-MTP — deprecated from day 0"),
      ["agentic-coding+plain now binding"],
    ],
    [
      "a status under the table",
      notice("Agentic coding", { below: "**Status: not yet enacted.** It still runs." }),
      ["agentic-coding 2026-08-04 suspended"],
    ],
    [
      "a remark above about another table",
      notice("Agentic coding", { above: "The second table is **not yet enacted**." }),
      ["agentic-coding 2026-08-04 binding"],
    ],
    [
      "the introduction of the next table",
      notice("Agentic coding", { below: "These are not yet enacted:" }),
      ["agentic-coding 2026-08-04 binding"],
    ],
    [
      "the day at the end",
      "The last day for 8k1k on `lynx` is 2026-09-01.",
      ["8192/1024 2026-09-02 binding"],
    ],
    [
      "two last days in a paragraph",
      "The last day for 8k1k on `lynx` is 2026-09-01. The last day for `lynx` will be October 5, 2026.",
      ["8192/1024 2026-09-02 binding", "model 2026-10-06 binding"],
    ],
    ["other words", "We stop running 8k1k on `lynx` after 2026-09-01.", ["8192/1024 2026-09-02 unclear"]],
    ["a date that ends nothing", "Agentic coding began for `lynx` on 2026-07-27.", []],
    ["prose about last days in general", "The stated date is the last day for a scenario.", []],
    ["a table of engines", table(["Model", "Engines"], ["Lynx (`lynx`)", "vLLM"]), []],
    ["a table in a comment", `<!--\n${notice("Agentic coding")}\n-->`, []],
    ["a table in a code block", `\`\`\`\n${notice("Agentic coding")}\n\`\`\``, []],
  ])("%s", (_name, text, expected) => expect(statements(catalogue({ notice: text }))).toEqual(expected));
});

test("a scenario ends on the date of its status's first sentence", () => {
  const text = catalogue().replace(
    /\*\*Deprecated for.*\)\)/,
    "Deprecated since 2026-07-17. One point stayed until 2026-10-01.",
  );
  expect(read(text).retirements).toMatchObject([
    { prefixes: null, scenario: "1024/1024", from: "2026-07-17", line: 11 },
  ]);
});

test.each([
  ["no table of models", table(...SCENARIOS), /no table of models/, undefined],
  ["no table of scenarios", catalogue().replace("Status", "Remarks"), /no table of scenarios/, undefined],
  ["a row without a prefix", catalogue({ prefix: "" }), /`Lynx` has no prefix/, 5],
  ["an empty Active cell", catalogue({ active: "" }), /neither `None`/, 5],
  ["a cell too many", catalogue({ active: "Agentic coding | 8k1k", deprecated: "1k1k" }), /has 5 cells/, 5],
  [
    "a date that reads in two ways",
    catalogue({ active: "Agentic coding (until 03/08/2026)" }),
    /two ways/,
    5,
  ],
  ["a date that does not exist", catalogue({ active: "None (retired 2026-02-30)" }), /no such date/, 5],
  [
    "a last day without a year",
    catalogue({ notice: "August 6 is the last day for `lynx`." }),
    /Expected a date/,
    13,
  ],
  [
    "a notice without a prefix",
    catalogue({ notice: notice("Agentic coding").replace(" (`lynx`)", "") }),
    /without its prefix/,
    19,
  ],
  ["a conflict marker", catalogue({ notice: "<<<<<<< HEAD" }), /conflict marker/, 13],
  ["too much text", catalogue({ notice: "x".repeat(2 ** 20) }), /over 1 MB/, undefined],
])("refuses %s", (_name, text, message, line) => {
  const refusal = {
    kind: "unreadable",
    message: expect.stringMatching(message),
    details: expect.objectContaining({ line }),
  };
  expect(() => read(text)).toThrow(expect.objectContaining(refusal));
});

describe("properties", () => {
  const day = fc.date({ min: new Date("2024-01-01"), max: new Date("2030-01-01"), noInvalidDate: true });
  const spelled = (locale: string, options: Intl.DateTimeFormatOptions) => (date: Date) =>
    date.toLocaleDateString(locale, { ...options, timeZone: "UTC" });
  const spelling = fc.constantFrom(
    spelled("sv", {}),
    spelled("en-US", { dateStyle: "full" }),
    spelled("en-US", { dateStyle: "medium" }),
    spelled("en-GB", { dateStyle: "long" }),
    spelled("ja", {}),
  );
  const habits: ((text: string) => string)[] = [
    (text) => text.replaceAll("\n", "\r\n"),
    (text) => `\uFEFF${text}`,
    (text) => text.replace(/\r?\n/g, "  $&"),
    (text) => text.toUpperCase(),
    (text) => text.replaceAll(" | ", "|"),
    (text) => text.replaceAll("---", ":---:"),
    (text) => `Models we run\n===\n\n${text}`,
  ];

  test("how a file is saved, its columns ordered and its dates spelled changes nothing", () => {
    const order = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
    fc.assert(
      fc.property(day, spelling, order, fc.subarray(habits), (date, spell, columns, chosen) => {
        const row = [
          "Lynx",
          "`lynx`",
          `Single-turn 8k1k (until ${spell(date)}), Agentic coding`,
          "all bf16 recipes",
        ];
        const matrix = table(...[MATRIX_HEADER, row].map((cells) => columns.map((column) => cells[column])));
        const text = chosen.reduce((saved, habit) => habit(saved), `${table(...SCENARIOS)}\n\n${matrix}\n`);
        const next = new Date(date.getTime() + 86_400_000).toISOString().slice(0, 10);
        expect(statements(text)).toEqual([`8192/1024 ${next} binding`, "bf16 now binding"]);
      }),
      propertyRuns,
    );
  });

  test("damaged text is read, or refused with a reason", () => {
    const whole = catalogue({
      active: "Agentic coding (until 2026-08-03)",
      notice: notice("Single-turn 8k1k"),
    });
    const junk = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("|", "`", "(", "\n", "<!--", "9999-99-99", " until "),
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(whole.length), fc.nat(30), junk), { maxLength: 5 }), (edits) => {
        const text = edits.reduce(
          (each, [at, cut, put]) => each.slice(0, at) + put + each.slice(at + cut),
          whole,
        );
        try {
          for (const { from } of read(text).retirements)
            expect(from ?? "2026-01-01").toMatch(/^\d{4}-\d\d-\d\d$/);
        } catch (error) {
          expect(error).toBeInstanceOf(EvidenceError);
        }
      }),
      propertyRuns,
    );
  });
});
