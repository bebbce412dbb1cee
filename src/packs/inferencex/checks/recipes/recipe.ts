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
