import { Lexer, Parser } from "yaml";

/** The library reads this many levels without harm. Thousands overflow its stack, which can end the process. */
const SAFE_DEPTH = 400;

/** An opening bracket, unless it is plainly closed before anything else opens. */
const OPENING = /[[{](?![^[\]{}"'#\n]*[\]}])/g;
const LONG_INDENTATION = /^[-?: \t]{100}/m;

/** Each level takes a bracket, a column or a colon. Most texts have too few to need a closer look. */
function mayNestDeeply(text: string): boolean {
  const isMany = (part: string, mark: RegExp): boolean => (part.match(mark)?.length ?? 0) > SAFE_DEPTH / 4;
  return (
    isMany(text, OPENING) ||
    LONG_INDENTATION.test(text) ||
    text.split("\n").some((line) => line.length > SAFE_DEPTH / 2 && isMany(line, /[:?]|- /g))
  );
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
