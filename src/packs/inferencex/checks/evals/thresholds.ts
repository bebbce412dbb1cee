import {
  code,
  EvidenceError,
  entriesAt,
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
  const advice = "A maintainer must correct the file, or the option `thresholds` in the policy.";
  if (!file)
    throw new EvidenceError(
      "unreadable",
      `The target branch has no eval thresholds at ${code(paths[0] ?? "")}. ${advice}`,
    );
  const { path, commit } = file;
  const unknownForm = (what: string, line: number): EvidenceError =>
    new EvidenceError("unreadable", `${code(path)} ${what}. ${advice}`, { path, commit, line });
  const root = parseYaml(file);
  if (!nodeAt(root, "default") && !nodeAt(root, "models"))
    throw unknownForm("has neither `default` nor `models`", root.line);
  // In any other form no threshold would be found, and the fallback would silently take its place.
  const [name, odd] =
    [
      ...entriesAt(root).filter(([key]) => key === "default" || key === "models"),
      ...entriesAt(root, "models"),
    ].find(([, node]) => node.kind === "list" || textAt(node) !== undefined) ?? [];
  if (odd) throw unknownForm(`has no map of thresholds under ${code(name ?? "")}`, odd.line);
  return (prefix, task) => {
    const node = nodeAt(root, "models", prefix, task) ?? nodeAt(root, "default", task);
    if (!node) return { least: fallback };
    const least = Number(textAt(node)?.trim() || Number.NaN);
    if (!(least >= 0 && least <= 1))
      throw unknownForm(`has a threshold for ${code(task)} that is not a number from 0 to 1`, node.line);
    return { least, place: { path, commit, line: node.line } };
  };
}
