import {
  code,
  EvidenceError,
  entriesAt,
  parseYaml,
  textAt,
  type YamlNode,
} from "../../../../engine/pack-api.ts";
import { isTrue } from "../entry.ts";
import type { Layout } from "../layout-schema.ts";
import type { Point } from "../model.ts";
import { fieldOf } from "../points.ts";
import type { Repository } from "../repository.ts";
import { RECIPE_FIELD } from "../routes.ts";

/** What decides which shared blocks and which of the launcher's rules a point gets. */
export interface PointKind {
  scenario: string;
  multinode: boolean;
}

export function kindOf({ scenario, entry }: Point): PointKind {
  return { scenario: scenario.type, multinode: entry.multinode };
}

export function isOfKind(kind: PointKind, { scenario, multinode }: Partial<PointKind>): boolean {
  return (scenario ?? kind.scenario) === kind.scenario && (multinode ?? kind.multinode) === kind.multinode;
}

export function sharedBlocksFor(
  kind: PointKind,
  { recipes }: Layout,
  hasField: (field: string) => boolean = () => false,
): string[] {
  return Object.entries(recipes["shared-blocks"])
    .filter(([, block]) => isOfKind(kind, block) && (block.field === undefined || hasField(block.field)))
    .map(([path]) => path);
}

/** The files that lie under a point's recipe, the lowest first. */
export function sharedBlocksOf(point: Point, layout: Layout): string[] {
  if (!fieldOf(point, RECIPE_FIELD)) return [];
  return sharedBlocksFor(kindOf(point), layout, (field) => isTrue(textAt(fieldOf(point, field))));
}

function writtenIn(path: string, node: YamlNode): YamlNode {
  if (node.kind === "scalar") return { ...node, path };
  if (node.kind === "list") return { ...node, path, items: node.items.map((item) => writtenIn(path, item)) };
  const entries = entriesAt(node).map(([key, value]) => [key, writtenIn(path, value)] as const);
  return { ...node, path, entries: new Map(entries) };
}

/** Null if the commit has no such file: the blocks were added one by one. */
export async function readSharedBlock(repository: Repository, path: string): Promise<YamlNode | null> {
  const file = await repository.read(path);
  if (!file) return null;
  const block = parseYaml(file);
  if (block.kind === "map") return writtenIn(path, block);
  const message = `The shared block ${code(path)} is not a map of recipe settings.`;
  throw new EvidenceError("unreadable", message, { path, line: 1, commit: file.commit });
}
