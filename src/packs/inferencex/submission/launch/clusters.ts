import {
  code,
  EvidenceError,
  entriesAt,
  itemsAt,
  nodeAt,
  parseYaml,
  type SourceFile,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import type { Layout } from "../layout-schema.ts";
import type { Setting } from "../model.ts";
import { type Repository, remembered } from "../repository.ts";
import { variablesIn } from "./recipe-settings.ts";

const CLUSTER_LABEL = "cluster:";
const EXPORTS = /(?:^|;|&&)\s*export\s+(?<assignments>[^;&#]+)/g;

export interface Clusters {
  /** Every name by which a config may ask for a runner. */
  runners: string[];
  /** With the role `aggregate`. One that only some of the runner's clusters set is not `certain`. */
  variablesOf(runner: string): Setting[];
}

function mapAt(file: SourceFile, root: YamlNode, ...keys: string[]): YamlNode | undefined {
  const node = nodeAt(root, ...keys);
  if (!node || node.kind === "map") return node;
  if (node.kind === "scalar" && node.value === null) return undefined;
  const message = `In ${code(file.path)}, ${code(keys.join(".") || "the top")} is not a map. If that form is meant, a maintainer has to update the policy.`;
  throw new EvidenceError("unreadable", message, { path: file.path, line: node.line, commit: file.commit });
}

function exportsIn(preamble: YamlNode | undefined): YamlNode[] {
  const rows = textAt(preamble)?.split("\n") ?? [];
  return rows.flatMap((row, index): YamlNode[] => {
    const exports = row.trimStart().startsWith("#") ? [] : [...row.matchAll(EXPORTS)];
    const text = exports.map(({ groups }) => groups?.assignments?.replace(/["']/g, "")).join(" ");
    // The text of a block scalar starts on the line after its key.
    const line = (preamble?.line ?? 1) + index + Number(rows.length > 1);
    return text ? [{ kind: "scalar", line, value: text, text }] : [];
  });
}

function clustersIn(file: SourceFile, rules: NonNullable<Layout["clusters"]>): Clusters {
  const root = parseYaml(file);
  mapAt(file, root);
  const labels = new Map(
    entriesAt(mapAt(file, root, "labels")).map(([label, names]) => [
      label,
      itemsAt(names).map((name) => textAt(name)),
    ]),
  );
  const variables = new Map(
    entriesAt(mapAt(file, root, "clusters")).map(([id, cluster]) => {
      const sections = [
        ...rules.environment.flatMap((key) => mapAt(file, root, "clusters", id, ...key.split(".")) ?? []),
        ...rules.preambles.flatMap((key) => exportsIn(nodeAt(cluster, ...key.split(".")))),
      ];
      const all = sections.flatMap((section) => variablesIn(section, "aggregate", file.path));
      return [id, [...new Map(all.map((setting) => [setting.name, setting])).values()]];
    }),
  );
  const ids = [...variables.keys()];

  /** A label reaches the clusters of its runners. One that is not listed reaches those that are named after it. */
  function reachedBy(runner: string): string[] {
    if (runner.startsWith(CLUSTER_LABEL)) return [runner.slice(CLUSTER_LABEL.length)];
    const names = labels.get(runner);
    if (!names) return ids.filter((id) => `${id}-`.startsWith(`${runner}-`));
    return ids.filter((id) => labels.get(CLUSTER_LABEL + id)?.some((name) => names.includes(name)));
  }

  function variablesOf(runner: string): Setting[] {
    const byCluster = reachedBy(runner).map((id) => variables.get(id) ?? []);
    const isEverywhere = ({ name, value }: Setting): boolean =>
      byCluster.every((all) => all.some((other) => other.name === name && other.value === value));
    return byCluster.flat().map((setting) => ({ ...setting, certain: isEverywhere(setting) }));
  }

  return {
    runners: [...new Set([...labels.keys(), ...ids.map((id) => CLUSTER_LABEL + id)])],
    variablesOf: remembered(variablesOf),
  };
}

/** The variables that clusters give to their jobs; none if the policy names no such file or the commit lacks it. */
export async function readClusters({ layout, read }: Repository): Promise<Clusters> {
  const file = layout.clusters && (await read(layout.clusters.file));
  return file && layout.clusters ? clustersIn(file, layout.clusters) : { runners: [], variablesOf: () => [] };
}
