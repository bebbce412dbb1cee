import type * as z from "zod";
import {
  type Artifact,
  code,
  type Evidence,
  EvidenceError,
  fitsWildcard,
  groupBy,
  type Run,
} from "../../../engine/pack-api.ts";

const MAX_ARTIFACTS_READ = 200;

/** A re-run uploads an artifact again under the same name and a higher id. */
function newestByName(artifacts: Artifact[]): Artifact[] {
  return groupBy(artifacts, ({ name }) => name).map((copies) =>
    copies.reduce((one, other) => (Number(other.id) > Number(one.id) ? other : one)),
  );
}

function parseRows<Row>(text: string, schema: z.ZodType<Row>, where: string): Row[] {
  let value: unknown;
  try {
    // Python writes NaN and Infinity, which JSON lacks.
    value = JSON.parse(text.replace(/^\uFEFF/, "").replace(/(?<=": ?)(?:NaN|-?Infinity)\b/g, "null"));
  } catch {
    throw new EvidenceError("unreadable", `${where} is not JSON.`);
  }
  return [value].flat().map((row, index) => {
    const { data, error } = schema.safeParse(row);
    if (!error) return data;
    const faults = error.issues.slice(0, 1).map(({ path, message }) => `${code(path.join("."))}: ${message}`);
    throw new EvidenceError("unreadable", `Row ${index + 1} of ${where} is malformed at ${faults.join()}.`);
  });
}

/** The rows in the JSON files of a run's artifacts; null if the run has no artifact of that name. */
export async function artifactRows<Row>(
  evidence: Evidence,
  run: Run,
  pattern: string,
  schema: z.ZodType<Row>,
): Promise<Row[] | null> {
  const artifacts = newestByName(
    (await evidence.artifacts(run.id)).filter(({ name }) => fitsWildcard(pattern, name)),
  );
  if (artifacts.length === 0) return null;
  if (artifacts.length > MAX_ARTIFACTS_READ)
    throw new EvidenceError(
      "unreadable",
      `Run ${run.id} has over ${MAX_ARTIFACTS_READ} artifacts named ${code(pattern)}.`,
    );
  const rows = artifacts.map(async ({ id, name, expired }) => {
    const where = `artifact ${code(name)} of run ${run.id}`;
    if (expired) throw new EvidenceError("unreadable", `The ${where} has expired. Sweep the head again.`);
    const files = Object.entries(await evidence.artifactFiles(id, ".json"));
    return files.flatMap(([file, text]) => parseRows(text, schema, `${code(file)} in ${where}`));
  });
  return (await Promise.all(rows)).flat();
}
