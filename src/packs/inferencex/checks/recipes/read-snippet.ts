import type { RecipeContent } from "./recipe.ts";
import { modelsIn, statementsIn } from "./scan-text.ts";

const CELL_START = /(?=\bmatch:\s*\{)/;
const CELL_HARDWARE = /^match:\s*\{[^{}]{0,500}?\bhw:\s*["'](?<hardware>[\w-]+)["']/;

/**
 * A command builder of the SGLang cookbook, in JavaScript. Newer ones are tables with a cell for each hardware;
 * older ones compute the command, so what they say cannot be tied to any hardware.
 */
export function readSnippet(source: string): RecipeContent {
  const program = source.replace(/^[ \t]*\/\/.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S]))/gm, "");
  const parts = program.split(CELL_START);
  const from = parts.length > 1 ? "data" : "code";
  return {
    models: modelsIn(program),
    statements: parts.flatMap((part) => {
      const hardware = CELL_HARDWARE.exec(part)?.groups?.hardware?.toLowerCase();
      return statementsIn(part, { hardware: hardware ? [hardware] : undefined, from });
    }),
  };
}
