import { Lexer, Parser } from "yaml";

/** The library reads this many levels without harm. Thousands overflow its stack, which can end the process. */
const SAFE_DEPTH = 400;

/** Each level takes a bracket or a column. Most texts have too few of both to need a closer look. */
function mayNestDeeply(text: string): boolean {
  const brackets = text.match(/[[{]/g)?.length ?? 0;
  return brackets > SAFE_DEPTH / 2 || text.split("\n").some(({ length }) => length > SAFE_DEPTH / 2);
}

/** The offset at which a text nests too deeply to be handed to the library, if it does. */
export function unsafeNestingAt(text: string): number | null {
  if (!mayNestDeeply(text)) return null;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > SAFE_DEPTH) return parser.offset;
  }
  return null;
}
