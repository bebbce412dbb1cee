/** Where a statement of a recipe applies. What is absent is not restricted. */
export interface Scope {
  /** Names of hardware or of groups of it, any of which will do. */
  hardware?: string[];
  /** The checkpoint. */
  model?: string;
  /** `prose`: inferred from headings and nearby words. `code`: it stands in a program that was not run. */
  from: "data" | "prose" | "code";
}

/** An argument or variable that a recipe gives. */
export interface Statement {
  /** As `Setting` names it. */
  name: string;
  /** Null where it is a placeholder or is computed. */
  value: string | null;
  scope: Scope;
}

export interface RecipeContent {
  /** The checkpoints that it names. */
  models: string[];
  statements: Statement[];
}

/** An upstream file, with those that it imports. */
export interface Recipe extends RecipeContent {
  /** How the sign-off's link is named in a message. */
  label: string;
  url: string;
  text: string;
}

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
