import { nodeAt, textAt, type YamlNode } from "../../../../engine/pack-api.ts";
import type { Configs, Entry, Point, Source } from "../../submission/model.ts";

export interface UsedImage extends Source {
  image: string;
  entry: Entry;
}

function imageAt(entry: Entry, path: string, node: YamlNode | undefined): UsedImage[] {
  const image = textAt(node);
  return node && image ? [{ image, entry, path, line: node.line }] : [];
}

/** The entry's image, and those that the row gives to single roles. */
export function masterImages({ entry, row, path }: Point): UsedImage[] {
  const nodes = [
    nodeAt(entry.fields, "image"),
    nodeAt(row, "prefill", "image"),
    nodeAt(row, "decode", "image"),
  ];
  return nodes.flatMap((node) => imageAt(entry, path, node));
}

/** The image that the point's recipe names, unless that is only an alias for the entry's. */
export async function recipeImages(configs: Configs, point: Point): Promise<UsedImage[]> {
  const launches = await configs.launchesOf(point);
  return launches
    .flatMap(({ recipe }) =>
      recipe ? imageAt(point.entry, recipe.path, nodeAt(recipe.value, "model", "container")) : [],
    )
    .filter(({ image }) => /^\w[^$]*[/#]/.test(image));
}

/** Whether no entry used the image before the change. */
export function isNewImage(base: Configs, image: string): boolean {
  return base.entriesMentioning(image).every((entry) => entry.image !== image);
}

/** Each image once, with the keys that use it. */
export function byImage(uses: UsedImage[]): (UsedImage & { keys: string[] })[] {
  const groups = new Map<string, UsedImage & { keys: string[] }>();
  for (const use of uses) {
    const group = groups.get(use.image) ?? { ...use, keys: [] };
    groups.set(use.image, group);
    if (!group.keys.includes(use.entry.key)) group.keys.push(use.entry.key);
  }
  return [...groups.values()];
}
