import { LRUCache } from "lru-cache";
import { type Block, LineError, type MarkdownSource, readDocument } from "../../../engine/pack-api.ts";
import type { Catalogue } from "./catalogue.ts";
import { readNotices } from "./notices.ts";
import { isScenarioTable, readScenarios } from "./scenario-table.ts";
import { isSupportMatrix, readMatrix } from "./support-matrix.ts";

const MAX_SCENARIOS = 200;

const catalogues = new LRUCache<string, Catalogue>({ max: 16 });

function catalogueOf(blocks: Block[]): Catalogue {
  const tables = blocks.filter((block) => block.kind === "table").filter(({ rows }) => rows.length > 0);
  const [matrices, scenarioTables] = [tables.filter(isSupportMatrix), tables.filter(isScenarioTable)];
  if (matrices.length === 0) {
    throw new LineError(
      "It has no table of models with the columns `Prefix`, `Active scenarios` and `Deprecated scenarios`.",
    );
  }
  if (scenarioTables.length === 0)
    throw new LineError("It has no table of scenarios with the columns `Scenario` and `Status`.");
  const scenarios = readScenarios(scenarioTables);
  if (scenarios.names.size > MAX_SCENARIOS) throw new LineError(`It lists over ${MAX_SCENARIOS} scenarios.`);
  const { models, retirements } = readMatrix(matrices, scenarios.names);
  return {
    models,
    scenarios: scenarios.names,
    retirements: [...readNotices(blocks, models, scenarios.names), ...scenarios.retirements, ...retirements],
  };
}

/** Reads the model catalogue, or throws an `unreadable` `EvidenceError` that says why it cannot. */
export function readCatalogue(file: MarkdownSource): Catalogue {
  if (file.blob === undefined) return readDocument(file, catalogueOf);
  const catalogue = catalogues.get(file.blob) ?? readDocument(file, catalogueOf);
  catalogues.set(file.blob, catalogue);
  return catalogue;
}

/** Every model prefix in the catalogue, active or retired, in small letters. */
export function cataloguePrefixes(file: MarkdownSource): string[] {
  return readCatalogue(file).models.flatMap(({ prefixes }) => prefixes);
}
