import { groupBy, nodeAt, textAt } from "../../../../engine/pack-api.ts";
import { recipeImages } from "../../submission/launch/recipe-settings.ts";
import type { Configs, Entry, Point, Source, Submission } from "../../submission/model.ts";
import { isNamed } from "../../submission/settings.ts";
import { isEdited } from "../../submission/submission.ts";

export interface UsedImage extends Source {
  image: string;
  entry: Entry;
  /** It runs the engine, and not a router, a client or another service. */
  serves: boolean;
}

/** Such as `PREFILL_IMAGE`, by which a row gives a role an image of its own. */
const IMAGE_VARIABLE = /^(?:(?:PREFILL|DECODE)_)?IMAGE$/;
/** A bare word is the cluster's alias for the entry's image. */
const ALIAS = /^[\w.-]*$|\$/;

/** The entry's image, and those that the row gives to single roles. */
export function masterImages({ entry, row, path, variables }: Point): UsedImage[] {
  const fields = [
    nodeAt(entry.fields, "image"),
    nodeAt(row, "prefill", "image"),
    nodeAt(row, "decode", "image"),
  ];
  const written = [
    ...fields.map((node) => ({ value: textAt(node), line: node?.line ?? 1 })),
    ...[...variables].flatMap(([name, variable]) => (IMAGE_VARIABLE.test(name) ? [variable] : [])),
  ];
  return written.flatMap(({ value, line }) =>
    value ? [{ image: value, entry, serves: true, path, line }] : [],
  );
}

export async function imagesInRecipes(configs: Configs, point: Point): Promise<UsedImage[]> {
  const launches = (await Promise.all([configs.launchesOf(point), configs.evalLaunchesOf(point)])).flat();
  return launches
    .flatMap(({ recipe }) => (recipe ? recipeImages(recipe, configs.layout) : []))
    .filter(({ image }) => !ALIAS.test(image))
    .map((use) => ({ ...use, entry: point.entry }));
}

/** The images that the edited points' recipes name, and those that a changed shared block gives to any point. */
export async function submittedRecipeImages({ head, points }: Submission): Promise<UsedImage[]> {
  const places = Object.values(head.layout.recipes.images).flat();
  const isImage = isNamed(places.map((place) => `*${place.split(".").at(-1)}`));
  const found = points.map(async (point) => {
    if (isEdited(point)) return imagesInRecipes(head, point);
    const blocks = point.causes
      .filter(
        ({ path, changed }) =>
          path in head.layout.recipes["shared-blocks"] && (changed?.some(isImage) ?? true),
      )
      .map(({ path }) => path);
    return blocks.length > 0
      ? (await imagesInRecipes(head, point)).filter(({ path }) => blocks.includes(path))
      : [];
  });
  return (await Promise.all(found)).flat();
}

/** Whether no entry used the image before the change. */
export function isNewImage(base: Configs, image: string): boolean {
  const uses = (entry: Entry): boolean =>
    entry.image === image ||
    base
      .pointsOf(entry)
      .flatMap(masterImages)
      .some((use) => use.image === image);
  return !base.entriesMentioning(image).some(uses);
}

/** Each image once, with the keys that use it. */
export function byImage(uses: UsedImage[]): (UsedImage & { keys: string[] })[] {
  return groupBy(uses, ({ image }) => image).map((same) => ({
    ...same[0],
    keys: [...new Set(same.map(({ entry }) => entry.key))],
  }));
}
