import type { Recipe } from "./recipe.ts";

/** A checkpoint's or a page's name without its owner, in one spelling. */
export function plainName(model: string): string {
  return model
    .slice(model.lastIndexOf("/") + 1)
    .toLowerCase()
    .replaceAll("_", ".");
}

/** Mirrors of a checkpoint differ only in their owner. */
export function sameModel(one: string, other: string): boolean {
  return plainName(one) === plainName(other);
}

export function namesModel({ models }: Recipe, model: string): boolean {
  return models.some((named) => sameModel(named, model));
}

function withoutLastPart(model: string): string {
  return model.slice(0, Math.max(0, model.lastIndexOf("-")));
}

/** Whether it names the checkpoint, its base, or a sibling that ends otherwise, as another precision does. */
export function namesFamily({ models }: Recipe, model: string): boolean {
  const own = plainName(model);
  const isVersioned = (name: string): boolean => /\d/.test(name);
  return models
    .map(plainName)
    .flatMap((name) => [name, withoutLastPart(name)])
    .some((name) => name === own || (isVersioned(name) && `${own}-`.startsWith(`${name}-`)));
}
