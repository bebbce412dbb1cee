import {
  code,
  EvidenceError,
  nodeAt,
  type Place,
  parseYaml,
  type Snapshot,
  textAt,
} from "../../../../engine/pack-api.ts";

export interface Threshold {
  least: number;
  /** Where it is written; nowhere for the fallback. */
  place?: Place;
}

export type Thresholds = (prefix: string, task: string) => Threshold;

/** `models.<prefix>.<task>`, else `default.<task>`, else the fallback. */
export async function readThresholds(
  rules: Snapshot,
  paths: string[],
  fallback: number,
): Promise<Thresholds> {
  const file = await rules.readFirst(paths);
  if (!file)
    throw new EvidenceError(
      "unreadable",
      `The target branch has no eval thresholds at ${code(paths[0] ?? "")}.`,
    );
  const { path, commit } = file;
  const root = parseYaml(file);
  if (!nodeAt(root, "default") && !nodeAt(root, "models"))
    throw new EvidenceError("unreadable", `${code(path)} has neither \`default\` nor \`models\`.`, {
      path,
      commit,
    });
  return (prefix, task) => {
    const node = nodeAt(root, "models", prefix, task) ?? nodeAt(root, "default", task);
    if (!node) return { least: fallback };
    const least = Number(textAt(node)?.trim() || Number.NaN);
    const place = { path, commit, line: node.line };
    if (!(least >= 0 && least <= 1))
      throw new EvidenceError(
        "unreadable",
        `The threshold for ${code(task)} is not a number from 0 to 1.`,
        place,
      );
    return { least, place };
  };
}
