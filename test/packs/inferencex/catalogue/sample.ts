export const table = (...rows: string[][]) =>
  [rows[0], rows[0].map(() => "---"), ...rows.slice(1)].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

export const SCENARIOS = [
  ["Scenario", "ISL/OSL", "Status"],
  ["Agentic coding", "traces", "Active. Arms that were deprecated are listed above."],
  ["Single-turn 8k1k", "8192 / 1024", "Active."],
  [
    "Single-turn 1k1k",
    "1024 / 1024",
    "**Deprecated for all models** since 2026-07-17 ([#1](https://example.com/1))",
  ],
];

export const MATRIX_HEADER = ["Model", "Prefix", "Active scenarios", "Deprecated scenarios"];

/** A catalogue with one invented model, whose row is on line 5; the 1k1k scenario is on line 11, and a notice starts on 13. */
export function catalogue({
  active = "Single-turn 8k1k, Agentic coding",
  deprecated = "",
  name = "Lynx",
  prefix = "`lynx`",
  notice = "",
} = {}) {
  return `# Models\n\n${table(MATRIX_HEADER, [name, prefix, active, deprecated])}\n\n${table(...SCENARIOS)}\n\n${notice}\n`;
}

/** A dated section; its one row is on line 19 of the catalogue. */
export function notice(
  deprecated: string,
  { above = "**Monday, August 3, 2026** is the last day for these.", below = "" } = {},
) {
  return `### Monday, August 3, 2026\n\n${above}\n\n${table(["Model", "Deprecated", "Remains"], ["Lynx (`lynx`)", deprecated, "The rest"])}\n\n${below}`;
}
