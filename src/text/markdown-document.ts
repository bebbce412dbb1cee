import { DateError } from "./dates.ts";
import { EvidenceError } from "./evidence-error.ts";
import { type Block, readBlocks } from "./markdown-blocks.ts";
import { code } from "./phrases.ts";
import { normalizeText } from "./source-file.ts";

/** Why a document cannot be understood, and at which line. */
export class LineError extends Error {
  override readonly name = "LineError";
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** Gives a line to any date in `read` that cannot be understood. */
export function atLine<Value>(line: number, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof DateError ? new LineError(error.message, line) : error;
  }
}

const MAX_DOCUMENT_CHARACTERS = 1024 * 1024;

/** A Markdown file. A `SourceFile` will do. */
export interface MarkdownSource {
  path: string;
  text: string;
  /** The key for caching what is read from `text`. */
  blob?: string;
  commit?: string;
}

/** Interprets a Markdown file that holds rules. What `interpret` cannot understand makes it `unreadable`. */
export function readDocument<Value>(file: MarkdownSource, interpret: (blocks: Block[]) => Value): Value {
  const { path, commit } = file;
  const text = normalizeText(file.text);
  try {
    if (text.length > MAX_DOCUMENT_CHARACTERS)
      throw new LineError(`It is over ${MAX_DOCUMENT_CHARACTERS / 2 ** 20} MB.`);
    const marker = text.split("\n").findIndex((line) => line.startsWith("<<<<<<< "));
    if (marker >= 0) throw new LineError("It has a merge conflict marker.", marker + 1);
    return interpret(readBlocks(text));
  } catch (error) {
    if (!(error instanceof LineError)) throw error;
    const message = `${code(path)} cannot be read. ${error.message}`;
    throw new EvidenceError("unreadable", message, { path, commit, line: error.line });
  }
}
