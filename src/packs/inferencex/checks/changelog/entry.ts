import type { YamlNode } from "../../../../engine/pack-api.ts";

export interface LineValue {
  value: string;
  line: number;
}

/** One entry of the changelog. A field that is absent or malformed has its empty value here. */
export interface ChangelogEntry {
  path: string;
  line: number;
  /** Config keys, in which `*` is a wildcard. */
  keys: LineValue[];
  description: LineValue[];
  link: LineValue | null;
  /** Such as `agentic-coding`; null for every scenario. */
  scenarioTypes: string[] | null;
  evalsOnly: boolean;
  allEvals: boolean;
  noEvals: boolean;
  appendOnly: boolean;
  evalMinPrefillEp: number | null;
  /** Every field as written, by its name with dashes. */
  fields: { name: string; value: unknown; line: number }[];
  node: YamlNode;
}
