import {
  AUGUST,
  entry,
  fixed,
  master,
  multiNodeEntry,
  recipe,
  script,
  splitRow,
  TODAY,
  todayEntry,
  yaml,
} from "./fixtures.ts";

type Fields = Record<string, unknown>;

export const SPLIT_RECIPE = `${AUGUST.recipes}/lynx/split.yaml`;

/** An August entry and its script. */
export function scripted(parts: Parameters<typeof script>[0], fields: Fields = {}, path = AUGUST.script) {
  return { [AUGUST.master]: master({ lynx: entry(fields) }), [path]: script(parts) };
}

/** An August multi-node entry and its recipe. */
export function split(contents: Fields, { scenario = fixed, settings = [] as string[], fields = {} } = {}) {
  const rows = [splitRow(["CONFIG_FILE=recipes/lynx/split.yaml", ...settings], { "spec-decoding": "mtp" })];
  return {
    [AUGUST.master]: master({ lynx: multiNodeEntry({ scenarios: scenario(rows), ...fields }) }),
    [SPLIT_RECIPE]: yaml(contents),
  };
}

/** One of today's entries and its recipe, whose first argument is on line 5. */
export function served(parts: Parameters<typeof recipe>[0], fields: Fields = {}) {
  return { [TODAY.master]: master({ lynx: todayEntry(fields) }), [TODAY.recipe]: recipe(parts) };
}

/** vLLM's JSON for three MTP tokens. */
export const drafts = (fields: Fields = {}) =>
  JSON.stringify({ method: "mtp", num_speculative_tokens: 3, ...fields });
