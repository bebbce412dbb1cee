import { scanLines, withoutComments } from "../../../../engine/pack-api.ts";
import type { RecipeContent, Statement } from "./recipe.ts";
import { modelsIn, statementsIn } from "./scan-text.ts";

const HEADING = /^(?<marks>#{1,6})\s/;
const SERVED = /(?:\bserve|--model(?:-path)?)[\s=\\]{1,40}(?<model>[\w-]+\/[\w.-]+)/g;

interface Passage {
  text: string;
  fenced: boolean;
  headings: string[];
}

/** Each fenced block and each other line, with the headings above it. */
function passagesOf(markdown: string): Passage[] {
  const passages: Passage[] = [];
  let headings: string[] = [];
  let block: Passage | null = null;
  for (const { text: line, kind } of scanLines(withoutComments(markdown))) {
    if (kind === "opening-fence" || kind === "closing-fence") {
      block = kind === "opening-fence" ? { text: "", fenced: true, headings } : null;
      if (block) passages.push(block);
    } else if (block) {
      if (!line.trimStart().startsWith("#")) block.text += `${line}\n`;
    } else {
      const depth = HEADING.exec(line)?.groups?.marks?.length;
      if (depth) headings = [...Array.from({ length: depth - 1 }, (_, level) => headings[level] ?? ""), line];
      passages.push({ text: line, fenced: false, headings });
    }
  }
  return passages;
}

function hardwareNamed(text: string, names: ReadonlySet<string>): string[] {
  // Counts are written against the name, as in "8xH200".
  const words = text
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .map((word) => word.replace(/^\d+x/, ""));
  return words.filter((word) => names.has(word));
}

function statementsOf({ text, fenced, headings }: Passage, hardwareNames: ReadonlySet<string>): Statement[] {
  if (!/[-=]/.test(text)) return [];
  const nearestFirst = [...(fenced ? [] : [text.replace(/`[^`]*`/g, "")]), ...headings.toReversed()];
  const hardware = nearestFirst
    .map((each) => hardwareNamed(each, hardwareNames))
    .find((named) => named.length > 0);
  const served = new Set([...text.matchAll(SERVED)].map(({ groups }) => groups?.model));
  const model = served.size === 1 ? [...served][0] : undefined;
  return statementsIn(text, { hardware, model, from: "prose" });
}

/** A guide in Markdown. What it says applies to the hardware that its line or its nearest heading names. */
export function readGuide(markdown: string, hardwareNames: ReadonlySet<string>): RecipeContent {
  return {
    models: modelsIn(markdown),
    statements: passagesOf(markdown).flatMap((passage) => statementsOf(passage, hardwareNames)),
  };
}
